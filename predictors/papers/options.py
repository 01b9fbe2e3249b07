"""The parameters of GO-AA's GO module, and their command-line options."""

from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from loaders.errors import LocdbError

MEASURES = ("simlp", "lord", "exact")
SIMILARITIES = ("max", "avg", "sum", "max-match", "avg-match", "sum-match", "sum-bestpairs", "avg-bestpairs")
MAX_HOMOLOGS = 10  # a model keeps this many for each training protein


@dataclass(frozen=True)
class GoOptions:
    measure: str = "simlp"
    similarity: str = "sum-match"
    neighbours: int = 1
    homologs: int = 5
    max_evalue: float = 1e-9
    without_own_terms: bool = False

    def __post_init__(self) -> None:
        for valid, rule in (
            (self.measure in MEASURES, f"The term measure must be one of {', '.join(MEASURES)}"),
            (self.similarity in SIMILARITIES, f"The similarity must be one of {', '.join(SIMILARITIES)}"),
            (self.neighbours >= 1, "The number of neighbours must be at least 1"),
            (1 <= self.homologs <= MAX_HOMOLOGS, f"The number of homologs must be from 1 to {MAX_HOMOLOGS}"),
            (0 <= self.max_evalue <= 1e-3, "The E-value must be from 0 to 0.001, where the search stops"),
        ):
            if not valid:
                raise LocdbError(f"{rule}.")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "go-aa", "The defaults are the model's; the shipped one's are shown."
    ).add_argument
    add("--measure", type=str.lower, choices=MEASURES, help="similarity of two GO terms (simlp)")
    add("--similarity", type=_similarity, choices=SIMILARITIES, help="similarity of two proteins (sum-match)")
    add("--neighbours", type=int, metavar="K", help="nearest training proteins that vote (1)")
    add("--homologs", type=int, metavar="N", help="best hits that give GO terms (5)")
    add("--max-evalue", type=float, metavar="E", help="largest E-value of such a hit (1e-9)")
    add(
        "--without-own-terms", action="store_true", default=None, help="ignore the compartments' own GO terms"
    )


def options_for(method: str, parsed: Mapping[str, Any]) -> dict[str, Any]:
    """The options of `add_options` that the user gave."""
    given = {each.name: parsed[each.name] for each in fields(GoOptions) if parsed.get(each.name) is not None}
    if given and method != "go-aa":
        raise LocdbError(f"--{next(iter(given)).replace('_', '-')} is an option of --method go-aa only.")
    return given


def _similarity(name: str) -> str:
    """The paper's spelling, SUM_Match, works too."""
    return name.lower().replace("_", "-")
