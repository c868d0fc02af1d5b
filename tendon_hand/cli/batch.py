"""`tendon-hand batch`."""

VERBS = ()
