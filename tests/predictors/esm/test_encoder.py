"""The real ESM-2, whose weights are fetched on first use."""

import os
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest
from scipy.special import erf, softmax

from loaders.errors import LocdbError
from predictors.esm.encoder import BLOCKS, LAYERS, WIDTH, Encoder
from predictors.esm.weights import HEADS, load_weights

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


def plain_forward_pass(weights, sequence, layers):
    """The published architecture, written out in NumPy."""

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return standard * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def rotate(x):
        angles = np.tile(np.outer(range(x.shape[1]), 10_000 ** (-np.arange(12) / 12)), 2)
        return x * np.cos(angles) + np.concatenate([-x[..., 12:], x[..., :12]], -1) * np.sin(angles)

    tokens = [0, *(4 + "LAGVSERTIDPKQNFYMHWC".index(residue) for residue in sequence), 2]
    x = weights["esm.embeddings.word_embeddings.weight"][tokens] * 0.88
    for name in (f"esm.encoder.layer.{layer}" for layer in range(layers)):
        normed = norm(x, f"{name}.attention.LayerNorm")
        query, key, value = (
            linear(normed, f"{name}.attention.self.{part}").reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attended = softmax(rotate(query) @ rotate(key).swapaxes(1, 2) / np.sqrt(24), axis=-1) @ value
        x = x + linear(attended.swapaxes(0, 1).reshape(x.shape), f"{name}.attention.output.dense")
        wide = linear(norm(x, f"{name}.LayerNorm"), f"{name}.intermediate.dense")
        x = x + linear(wide * (1 + erf(wide / np.sqrt(2))) / 2, f"{name}.output.dense")
    return norm(x, "esm.encoder.emb_layer_norm_after")


def test_the_graph_is_esm_2_in_floats_and_nearly_so_in_bytes(encoder):
    expected = plain_forward_pass(load_weights(), UBIQUITIN, layers=LAYERS[-1])[1:-1].mean(axis=0)
    mean = BLOCKS - BLOCKS // len(LAYERS)
    exact, quick = (each.embed([UBIQUITIN])[0][mean] for each in (Encoder(quantised=False), encoder))
    assert np.allclose(exact, expected, atol=2e-3)
    assert np.corrcoef(quick, expected)[0, 1] > 0.995


def test_an_embedding_does_not_depend_on_the_batch(encoder):
    [alone] = encoder.embed([UBIQUITIN])
    assert alone.shape == (BLOCKS, WIDTH)
    assert np.array_equal(encoder.embed(["MKKKKWWWWWUX", UBIQUITIN])[1], alone)


def test_both_ends_of_a_giant_protein_are_read(encoder):
    giant = UBIQUITIN * 460
    whole, other_start, other_end = encoder.embed([giant, "MLLLLL" + giant[6:], giant[:-4] + "KDEL"])
    assert not np.array_equal(whole, other_start) and not np.array_equal(whole, other_end)


def test_a_failed_download_says_what_to_do(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("connection refused")

    monkeypatch.delenv("LOCDB_ESM_FOLDER", raising=False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(LocdbError, match=r"(?s)connection refused.*LOCDB_ESM_FOLDER"):
        Encoder().embed([UBIQUITIN])


def test_other_weights_in_the_folder_are_refused(monkeypatch, tmp_path):
    (tmp_path / "model.safetensors").write_text("<html>Not found</html>")
    monkeypatch.setenv("LOCDB_ESM_FOLDER", str(tmp_path))
    with pytest.raises(LocdbError, match="damaged"):
        Encoder().embed([UBIQUITIN])


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    """With telemetry on, its import alone writes a device id and a queue of events to the user's cache."""
    environment = {"HOME": str(tmp_path), "PATH": os.defpath}
    subprocess.run([sys.executable, "-c", "import predictors.esm.encoder"], env=environment, check=True)
    assert not list(tmp_path.rglob("*"))
