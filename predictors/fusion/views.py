"""The training proteins as different references would show them, so that fusion is calibrated for each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from predictors.compartments import Group
from predictors.fusion.annotations import HOMOLOGS
from predictors.observation import Observation, Regime
from predictors.reference import Reference
from predictors.search import SearchResult

THIN, BARE, NEWER = "thin", "bare", "newer"
UNKNOWN_ORGANISMS = 0.1


def training_views(
    observations: Sequence[Observation], newer: Reference | None
) -> dict[str, list[Observation]]:
    random = np.random.default_rng(0)
    views: dict[str, list[Observation]] = {r: [each.under(r) for each in observations] for r in Regime}
    views[BARE] = [bare(each) for each in observations]
    views[THIN] = [_thinned(*pair, random) for pair in zip(observations, views[BARE], strict=True)]
    if newer is not None:
        views[NEWER] = [reannotated(each, newer) for each in observations]
    return {
        name: [anonymous(each) if random.random() < UNKNOWN_ORGANISMS else each for each in view]
        for name, view in views.items()
    }


def bare(observation: Observation) -> Observation:
    """With no reference."""
    profile = SearchResult.alone(observation.sequence).profile
    return Observation(observation.sequence, observation.group, profile, embedding=observation.embedding)


def anonymous(observation: Observation) -> Observation:
    return replace(observation, group=Group.EUKARYOTE if observation.group.is_eukaryote else Group.BACTERIUM)


def reannotated(observation: Observation, reference: Reference) -> Observation:
    """With the terms that another reference has for the homologs that are read."""
    homologs = observation.homologs[:HOMOLOGS]
    terms = tuple(reference.terms_of(each.accession) or () for each in homologs)
    return replace(observation, homologs=homologs, homolog_terms=terms)


def _thinned(full: Observation, alone: Observation, random: np.random.Generator) -> Observation:
    """As a reference of a few per cent of the size would show it."""
    kept = (random.random(len(full.homologs)) < random.uniform(0.01, 0.2)).tolist()
    homologs, terms = tuple(compress(full.homologs, kept)), tuple(compress(full.homolog_terms, kept))
    profile = full.profile if len(homologs) > 2 else alone.profile
    return replace(full, profile=profile, homologs=homologs, homolog_terms=terms, profile_depth=len(homologs))
