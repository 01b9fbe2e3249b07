"""Settings of the jobs app."""
