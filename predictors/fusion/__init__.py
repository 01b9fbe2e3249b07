"""The methods `fused` and `sequence`: several modules, and a calibrated layer that weighs them."""
