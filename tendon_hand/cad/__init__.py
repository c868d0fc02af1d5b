"""The model's files: building them, copying them, and exporting the reference hand."""
