"""Finding proteins. A query is parsed once, into conditions that PostgreSQL and Elasticsearch both execute."""
