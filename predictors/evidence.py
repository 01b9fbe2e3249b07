"""Building the parts of a prediction that say why it was made, and how far to trust it."""

from collections.abc import Iterable, Mapping

from loaders.ontology import Ontology
from predictors.observation import Observation, Regime
from predictors.prediction import Call, Homolog, TermSource
from predictors.store import Card


def homologs_read(
    observation: Observation, homologs: int = 5, max_evalue: float = 1e-9
) -> tuple[Homolog, ...]:
    """The homologs whose GO terms `Observation.go_terms` takes."""
    return tuple(each for each in observation.homologs[:homologs] if each.evalue <= max_evalue)


def term_sources(
    observation: Observation, ontology: Ontology, homologs: int = 5, max_evalue: float = 1e-9
) -> tuple[TermSource, ...]:
    """Cellular components first, and within an aspect the terms that most homologs agree on."""
    sources = (
        TermSource(term, ontology.name(term), ontology.aspect(term), tuple(accessions))
        for term, accessions in observation.go_terms(homologs, max_evalue).items()
    )
    return tuple(sorted(sources, key=lambda source: (source.aspect, -len(source.homologs), source.term)))


def basis_of(read: Iterable[Homolog]) -> str:
    """The basis of a prediction that read these homologs."""
    own = [homolog.own_entry for homolog in read]
    return "own-entry" if any(own) else "homologs" if own else "sequence"


def rounded(scores: Mapping[str, float]) -> dict[str, float]:
    return {slug: round(float(score), 4) for slug, score in scores.items()}


def reliability_index(confidence: float) -> int:
    """From 1 to 10, for a probability or a gap between two."""
    return min(10, int(10 * confidence) + 1)


def expected_accuracy(card: Card, regime: str, index: int) -> float | None:
    """The held-out accuracy at a reliability index, if `train` measured it."""
    rows = card.get("reliability", {}).get(regime, ())
    return next((row["expected_accuracy"] for row in rows if row["index"] == index), None)


def gap_call(compartment: str, probabilities: Mapping[str, float], card: Card, regime: Regime) -> Call:
    """A call with LOCSVMPSI's reliability index, from its lead over the likeliest other class."""
    runner_up = max((p for slug, p in probabilities.items() if slug != compartment), default=0)
    gap = max(round(probabilities[compartment] - runner_up, 4), 0)
    index = reliability_index(gap)
    return Call(compartment, probabilities[compartment], index, expected_accuracy(card, regime, index))
