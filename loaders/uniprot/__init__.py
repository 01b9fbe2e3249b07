"""UniProt's file formats and download services."""
