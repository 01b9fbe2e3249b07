"""Settings of the search app."""

from locdb.environment import env

ELASTICSEARCH_URL = env.str("ELASTICSEARCH_URL", "")
