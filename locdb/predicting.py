"""The prediction options that `predict` and `build` share, and this installation's predictor."""

import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from locdb.environment import LOCDB_HOME
from predictors.methods import DEFAULT_METHOD, METHODS
from predictors.observation import Regime
from predictors.papers import options as go_options

if TYPE_CHECKING:
    from predictors.pipeline import Predictor
    from predictors.reference import Reference

REFERENCE = LOCDB_HOME / "reference"
CACHE = LOCDB_HOME / "cache"


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("prediction").add_argument
    add("--taxon", type=int, metavar="ID", help="the organism's NCBI taxon id, in place of the headers' OX=")
    add("--method", type=str.lower, choices=METHODS, help=f"default: that of --model, else {DEFAULT_METHOD}")
    add("--model", metavar="PATH", help="a folder from `locdb train`, or four-class or twelve-class")
    add(
        "--regime",
        choices=[regime.value for regime in Regime],
        default=Regime.ANNOTATED.value,
        help="hide the annotation of homologs at 90%% identity or more (unannotated), or 30%% (novel)",
    )
    add("--pssm", action="append", type=Path, metavar="FILE", help="a PSI-BLAST profile to use; repeatable")
    go_options.add_options(parser)


def open_reference(path: Path = REFERENCE) -> "Reference | None":
    """The reference, or None if none was built. A damaged one is an error."""
    from predictors.reference import Reference

    return Reference(path) if path.is_symlink() or path.exists() else None


def predictor_from(options: Mapping[str, Any], reference: "Reference | None" = None) -> "Predictor":
    """The predictor for parsed options, which may be absent. `reference` replaces the installation's."""
    from loaders.pssm import read_pssm
    from predictors.pipeline import Predictor

    method = options.get("method") or method_of(options.get("model"))
    if reference is None:
        reference = open_reference()
    if method == "fused" and reference is None:
        print("No reference is built (see `locdb reference`), so the method is `sequence`.", file=sys.stderr)
        method = "sequence"
    return Predictor(
        method,
        reference,
        model=options.get("model"),
        regime=options.get("regime") or Regime.ANNOTATED,
        cache=CACHE,
        pssms=dict(map(read_pssm, options.get("pssm") or ())),
        options=go_options.options_for(method, options),
    )


def method_of(model: str | None) -> str:
    from predictors.store import SHIPPED, read_card

    if model is None:
        return DEFAULT_METHOD
    named = [] if Path(model).exists() else sorted(SHIPPED.glob(f"*{Path(model).name}"))
    return read_card(named[0] if named else Path(model)).get("method", DEFAULT_METHOD)
