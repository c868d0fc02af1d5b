"""The ready-made scenes, and running one under watch."""
