"""Checks and design figures, worked out from a loaded hand."""
