"""Labelled proteins, and fitting a method to them."""
