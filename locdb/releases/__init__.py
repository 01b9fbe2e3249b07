"""Building proteomes, and publishing them as releases."""
