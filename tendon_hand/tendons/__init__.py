"""Tendons in physical terms: described once, added to an MjSpec in one place, read back in one place."""
