"""A level's outputs as predictions, with their evidence."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from predictors.compartments import Group
from predictors.esm.window import C_TERMINAL, N_TERMINAL, part_read
from predictors.evidence import basis_of, term_sources
from predictors.fusion.annotations import HOMOLOGS
from predictors.fusion.calls import SEQUENCE, make_calls, situation
from predictors.fusion.level import Batch, Level
from predictors.fusion.network import Floats
from predictors.fusion.signals import find_signals
from predictors.observation import Observation
from predictors.prediction import Evidence, ModuleVerdict, Prediction
from predictors.reference import Reference
from predictors.sequences import digest

FUSION = "fusion"
ENDS_NOTE = f"the language model read the first {N_TERMINAL} and last {C_TERMINAL} residues"


def levelled(
    level: Level, batch: Batch, method: str, subnuclear: bool, scales: Floats | None = None
) -> list[Prediction]:
    """One level's part of each prediction. `scales` are the probabilities of the level's parent."""
    probabilities, outputs = level.predict(batch, method)
    verdicts = {module: scores.round(3).tolist() for module, scores in outputs.verdicts.items()}
    trained = np.isin(
        [digest(each.sequence) for each in batch.observations], level.arrays["training.digests"]
    )
    name, made = "subnuclear" if subnuclear else "subcellular", []
    for row, observation in enumerate(batch.observations):
        scale = 1.0 if scales is None else float(scales[row])
        chances = _by_class(level, observation.group, probabilities[row].tolist())
        calls = make_calls(chances, level.card, situation(observation, method), scale)
        modules = tuple(
            ModuleVerdict(module, name, _by_class(level, observation.group, scores[row]))
            for module, scores in verdicts.items()
            if any(scores[row])
        )
        neighbour = None
        if votes := outputs.votes:
            terms = set().union(*observation.homolog_terms[:HOMOLOGS])
            neighbour = level.neighbours.describe(votes.nearest[row], votes.similarity[row], terms)
        made.append(
            Prediction(
                calls=() if subnuclear else calls,
                subnuclear_calls=calls if subnuclear else (),
                probabilities={slug: round(chance * scale, 4) for slug, chance in chances.items()},
                in_training_set=bool(trained[row]),
                evidence=Evidence(
                    modules=modules, subnuclear_neighbour=neighbour, subnuclear_decided_by=FUSION
                )
                if subnuclear
                else Evidence(modules=modules, neighbour=neighbour, decided_by=FUSION),
            )
        )
    return made


def joined(whole: Prediction, inside: Prediction) -> Prediction:
    """Parts of the nucleus always have a probability, and are called only when the nucleus is."""
    whole = replace(
        whole,
        probabilities=whole.probabilities | inside.probabilities,
        in_training_set=whole.in_training_set or inside.in_training_set,
    )
    if all(call.compartment != "nucleus" for call in whole.calls):
        return whole
    evidence = replace(
        whole.evidence,
        modules=whole.evidence.modules + inside.evidence.modules,
        subnuclear_neighbour=inside.evidence.subnuclear_neighbour,
        subnuclear_decided_by=FUSION,
    )
    return replace(whole, subnuclear_calls=inside.subnuclear_calls, evidence=evidence)


def described(
    made: Prediction, observation: Observation, method: str, reference: Reference | None
) -> Prediction:
    """Adds what does not depend on the level."""
    made = replace(made, method=method, group=observation.group.value)
    if made.status != "ok":
        return made
    sequence = observation.sequence
    evidence = replace(made.evidence, signals=find_signals(sequence, observation.group.is_eukaryote))
    if method != SEQUENCE and reference is not None:
        terms = term_sources(observation, reference.ontology, HOMOLOGS, np.inf)
        evidence = replace(evidence, homologs=observation.homologs[:HOMOLOGS], terms=terms)
    probabilities = dict(made.probabilities)
    if "lysosome-vacuole" in probabilities and (lytic := observation.group.lytic_compartment):
        probabilities[lytic] = probabilities["lysosome-vacuole"]
    notes = () if part_read(sequence) == sequence else (ENDS_NOTE,)
    return replace(
        made, probabilities=probabilities, basis=basis_of(evidence.homologs), notes=notes, evidence=evidence
    )


def _by_class(level: Level, group: Group, values: Sequence[float]) -> dict[str, float]:
    possible = group.compartments
    return {slug: value for slug, value in zip(level.classes, values, strict=True) if slug in possible}
