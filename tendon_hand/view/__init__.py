"""Seeing a simulation: the live view in a browser, pictures, plots and the design report."""
