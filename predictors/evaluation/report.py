"""An evaluation for people: a text report and a plot."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1
OVERALL = {
    "accuracy": "Overall accuracy",
    "mean_class_accuracy": "Mean class accuracy",
    "mean_mcc": "Mean MCC",
    "calibration_error": "Calibration error of the top call",
    "micro_f1": "Multi-label micro F1",
    "macro_f1": "Multi-label macro F1",
    "jaccard": "Multi-label Jaccard index",
    "exact_match": "Multi-label exact match",
}
PER_CLASS = {"accuracy": "Accuracy", "mcc": "MCC", "precision": "Precision", "recall": "Recall", "f1": "F1"}
RELIABILITY = {"accuracy": "Accuracy", "coverage": "Share at or above", "accuracy_above": "Their accuracy"}


def with_interval(figure: Mapping[str, float | None]) -> str:
    return "-" if figure["value"] is None else "{value:.3f} ({low:.3f} to {high:.3f})".format_map(figure)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table that lines up in a terminal too."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def render(evaluation: Mapping[str, Any]) -> str:
    parts = [
        "# {method}, {level} level: {test}".format_map(evaluation),
        "In brackets: 95% bootstrap intervals.",
    ]
    for regime, scores in evaluation["regimes"].items():
        classes, confusion = scores["classes"], scores["confusion"]
        called = list(next(iter(confusion.values())))
        parts += [
            f"## Regime `{regime}`, {scores['proteins']:,} proteins",
            table(
                ["Measure", "Value"], ([OVERALL[k], with_interval(v)] for k, v in scores["overall"].items())
            ),
            "Accuracy and MCC are of the top call; the others are of all calls.",
            table(
                ["Class", "Proteins", *PER_CLASS.values()],
                (
                    [slug, c["proteins"], *(with_interval(c[k]) for k in PER_CLASS)]
                    for slug, c in classes.items()
                ),
            ),
            "Known locations are rows, and top calls are columns.",
            table(["", *called], ([slug, *row.values()] for slug, row in confusion.items())),
            table(
                ["Reliability index", "Proteins", *RELIABILITY.values()],
                (
                    [r["index"], r["proteins"], *(f"{r[k]:.3f}" for k in RELIABILITY)]
                    for r in scores["reliability"]
                ),
            ),
        ]
    return "\n\n".join(parts) + "\n"


def plot_reliability(panels: Mapping[str, Mapping[str, Any]], path: Path) -> None:
    """Accuracy and the share of proteins by reliability index, with a panel for each set of scores."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2.2 + 4.5 * len(panels), 4.2), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for panel, (title, scores) in zip(axes, panels.items(), strict=True):
        indices, proteins, accuracy, coverage = (
            [row[key] for row in scores["reliability"]]
            for key in ("index", "proteins", "accuracy", "coverage")
        )
        shares = [100 * count / scores["proteins"] for count in proteins]
        panel.bar(indices, shares, color="#b8c4d0", label="Proteins at the index")
        panel.plot(indices, [100 * x for x in coverage], "s--", color="#0072b2", label="At or above it")
        panel.plot(indices, [100 * x for x in accuracy], "o-", color="#d55e00", label="Accuracy at the index")
        panel.set(
            title=title, xlabel="Reliability index", xticks=range(1, 11), xlim=(0.4, 10.6), ylim=(0, 103)
        )
        panel.grid(axis="y", alpha=0.3)
    axes[0].set_ylabel("Per cent")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=110)
