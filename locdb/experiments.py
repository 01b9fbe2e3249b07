"""The options that `train` and `evaluate` share, and the experiment that they describe."""

import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loaders.errors import InputError, LocdbError
from locdb.predicting import CACHE
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR, Group
from predictors.methods import DEFAULT_METHOD, METHODS
from predictors.papers import options as go_options

if TYPE_CHECKING:
    from predictors.evaluation.experiment import Experiment
    from predictors.evaluation.splits import Fold
    from predictors.reference import Reference
    from predictors.training.labels import LabelledProtein

SPLITS = {
    "homology": "{} folds split by homology",
    "k-fold": "{} random folds",
    "partitions": "the table's own partitions",
}


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files", nargs="+", type=Path, metavar="FILE", help="a table of labelled proteins, or UniProt entries"
    )
    add("--method", type=str.lower, choices=METHODS, help=f"default: {DEFAULT_METHOD}")
    add("--folds", type=int, default=5, metavar="K", help="default: 5")
    add = parser.add_argument_group("labels").add_argument
    add("--gaf", action="append", default=[], type=Path, metavar="FILE", help="GO annotation; repeatable")
    add(
        "--locations",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="UniProt's location comments",
    )
    add("--evidence", choices=("experimental", "any"), default="experimental", help="default: experimental")
    add("--classes", metavar="SLUG,...", help="compartments, or four, ten, twelve or (subnuclear) six")
    add("--exclude", action="append", default=[], type=Path, metavar="FILE", help="accessions to leave out")
    add("--taxon", type=int, metavar="ID", help="the organism of proteins that name none")
    go_options.add_options(parser)


def read_labels(
    files: Sequence[Path], options: Mapping[str, Any], reference: "Reference | None"
) -> list["LabelledProtein"]:
    """The files' proteins, each sequence once. What is left out is counted on standard error."""
    from loaders.taxonomy import Taxonomy
    from predictors.organisms import group_of
    from predictors.training import labels
    from predictors.training.sources import LabelReader

    group = group_of(Taxonomy.bundled().lineage(options["taxon"])) if options["taxon"] else Group.EUKARYOTE
    if group is None:
        raise LocdbError(f"The taxon {options['taxon']} is not known; give that of a close relative.")
    reader = LabelReader(reference, group, options["evidence"] == "experimental")
    read = reader.read(files, options["gaf"], options["locations"])
    kept = labels.without(read, set().union(*map(labels.read_accessions, options["exclude"])))
    skipped = reader.skipped + Counter({"excluded proteins": len(read) - len(kept)})
    for cause, count in skipped.most_common():
        print(f"Left out: {count:,} {cause}.", file=sys.stderr)
    return labels.merge_repeats(kept)


def prepare(
    method: str,
    proteins: Sequence["LabelledProtein"],
    options: Mapping[str, Any],
    reference: "Reference | None",
) -> tuple["Experiment", tuple[str, ...]]:
    """The experiment, and the classes that it is scored in."""
    from predictors.esm.encoder import Encoder
    from predictors.evaluation.experiment import Experiment
    from predictors.observer import Observer
    from predictors.training import labels

    entry = METHODS[method]
    if entry.needs_reference and reference is None:
        raise LocdbError(f"The method {method} needs a reference. Build one with `locdb reference`.")
    levels = entry.implementation.levels
    classes = _classes(options["classes"]) or labels.default_classes(
        proteins, options.get("level") or levels[0]
    )
    level = "subnuclear" if set(classes) <= set(SUBNUCLEAR) else "subcellular"
    if level != (options.get("level") or level) or (
        level == "subcellular" and set(classes) & set(SUBNUCLEAR)
    ):
        raise LocdbError("The classes must be of one level: parts of the nucleus, or parts of the cell.")
    if not (restricted := labels.restrict(proteins, classes)):
        raise LocdbError(f"No labelled protein is in any of the classes {', '.join(classes)}.")
    if len(levels) == 1 or options["classes"]:
        if outside := len(proteins) - len(restricted):
            print(f"Left out: {outside:,} proteins in none of the classes.", file=sys.stderr)
        proteins = restricted
    observer = Observer(reference, CACHE, encoder=Encoder(CACHE) if entry.needs_embeddings else None)
    given = go_options.options_for(method, options)
    return Experiment(entry.implementation, proteins, observer, level, given, CACHE, _progress), classes


def folds_for(experiment: "Experiment", split: str, count: int) -> list["Fold"]:
    from predictors.evaluation import splits

    if split == "partitions":
        return splits.partition_folds(experiment.proteins)
    if split == "k-fold":
        return splits.random_folds(experiment.proteins, count)
    return splits.homology_folds(experiment.proteins, experiment.identities, count)


def _classes(text: str | None) -> tuple[str, ...]:
    from predictors.training.labels import CLASS_SETS

    names = (text or "").lower().replace(",", " ").split()
    classes = tuple(slug for name in names for slug in CLASS_SETS.get(name, (name,)))
    if unknown := [slug for slug in classes if slug not in COMPARTMENTS]:
        raise LocdbError(f"There is no compartment {unknown[0]!r}. Choose from {', '.join(COMPARTMENTS)}.")
    return classes


def _progress(steps: Sequence[Any], description: str) -> Iterable[Any]:
    from locdb.progress import progress_bar

    with progress_bar(description, len(steps)) as advance:
        for step in steps:
            yield step
            advance(1)


def check_writable(file: Path) -> None:
    """Finds out before the work, which can take minutes, that its result has nowhere to go."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=file.parent).close()
    except OSError as error:
        raise InputError(file.parent, f"cannot be written to: {error.strerror}") from error
    if file.is_dir():
        raise InputError(file, "is a folder")
