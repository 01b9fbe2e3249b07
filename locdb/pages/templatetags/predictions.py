"""Tags that show a prediction, for protein pages and for the results of jobs alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join

from loaders.records import SequenceFeature
from locdb.catalogue.models import CuratedLocation, Protein
from locdb.pages import wording
from locdb.pages.agreement import by_compartment, compare
from locdb.pages.drawing import shaded_parts, template_of
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR, Group
from predictors.prediction import Prediction

register = template.Library()
register.filter(wording.percent)
register.filter(wording.strength)
register.filter(wording.reason_for)


@register.filter
def compartment_name(slug: str) -> str:
    return COMPARTMENTS[slug].name


@register.filter
def basis_name(basis: str) -> str:
    return wording.BASES.get(basis, ("",))[0]


@register.filter
def module_words(module: str) -> tuple[str, str]:
    return wording.MODULES.get(module, (module, ""))


@register.filter
def code_meaning(code: str) -> str:
    return wording.EVIDENCE_CODES.get(code, "")


@register.filter
def ranked(scores: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(scores.items(), key=lambda item: -item[1])


@register.simple_tag
def chips(slugs: str | Sequence[str]) -> str:
    """The names of one or more compartments, each with its colour."""
    slugs = [slugs] if isinstance(slugs, str) else slugs
    return format_html_join(
        " ", '<span class="chip c-{}">{}</span>', ((slug, compartment_name(slug)) for slug in slugs if slug)
    )


@register.simple_tag
def called(protein: Protein, slugs: Sequence[str]) -> str:
    """Calls in a list of proteins. A weak one is faint, and all but the first show their index."""
    indices = dict(zip(COMPARTMENTS, protein.reliabilities, strict=False))
    calls = []
    for slug in slugs:
        first = slug == protein.location
        strength = wording.strength(indices[slug], protein.expected_accuracy if first else None)
        name = compartment_name(slug) + "?" * (strength == "weak")
        calls.append((slug, strength, indices[slug], name, "" if first else indices[slug]))
    chip = (
        '<span class="chip c-{0} {1}" title="Reliability index {2} of 10: {1}">{3}<small>{4}</small></span>'
    )
    return format_html_join(" ", chip, calls)


@register.simple_tag
def bar(value: float, whole: float = 1) -> str:
    """Decoration for a number that stands beside it."""
    return format_html(
        '<svg class="bar" aria-hidden="true"><rect width="{}%" height="100%"/></svg>',
        f"{min(100, 100 * value / whole) if whole else 0:.1f}",
    )


@register.simple_tag
def reliability(index: int | None, expected_accuracy: float | None = None) -> str:
    """The reliability index as ten steps and a number."""
    if not index:
        return ""
    return format_html(
        '<span class="reliability {0}" title="Reliability index {1} of 10: {0}">'
        '<svg viewBox="0 0 59 12" aria-hidden="true"><path d="M0 6H59"/><path d="M0 6H{2}"/></svg>{1}</span>',
        *(wording.strength(index, expected_accuracy), index, 6 * index - 1),
    )


@register.simple_tag
def evidence_code(code: str) -> str:
    if meaning := wording.EVIDENCE_CODES.get(code):
        return format_html('<abbr class="code" title="From {}">{}</abbr>', meaning, code)
    return format_html('<span class="code">{}</span>', code)


@register.inclusion_tag("pages/partials/prediction.html")
def prediction_summary(
    prediction: Prediction, curated: Sequence[CuratedLocation] | None = None
) -> dict[str, Any]:
    """The calls and the cell. Leave `curated` out for a sequence that curators cannot have seen."""
    known = {each.compartment for each in curated or ()}
    context = {
        "prediction": prediction,
        "basis": wording.BASES.get(prediction.basis),
        "curated": None if curated is None else by_compartment(curated),
        "agreement": compare(prediction, curated or ()),
    }
    if not prediction.calls:
        return context
    nuclear = max((c.reliability_index for c in prediction.calls if c.compartment == "nucleus"), default=0)
    return context | {
        "drawing": template_of(Group(prediction.group)),
        "parts": shaded_parts(prediction, known),
        "supposes_nucleus": any(call.reliability_index > nuclear for call in prediction.subnuclear_calls),
        "enlarge_nucleus": bool(prediction.subnuclear_calls),
    }


@register.inclusion_tag("pages/partials/evidence.html")
def prediction_evidence(prediction: Prediction) -> dict[str, Any]:
    """Why: each module's verdict, the nearest training proteins, the homologs and their GO terms."""
    evidence = prediction.evidence
    outer = {slug: p for slug, p in prediction.probabilities.items() if slug not in SUBNUCLEAR}
    inner = {slug: p for slug, p in prediction.probabilities.items() if slug in SUBNUCLEAR}
    levels = [("subcellular", "In the cell", outer, evidence.decided_by, evidence.neighbour)]
    if prediction.subnuclear_calls:
        levels.append(
            (
                "subnuclear",
                "In the nucleus",
                inner,
                evidence.subnuclear_decided_by,
                evidence.subnuclear_neighbour,
            )
        )
    return {
        "prediction": prediction,
        "evidence": evidence,
        "levels": [
            {
                "title": title,
                "scores": scores,
                "modules": [verdict for verdict in evidence.modules if verdict.level == level],
                "decided_by": decided_by,
                "neighbour": neighbour,
            }
            for level, title, scores, decided_by, neighbour in levels
        ],
        "aspects": [
            (name, terms)
            for aspect, name in (
                ("C", "Cellular component"),
                ("F", "Molecular function"),
                ("P", "Biological process"),
            )
            if (terms := [term for term in evidence.terms if term.aspect == aspect])
        ],
    }


@register.inclusion_tag("pages/partials/sequence.html")
def sequence_panel(
    sequence: str, prediction: Prediction, features: Sequence[SequenceFeature] = ()
) -> dict[str, Any]:
    """The residues, under a track for each kind of signal: UniProt's `features`, then those that we found."""
    tracks: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for source, found in (("UniProt", features), ("computed", prediction.evidence.signals)):
        for feature in found if sequence else ():
            # A motif of three residues must stay visible on a long protein.
            width = max(0.6, 100 * (feature.end - feature.start + 1) / len(sequence))
            left = min(100 - width, 100 * (feature.start - 1) / len(sequence))
            name = wording.FEATURES.get(feature.kind, feature.kind)
            tracks.setdefault((name, source), []).append({"feature": feature, "left": left, "width": width})
    return {
        "length": len(sequence),
        "blocks": [sequence[start : start + 10] for start in range(0, len(sequence), 10)],
        "tracks": list(tracks.items()),
        "membrane_probability": prediction.evidence.membrane_probability,
    }
