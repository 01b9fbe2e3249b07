"""The site: server-rendered pages over the catalogue and the search."""
