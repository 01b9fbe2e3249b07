"""Sequences in, predicted locations out."""
