"""Refits the shipped model, or measures it, against LOCDB_HOME's reference.

`all` runs each test, refits, writes the figures into the model's card and prints the tables of the docs.
"""

import argparse
import json
from pathlib import Path

from benchmarks.fused import eukaryotes, others, tables
from benchmarks.fused.bench import Bench
from benchmarks.fused.refit import refit
from loaders.errors import LocdbError
from locdb.environment import LOCDB_HOME

TESTS = {
    "deeploc2": eukaryotes.deeploc2,
    "deeploc1": eukaryotes.deeploc1,
    "locnuclei": others.locnuclei,
    "deeplocpro-half": others.deeplocpro,
}
STEPS = [*TESTS, "refit", "report"]

parser = argparse.ArgumentParser(prog="python -m benchmarks.fused", description=__doc__)
parser.add_argument("steps", nargs="+", choices=["all", *STEPS])
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--results", type=Path, default=LOCDB_HOME / "benchmarks", help="where scores are kept")
arguments = parser.parse_args()
arguments.results.mkdir(parents=True, exist_ok=True)
try:
    bench = Bench(arguments.data)
    for step in STEPS if "all" in arguments.steps else arguments.steps:
        if step in TESTS:
            (arguments.results / f"{step}.json").write_text(json.dumps(TESTS[step](bench)))
        elif step == "refit":
            refit(bench)
        else:
            results = {name: json.loads((arguments.results / f"{name}.json").read_text()) for name in TESTS}
            tables.write_to_card(results)
            print(*tables.render(results), sep="\n\n")
except LocdbError as error:
    raise SystemExit(error) from None
