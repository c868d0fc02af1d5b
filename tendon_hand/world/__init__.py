"""Bodies and tendons in a world that steps."""
