"""Fits and measures the shipped model of the methods `fused` and `sequence`."""
