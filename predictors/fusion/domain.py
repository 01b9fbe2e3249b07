"""Tells eukaryotic from prokaryotic sequences, for records that name no organism."""

from collections.abc import Sequence
from functools import cache

from scipy.special import expit

from predictors.compartments import Group
from predictors.esm.encoder import Encoder
from predictors.fusion.embedding import EmbeddingClassifier, embedding_features
from predictors.observation import Observation
from predictors.store import SHIPPED, load_model, read_card

PATH = SHIPPED / "domain"


@cache
def _classifier() -> EmbeddingClassifier:
    return EmbeddingClassifier.from_arrays(load_model(PATH)[1])


def fingerprint() -> str:
    return read_card(PATH)["sha256"]


def infer_groups(observations: Sequence[Observation], encoder: Encoder) -> list[tuple[Group, str]]:
    """Each one's likelier kind of cell, with a note that tells the user so.

    The encoder runs only for a method whose observations have no embeddings.
    """
    if not observations:
        return []
    sequences = [each.sequence for each in observations]
    known = [each.embedding for each in observations if each.embedding is not None]
    chances = expit(_classifier().logits(embedding_features(sequences, known or encoder.embed(sequences))))
    return [
        (
            Group.BACTERIUM if chance > 0.5 else Group.EUKARYOTE,
            f"no known organism: taken for a {'prokaryote' if chance > 0.5 else 'eukaryote'} from the "
            f"sequence ({min(max(chance, 1 - chance), 0.99):.0%} likely); give the taxon to be sure",
        )
        for chance in chances[:, 0].tolist()
    ]
