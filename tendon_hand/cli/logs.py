"""`tendon-hand logs`."""

VERBS = ()
