"""The stage cache and the models' format."""

import json

import numpy as np
import pytest

from loaders.errors import InputError
from predictors.cache import StageCache
from predictors.parallel import map_ahead
from predictors.store import SHIPPED, load_model, save_model


class Stage(list):
    def __call__(self, keys):
        self.extend(keys)
        return [f"result of {key}".encode() for key in keys]


def test_only_what_is_missing_is_computed_and_only_once(tmp_path):
    stage = Stage()
    StageCache(tmp_path, "stage", 1).through(["a", "b", "a"], stage)
    assert StageCache(tmp_path, "stage", 1).through(["c", "a"], stage) == [b"result of c", b"result of a"]
    StageCache(tmp_path, "stage", 2).through(["a"], stage)
    assert stage == ["a", "b", "c", "a"]


@pytest.mark.parametrize(
    "damage", [lambda data: data.replace(b"result", b"rEsult"), lambda data: b"x" * 5000]
)
def test_a_damaged_cache_is_computed_again(tmp_path, damage):
    cache, stage = StageCache(tmp_path, "stage"), Stage()
    cache.through(["a"], stage)
    cache.path.write_bytes(damage(cache.path.read_bytes()))
    assert cache.through(["a"], stage) == cache.through(["a"], stage) == [b"result of a"]
    assert stage == ["a", "a"]


def test_threads_keep_the_order_and_read_little_ahead():
    numbers = iter(range(1000))
    squares = map_ahead(lambda number: number**2, numbers, threads=2)
    assert [next(squares) for _ in range(3)] == [0, 1, 4]
    assert next(numbers) < 10


def test_a_damaged_model_or_one_of_another_version_is_refused(tmp_path):
    save_model(tmp_path, {"classes": ["nucleus"]}, {"weights": np.arange(3)})
    card, arrays = load_model(tmp_path)
    assert (card["classes"], arrays["weights"].tolist()) == (["nucleus"], [0, 1, 2])
    (tmp_path / "arrays.npz").write_bytes((tmp_path / "arrays.npz").read_bytes()[:-1])
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path)
    (tmp_path / "card.json").write_text(json.dumps(card | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        load_model(tmp_path)


def test_a_model_cannot_hold_a_pickle(tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        save_model(tmp_path, {}, {"code": np.array([print])})


def test_the_shipped_models_open_and_stay_within_30_mb():
    assert all(load_model(folder)[1] for folder in SHIPPED.iterdir())
    assert sum(file.stat().st_size for file in SHIPPED.glob("*/*")) <= 30_000_000
