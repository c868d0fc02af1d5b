"""`tendon-hand adopt`."""

VERBS = ()
