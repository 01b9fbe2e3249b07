"""Runs the papers' experiments against LOCDB_HOME's reference, and prints each as Markdown."""

import argparse
import pkgutil
from pathlib import Path

from benchmarks.papers.bench import Bench
from loaders.errors import LocdbError

EXPERIMENTS = {
    "four-class": "locsvmpsi:four_class",
    "eleven-class": "locsvmpsi:eleven_class",
    "later-entries": "locsvmpsi:later_entries",
    "psiblast": "psiblast:compare",
    "peptide-grid": "goaa:peptide_grid",
    "go-aa": "goaa:modules",
    "similarities": "goaa:similarities",
    "multi-location": "goaa:multi_location",
}
# These replace the package's models, so they run only when named.
REFITS = {"ship-locsvmpsi": "shipped:locsvmpsi", "ship-go-aa": "shipped:go_aa"}

parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
parser.add_argument("names", nargs="+", choices=["all", *EXPERIMENTS, *REFITS])
parser.add_argument("--data", type=Path, default=Path("../shared/data"))
parser.add_argument("--plots", type=Path, default=Path("docs"), help="the folder for plots")
arguments = parser.parse_args()
try:
    bench = Bench(arguments.data, arguments.plots)
    for name in EXPERIMENTS if "all" in arguments.names else arguments.names:
        print(f"## {name}\n", flush=True)
        for part in pkgutil.resolve_name(f"benchmarks.papers.{(EXPERIMENTS | REFITS)[name]}")(bench):
            print(f"{part}\n", flush=True)
except LocdbError as error:
    raise SystemExit(error) from None
