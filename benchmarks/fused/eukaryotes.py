"""The DeepLoc sets: each partition is predicted by a model whose every part was fitted without it."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from scipy.special import expit

from benchmarks.fused.bench import Bench, Scores, predict, score
from loaders.records import GoAnnotation, ProteinRecord
from loaders.tables import read_table
from predictors.compartments import Group
from predictors.evaluation.splits import partition_folds
from predictors.fusion.calls import make_calls, situation
from predictors.fusion.fitting import Training
from predictors.fusion.level import Batch
from predictors.fusion.method import EUKARYOTE, SequenceOnly
from predictors.fusion.network import fit_network
from predictors.fusion.views import anonymous, bare, reannotated
from predictors.observation import Observation, Regime
from predictors.prediction import Call
from predictors.reference import Reference
from predictors.sequences import digest
from predictors.training.labels import CLASS_SETS, LabelledProtein
from predictors.training.wordings import parse_locations

CLASSES = CLASS_SETS["ten"]
KINGDOMS = (Group.ANIMAL, Group.FUNGUS, Group.PLANT, Group.EUKARYOTE)
THIN = "thin reference"
# Each step lets fusion read one more module.
STEPS = ("embedding", "organism", "profile", "homologs", "go-neighbours", "go-terms")


def deeploc2(bench: Bench) -> Scores:
    proteins = bench.sets.eukaryotes
    observations = bench.observe(proteins)
    with tempfile.TemporaryDirectory() as folder:
        thin = thin_reference(bench.reference, Path(folder, "reference"))
        some = range(0, len(proteins), 5)
        thinly = dict(zip(some, bench.observe(proteins[::5], thin), strict=True))
        calls: dict[str, list[Sequence[Call]]] = defaultdict(lambda: [()] * len(proteins))
        for train, test in partition_folds(proteins):
            known, queries = [proteins[row] for row in train], [observations[row] for row in test]
            training = Training(
                [observations[r] for r in train], known, CLASSES, bench.reference, newer=bench.newer
            )
            level, regimes = training.finish(), bench.regimes(queries, known)
            alone, newer = list(map(bare, queries)), [reannotated(each, bench.newer) for each in queries]
            made = {name: predict(EUKARYOTE, level, view) for name, view in regimes.items()} | {
                "newer annotation": predict(EUKARYOTE, replace(level, reference=bench.newer), newer),
                "no homologs": predict(EUKARYOTE, level, alone),
                "sequence": predict(EUKARYOTE, level, queries, SequenceOnly),
                "sequence, no reference": predict(EUKARYOTE, level, alone, SequenceOnly),
                "sequence, no reference or organism": predict(
                    EUKARYOTE, level, list(map(anonymous, alone)), SequenceOnly
                ),
            }
            settings = {name: [each.calls for each in predictions] for name, predictions in made.items()}
            for name, found in (settings | dict(stepwise(training, regimes))).items():
                for row, each in zip(test, found, strict=True):
                    calls[name][row] = each
            rows = [row for row in test if row in thinly]
            found = predict(EUKARYOTE, replace(level, reference=thin), [thinly[row] for row in rows])
            for row, each in zip(rows, found, strict=True):
                calls[THIN][row] = each.calls
            print(f"partition {proteins[test[0]].partition} done", flush=True)
    for peer in ("prott5", "esm1b"):
        calls[f"DeepLoc 2 {peer}"] = peer_calls(bench.data / "peers" / f"deeploc2-{peer}.tsv.gz", proteins)

    scores = {name: score(proteins, found, some if name == THIN else None) for name, found in calls.items()}
    for name in (*Regime, "sequence", "DeepLoc 2 prott5"):
        for kingdom in KINGDOMS:
            rows = [row for row, each in enumerate(proteins) if each.group is kingdom]
            scores[f"{name}; {kingdom}"] = score(proteins, calls[name], rows)
    human = [row for row, each in enumerate(proteins) if each.accession in bench.newer.overlay]
    return scores | {
        f"{n}; human": score(proteins, calls[n], human) for n in ("annotated", "newer annotation")
    }


def deeploc1(bench: Bench) -> Scores:
    # Inner folds need only keep homologs together, which the later set's partitions do for most.
    partitions = {each.sequence: each.partition for each in bench.sets.eukaryotes}
    proteins = bench.sets.published("deeploc1")
    test = [each for each in proteins if each.partition == "test"]
    train = [
        msgspec.structs.replace(each, partition=partitions.get(each.sequence, str(digest(each.sequence) % 5)))
        for each in proteins
        if each.partition == "train"
    ]
    level = Training(bench.observe(train), train, CLASSES, bench.reference).finish()
    queries = bench.observe(test)
    made = {name: predict(EUKARYOTE, level, view) for name, view in bench.regimes(queries, train).items()}
    made["sequence"] = predict(EUKARYOTE, level, queries, SequenceOnly)
    return {name: score(test, [each.calls[:1] for each in found]) for name, found in made.items()}


def stepwise(
    training: Training, regimes: dict[str, list[Observation]]
) -> Iterator[tuple[str, list[Sequence[Call]]]]:
    """Calls from a fusion layer that is refitted on ever more of the modules."""
    level, views = training.level, [training.held_out["fused"][regime] for regime in Regime]
    labels, weights, _ = training.targets.repeated(len(views))
    tested = {name: level.predict(Batch(view, level.reference), "fused")[1] for name, view in regimes.items()}
    for count, module in enumerate(STEPS, start=1):
        without = (*STEPS[count:], *(["closeness"] if "homologs" in STEPS[count:] else []))
        inputs = np.vstack([each.inputs(without) for each in views]).astype(np.float32)
        network = fit_network(inputs, labels, weights, training.recipes.fusion, seed=0)
        for name, outputs in tested.items():
            rows = zip(expit(network.logits(outputs.inputs(without))).tolist(), regimes[name], strict=True)
            calls = [
                make_calls(dict(zip(CLASSES, p, strict=True)), level.card, situation(o, "fused"))
                for p, o in rows
            ]
            yield f"{name}; up to {module}", list(calls)


def thin_reference(full: Reference, path: Path) -> Reference:
    """One entry in fifty."""
    records = (
        ProteinRecord(
            accession=full.accession(entry),
            sequence=full.sequence(entry).decode(),
            go=tuple(map(GoAnnotation, full.terms(entry))),
        )
        for entry in range(0, len(full), 50)
    )
    return Reference.build(records, full.ontology, path)


def peer_calls(path: Path, proteins: Sequence[LabelledProtein]) -> list[Sequence[Call]]:
    """The peer's held-out probabilities, cut where that gives it the best F1 on the other partitions."""
    table = read_table(path, ("accession",))
    places = {slug: place for place, name in enumerate(table.header) for slug in parse_locations(name)[0]}
    stated = {cells[0]: [float(cells[places[slug]]) for slug in CLASSES] for _, cells in table.rows}
    chances = np.array([stated.get(each.accession, [0] * len(CLASSES)) for each in proteins])
    labels = np.array([[slug in each.locations for slug in CLASSES] for each in proteins])
    grid, called = np.linspace(0.05, 0.95, 91), chances == chances.max(axis=1, keepdims=True)
    for train, test in partition_folds(proteins):
        above = chances[train] >= grid[:, None, None]
        f1 = (above & labels[train]).sum(axis=1) / (above.sum(axis=1) + labels[train].sum(axis=0))
        called[test] |= chances[test] >= grid[f1.argmax(axis=0)]
    return [
        [Call(CLASSES[column], row[column], 1) for column in np.argsort(-row) if said[column] and row.any()]
        for row, said in zip(chances, called, strict=True)
    ]
