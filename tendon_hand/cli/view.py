"""`tendon-hand view`."""

VERBS = ()
