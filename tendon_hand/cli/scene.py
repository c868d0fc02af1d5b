"""`tendon-hand scene`."""

VERBS = ()
