"""Finding proteins. A query is parsed once, into conditions that both back ends execute."""
