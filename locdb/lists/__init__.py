"""Users' lists of identifiers: annotation and compartment enrichment."""
