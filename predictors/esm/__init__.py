"""The protein language model ESM-2 (Lin et al. 2023), run in 8-bit integers on ONNX Runtime."""

import os

# ONNX Runtime's builds report their use to Microsoft, unless this is set before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
