"""Tells eukaryotic from prokaryotic sequences, for records that name no organism."""

from collections.abc import Sequence
from functools import cache

from scipy.special import expit

from predictors.compartments import Group
from predictors.esm.encoder import Encoder
from predictors.fusion.embedding import EmbeddingClassifier, embedding_features
from predictors.store import SHIPPED, load_model, read_card

PATH = SHIPPED / "domain"


@cache
def _classifier() -> EmbeddingClassifier:
    return EmbeddingClassifier.from_arrays(load_model(PATH)[1])


def fingerprint() -> str:
    return read_card(PATH)["sha256"]


def infer_groups(sequences: Sequence[str], encoder: Encoder) -> dict[str, tuple[Group, str]]:
    """Each sequence's likelier kind of cell, with a note that tells the user so."""
    if not sequences:
        return {}
    chances = expit(_classifier().logits(embedding_features(sequences, encoder.embed(sequences))))[:, 0]
    return {
        sequence: (
            Group.BACTERIUM if chance > 0.5 else Group.EUKARYOTE,
            f"no known organism: taken for a {'prokaryote' if chance > 0.5 else 'eukaryote'} from the "
            f"sequence ({min(max(chance, 1 - chance), 0.99):.0%} likely); give the taxon to be sure",
        )
        for sequence, chance in zip(sequences, chances.tolist(), strict=True)
    }
