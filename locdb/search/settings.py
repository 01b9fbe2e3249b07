"""Settings of the search app."""
