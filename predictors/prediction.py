"""A prediction and its evidence. These records are stored as JSON, so their field names are a format.

They hold no cycles, and come by the million, so the garbage collector is told to pass them by.
"""

from msgspec import Struct

from loaders.records import SequenceFeature


class Homolog(Struct, frozen=True, gc=False):
    """A reference protein that aligns with the query. Identity is over paired residues, from 0 to 1."""

    accession: str
    identity: float
    evalue: float
    bitscore: float
    coverage: float  # the aligned share of the query
    own_entry: bool = False  # the sequences are identical


class TermSource(Struct, frozen=True, gc=False):
    """A GO term taken from homologs."""

    term: str
    name: str
    aspect: str  # C, F or P
    homologs: tuple[str, ...]


class SharedTerm(Struct, frozen=True, gc=False):
    term: str
    name: str
    weight: float


class Neighbour(Struct, frozen=True, gc=False):
    """The training protein whose GO terms are most like the query's."""

    accession: str
    locations: tuple[str, ...]
    similarity: float
    shared_terms: tuple[SharedTerm, ...]


class ModuleVerdict(Struct, frozen=True, gc=False):
    """One module's scores, by compartment, at the "subcellular" or the "subnuclear" level."""

    module: str
    level: str
    scores: dict[str, float]


class Evidence(Struct, frozen=True, gc=False, kw_only=True):
    homologs: tuple[Homolog, ...] = ()
    terms: tuple[TermSource, ...] = ()
    neighbour: Neighbour | None = None
    subnuclear_neighbour: Neighbour | None = None
    modules: tuple[ModuleVerdict, ...] = ()
    decided_by: str = ""
    subnuclear_decided_by: str = ""
    membrane_probability: float | None = None
    signals: tuple[SequenceFeature, ...] = ()  # hydrophobic-segment, er-retention, peroxisomal-targeting


class Call(Struct, frozen=True, gc=False):
    """A predicted location. `expected_accuracy` is the held-out accuracy at this index, if measured."""

    compartment: str
    probability: float
    reliability_index: int
    expected_accuracy: float | None = None


class Prediction(Struct, frozen=True, gc=False, kw_only=True):
    """Where one sequence is in one kind of cell. It holds no id: equal sequences get equal predictions.

    `status` is "ok", or why there are no calls. Calls come best first. `basis` is "own-entry", "homologs"
    or "sequence". `probabilities` holds only the compartments that the method scores.
    """

    status: str = "ok"
    method: str = ""
    group: str = ""
    calls: tuple[Call, ...] = ()
    subnuclear_calls: tuple[Call, ...] = ()
    probabilities: dict[str, float] = {}
    basis: str = ""
    in_training_set: bool = False
    notes: tuple[str, ...] = ()
    evidence: Evidence = Evidence()
