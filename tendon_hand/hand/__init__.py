"""The spec and its compiler; the hand, its commands, state and statics."""
