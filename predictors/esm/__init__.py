"""The protein language model ESM-2 (Lin et al. 2023), run in 8-bit integers on ONNX Runtime."""
