"""How a prediction compares with the curated locations. The two are compared, and never merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from locdb.catalogue.models import CuratedLocation
from locdb.pages.wording import listed
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR
from predictors.prediction import Prediction


@dataclass(frozen=True)
class Agreement:
    verdict: str  # "agree", "differ" or "disagree"
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class CuratedCompartment:
    slug: str
    experimental: bool
    codes: tuple[str, ...]


def by_compartment(curated: Sequence[CuratedLocation]) -> list[CuratedCompartment]:
    """One row for each compartment, those seen in experiments first."""
    rows = [
        CuratedCompartment(
            slug,
            experimental=any(each.experimental for each in statements),
            codes=tuple(dict.fromkeys(code for each in statements for code in each.evidence)),
        )
        for slug in COMPARTMENTS
        if (statements := [each for each in curated if each.compartment == slug])
    ]
    return sorted(rows, key=lambda row: not row.experimental)


def compare(prediction: Prediction, curated: Sequence[CuratedLocation]) -> Agreement | None:
    """None when either side is silent. A missed compartment counts only if it was seen in an experiment."""
    predicted = _outermost(call.compartment for call in prediction.calls)
    known = _outermost(each.compartment for each in curated)
    if not predicted or not known:
        return None
    if predicted.isdisjoint(known):
        return Agreement("disagree", (f"Predicted: {listed(predicted)}. Curated: {listed(known)}.",))
    remarks = []
    if unconfirmed := predicted - known:
        remarks.append(f"Predicted, but not curated: {listed(unconfirmed)}.")
    if missed := _outermost(each.compartment for each in curated if each.experimental) - predicted:
        remarks.append(f"Seen in experiments, but not predicted: {listed(missed)}.")
    inner = {call.compartment for call in prediction.subnuclear_calls}
    known_inner = {each.compartment for each in curated}.intersection(SUBNUCLEAR)
    if inner and known_inner and inner.isdisjoint(known_inner):
        remarks.append(f"Within the nucleus, predicted: {listed(inner)}; curated: {listed(known_inner)}.")
    return Agreement("differ" if remarks else "agree", tuple(remarks))


def _outermost(slugs: Iterable[str]) -> set[str]:
    return {COMPARTMENTS[slug].parent or slug for slug in slugs}
