"""Settings of the lists app."""
