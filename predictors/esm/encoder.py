"""Sequences become fixed-size embeddings."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from predictors.cache import StageCache, fingerprint
from predictors.esm import weights
from predictors.esm.window import part_read
from predictors.parallel import available_cores, map_ahead

# Inner layers keep the local chemistry of sorting signals, which the last one has partly lost.
LAYERS = (4, 8, 12)
POOLS = {"mean": slice(1, -1), "first-40": slice(1, 41), "first-12": slice(1, 13), "last-15": slice(-16, -1)}
WIDTH = 480
BLOCKS = len(LAYERS) * (len(POOLS) + 2)

_START, _END, _UNKNOWN = 0, 2, 24
_TOKENS = {residue: token for token, residue in enumerate("LAGVSERTIDPKQNFYMHWC", start=4)}
_GPU = "CUDAExecutionProvider"


class Encoder:
    """Runs in 8-bit integers on the CPU, or in floats where ONNX Runtime has CUDA or `quantised` is false."""

    def __init__(
        self, cache: Path | None = None, threads: int | None = None, quantised: bool | None = None
    ) -> None:
        self._providers = [
            p for p in onnxruntime.get_available_providers() if p in (_GPU, "CPUExecutionProvider")
        ]
        self._quantised = _GPU not in self._providers if quantised is None else quantised
        self._threads = threads
        self.fingerprint = fingerprint(weights.SHA256, LAYERS, list(POOLS), self._quantised)
        self.cache = StageCache(cache, "embeddings", self.fingerprint)
        self._graphs = StageCache(cache, "encoder", self.fingerprint)
        self._session: Any = None
        self._lock = threading.Lock()

    def embed(self, sequences: Sequence[str]) -> list[NDArray[np.float16]]:
        """BLOCKS x WIDTH for each: by layer, the means of POOLS, the maximum and the start token."""
        packed = self.cache.through([part_read(sequence) for sequence in sequences], self._embed_all)
        return [np.frombuffer(each, "<f2").reshape(BLOCKS, WIDTH) for each in packed]

    def open(self) -> None:
        """Loads the model, fetching its weights on first use."""
        with self._lock:
            if self._session is None:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1
                [graph] = self._graphs.through(["graph"], lambda _: [self._build_graph()])
                self._session = onnxruntime.InferenceSession(graph, options, self._providers)

    def _build_graph(self) -> bytes:
        from predictors.esm.graph import build_graph

        return build_graph(weights.load_weights(), weights.HEADS, LAYERS, self._quantised).SerializeToString()

    def _embed_all(self, sequences: list[str]) -> list[bytes]:
        self.open()
        # One sequence to a run: quantisation scales come from the input, so a batch would change the result.
        return list(map_ahead(self._embed_one, sequences, self._threads or available_cores()))

    def _embed_one(self, sequence: str) -> bytes:
        tokens = [_START, *(_TOKENS.get(residue, _UNKNOWN) for residue in sequence), _END]
        blocks = []
        for [states] in self._session.run(None, {"tokens": np.array([tokens], dtype=np.int64)}):
            blocks += [states[part].mean(axis=0) for part in POOLS.values()]
            blocks += [states[1:-1].max(axis=0), states[0]]
        return np.array(blocks, dtype="<f2").tobytes()
