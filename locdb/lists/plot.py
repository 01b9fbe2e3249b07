"""The figure of an enrichment: each compartment's fold change, on a logarithmic axis."""

import io
import threading
from math import log2
from typing import Any

from locdb.lists.enrichment import SIGNIFICANT, Enrichment
from predictors.compartments import COMPARTMENTS

PLOT_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

_INK = "#16272c"
_LEGEND = {
    "enriched": ("#c2452d", f"Enriched (q < {SIGNIFICANT})"),
    "depleted": ("#0b6670", f"Depleted (q < {SIGNIFICANT})"),
    "": ("#b4bfc1", "Not significant"),
}
_lock = threading.Lock()  # Matplotlib's settings and fonts are shared between threads


def probability(value: float) -> str:
    """Below the smallest float, SciPy gives 0."""
    return "<1e-300" if value < 1e-300 else f"{value:.1e}" if value < 0.001 else f"{value:.2g}"


def plot(enrichment: Enrichment, format: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    tests = sorted(enrichment.results, key=lambda test: test.fold_change)
    reach = 1.15 * max([1, *(abs(log2(test.fold_change)) for test in tests if test.count)])
    # Text stays text, so that the figure can be edited for a paper, and a name is never read as a formula.
    style: Any = {"font.size": 9, "text.color": _INK, "text.parse_math": False}
    with _lock, rc_context(style | {"svg.fonttype": "none", "pdf.fonttype": 42}):
        figure = Figure(figsize=(6.4, 1.6 + 0.25 * len(tests)), layout="constrained")
        axes = figure.subplots()
        for row, test in enumerate(tests):
            colour = _LEGEND[test.verdict][0]
            if test.count:
                axes.barh(row, log2(test.fold_change), 0.68, color=colour)
            else:  # the logarithm of 0 lies off the axis
                axes.plot([-0.96 * reach, 0], [row, row], ":", marker="<", markevery=[0], color=colour)
        rows = range(len(tests))
        axes.set_yticks(rows, [COMPARTMENTS[test.compartment].name for test in tests])
        figures = axes.secondary_yaxis("right")
        figures.set_yticks(rows, [f"n = {t.count:,}, q {_related(probability(t.q_value))}" for t in tests])
        for side in (axes, figures):
            side.tick_params(axis="y", length=0)
            side.spines[["left", "right", "top"]].set_visible(False)
        axes.axvline(0, color=_INK, linewidth=0.8)
        axes.set(xlim=(-reach, reach), ylim=(-0.7, len(tests) - 0.3), xlabel="log₂ fold change")
        figure.suptitle(_title(enrichment), fontsize=10)
        handles = [Patch(color=colour, label=label) for colour, label in _LEGEND.values()]
        figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(file := io.BytesIO(), format=format, dpi=300)
    return file.getvalue()


def _related(value: str) -> str:
    return value.replace("<", "< ") if "<" in value else f"= {value}"


def _title(enrichment: Enrichment) -> str:
    kind = "Predicted or curated" if enrichment.evidence == "any" else enrichment.evidence.capitalize()
    index = f" (reliability ≥ {enrichment.min_ri})" if enrichment.min_ri else ""
    against = "a given background" if enrichment.background == "given" else f"proteome {enrichment.proteome}"
    return (
        f"{kind} locations{index} of {enrichment.list_size:,} proteins\n"
        f"against {enrichment.background_size:,} of {against}"
    )
