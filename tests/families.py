"""Made-up protein families of known identity, with a reference that annotates them.

Each family has a root, a close copy (95% identical) and a distant one (60%), and its class shows in both
its GO terms and its composition. The close copies of the first families are not in the reference.
"""

import random
from functools import cache

import numpy as np

from loaders.records import GoAnnotation, ProteinRecord
from predictors.compartments import COMPARTMENTS, Group
from predictors.observation import Observation
from predictors.prediction import Homolog
from predictors.reference import Reference
from predictors.search import SearchResult
from predictors.sequences import RESIDUES
from predictors.training.labels import LabelledProtein
from tests.sample import ontology

FAVOURED = {"nucleolus": "KED", "chromatin": "QTN", "nuclear-speckle": "RSP"}
# A second set of labels for the same proteins, for the subcellular level.
SUBCELLULAR = {"nucleolus": "nucleus", "chromatin": "cytoplasm", "nuclear-speckle": "extracellular"}
FAMILIES = 4


def made_up(seed, favoured="", length=200):
    return "".join(random.Random(seed).choices(RESIDUES + favoured * 2, k=length))


def mutated(sequence, identity):
    letters = list(sequence)
    for place in random.Random(identity).sample(range(len(letters)), round(len(letters) * (1 - identity))):
        letters[place] = random.Random(place).choice(sequence.replace(sequence[place], ""))
    return "".join(letters)


@cache
def proteins():
    """Accessions read CLASS.FAMILY.KIND."""
    return [
        LabelledProtein(
            f"{slug}.{family}.{kind}", mutated(made_up(f"{slug}{family}", bias), identity), (slug,)
        )
        for slug, bias in FAVOURED.items()
        for family in range(FAMILIES)
        for kind, identity in (("root", 1), ("close", 0.95), ("distant", 0.6))
    ]


def reference(tmp_path_factory):
    return _reference(tmp_path_factory.getbasetemp() / "families" / "reference")


@cache
def _reference(path):
    records = (
        ProteinRecord(
            accession=protein.accession,
            sequence=protein.sequence,
            go=(GoAnnotation(COMPARTMENTS[protein.locations[0]].go_id), GoAnnotation("GO:0005488")),
        )
        for protein in proteins()
        if not protein.accession.endswith(".0.close")
    )
    return Reference.build(records, ontology(), path)


def observed(sequence, hits=None, group=Group.EUKARYOTE):
    """An observation without a search. `hits` maps accessions to (identity, E-value, GO terms)."""
    hits = hits or {}
    return Observation(
        sequence,
        group,
        np.asarray(SearchResult.alone(sequence).profile),
        homologs=tuple(
            Homolog(name, i, evalue, 100, 1, own_entry=i == 1) for name, (i, evalue, _) in hits.items()
        ),
        homolog_terms=tuple(tuple(terms) for *_, terms in hits.values()),
        profile_depth=len(hits),
    )
