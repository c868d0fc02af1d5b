"""Adopting someone else's MJCF: reading it, guessing what it is, and writing that down as a spec."""
