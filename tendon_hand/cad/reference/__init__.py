"""Hands with no CAD document, for which a table of dimensions stands in."""
