"""Commands and trajectories over time, and their files."""
