"""The measured scores as the tables of the docs, and as figures on the model's card."""

import json
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.fused.bench import Scores
from benchmarks.fused.eukaryotes import CLASSES, KINGDOMS, STEPS
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR
from predictors.evaluation.report import OVERALL, table, with_interval
from predictors.fusion.method import EUKARYOTE, Fused
from predictors.observation import Regime
from predictors.store import SHIPPED, read_card

MAIN = (*Regime, "sequence")
PEER = "DeepLoc 2 prott5"
MEASURES = {
    "deeploc2": ("micro_f1", "macro_f1", "calibration_error"),
    "deeploc1": ("accuracy",),
    "locnuclei": ("accuracy", "mean_mcc"),
    "deeplocpro-half": ("accuracy", "calibration_error"),
}
TITLES = {
    "deeploc2": "Eukaryotes: DeepLoc 2's set",
    "deeploc1": "Eukaryotes: DeepLoc 1's test set",
    "locnuclei": "Within the nucleus: LocNuclei's set",
    "deeplocpro-half": "Prokaryotes: half of DeepLocPro's benchmark",
}


def write_to_card(results: Mapping[str, Scores]) -> None:
    card = read_card(SHIPPED / Fused.name)
    card["reliability"] = card["levels"][EUKARYOTE]["reliability"]
    card["scores"] = [
        {"test": TITLES[test], "regime": setting, "measure": measure}
        | results[test][setting]["overall"][measure]
        for test, measures in MEASURES.items()
        for setting in MAIN
        for measure in measures
    ]
    (SHIPPED / Fused.name / "card.json").write_text(json.dumps(card, indent=1) + "\n")


def render(results: Mapping[str, Scores]) -> Iterator[str]:
    for test, scores in results.items():
        shown = [
            s for s in scores if "overall" in scores[s] and "up to" not in s and not s.endswith(KINGDOMS)
        ]
        yield f"## {test}"
        yield overall(scores, shown, MEASURES[test] + (("calibration_error",) if test == "locnuclei" else ()))

    scores = results["deeploc2"]
    yield "## F1 by class"
    yield by_class(scores, CLASSES, (*MAIN, PEER), "f1")
    yield "## Micro F1 by kingdom"
    cells = {k: [scores[f"{setting}; {k}"] for setting in (*MAIN, PEER)] for k in KINGDOMS}
    rows = (
        [k, c[0]["proteins"], *(with_interval(s["overall"]["micro_f1"]) for s in c)] for k, c in cells.items()
    )
    yield table(["", "Proteins", *MAIN, PEER], rows)
    yield "## Micro / macro F1 as modules are added"
    steps = {step: [scores[f"{regime}; up to {step}"]["overall"] for regime in Regime] for step in STEPS}
    pairs = (
        [s, *(f"{o['micro_f1']['value']:.3f} / {o['macro_f1']['value']:.3f}" for o in c)]
        for s, c in steps.items()
    )
    yield table(["", *Regime], pairs)

    for test in ("locnuclei", "deeplocpro-half"):
        yield f"## MCC by class, {test}"
        yield by_class(results[test], list(results[test][Regime.ANNOTATED]["classes"]), MAIN, "mcc")
    yield "## Area under the ROC curve within each source"
    areas = {name: each["auc"] for name, each in results["locnuclei"].items() if "auc" in each}
    yield table(
        ["", *areas], ([slug, *(each.get(slug, "") for each in areas.values())] for slug in SUBNUCLEAR)
    )


def overall(scores: Scores, settings: Sequence[str], measures: Sequence[str]) -> str:
    rows = (
        [
            name,
            f"{scores[name]['proteins']:,}",
            *(with_interval(scores[name]["overall"][m]) for m in measures),
        ]
        for name in settings
    )
    return table(["", "Proteins", *(OVERALL[measure] for measure in measures)], rows)


def by_class(scores: Scores, classes: Sequence[str], settings: Sequence[str], measure: str) -> str:
    figures = {slug: [scores[setting]["classes"][slug] for setting in settings] for slug in classes}
    rows = (
        [COMPARTMENTS[slug].name, cells[0]["proteins"], *(with_interval(each[measure]) for each in cells)]
        for slug, cells in figures.items()
    )
    return table(["", "Proteins", *settings], rows)
