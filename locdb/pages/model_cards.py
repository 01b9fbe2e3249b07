"""The measured figures of the shipped models, as their cards give them."""

import re
from functools import cache
from typing import Any

from predictors.methods import DEFAULT_METHOD
from predictors.store import SHIPPED, Card, read_card


@cache
def shipped_models() -> list[dict[str, Any]]:
    cards = {path.parent.name: read_card(path.parent) for path in sorted(SHIPPED.glob("*/card.json"))}
    names = sorted((n for n in cards if "method" in cards[n]), key=lambda name: name != DEFAULT_METHOD)
    return [{"name": name, "method": cards[name]["method"], **tables_of(cards[name])} for name in names]


def tables_of(card: Card) -> dict[str, Any]:
    """A row of scores for each test and regime, and the expected accuracy at each index for each regime."""
    scores = card.get("scores", [])
    measures = list(dict.fromkeys(score["measure"] for score in scores))
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for score in scores:
        rows.setdefault((score["test"], score["regime"]), dict.fromkeys(measures))[score["measure"]] = score
    reliability = {
        regime: dict.fromkeys(range(1, 11)) | {row["index"]: row["expected_accuracy"] for row in table}
        for regime, table in card.get("reliability", {}).items()
    }
    return {
        "measures": [
            re.sub(r"\b(mcc|f1)\b", lambda m: m[0].upper(), each.replace("_", " ")) for each in measures
        ],
        "scores": [(*key, list(row.values())) for key, row in rows.items()],
        "reliability": [(regime, list(row.values())) for regime, row in reliability.items()],
    }
