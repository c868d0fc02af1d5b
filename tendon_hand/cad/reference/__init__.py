"""The reference hand: a table of dimensions stands in for the CAD document that it does not have."""
