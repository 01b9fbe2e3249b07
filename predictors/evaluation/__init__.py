"""Scoring a method on proteins that it was not fitted to."""
