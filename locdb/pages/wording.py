"""Plain words for the codes and figures of a prediction."""

from collections.abc import Iterable

from django.utils.text import get_text_list

from loaders.residues import STATUSES
from locdb.exports.gaf import MIN_RELIABILITY_INDEX as CONFIDENT
from predictors.compartments import COMPARTMENTS

# A short name and an explanation.
BASES = {
    "own-entry": (
        "Own entry",
        "This sequence has its own entry in the reference, and the method read that entry’s GO annotation. "
        "The prediction partly repeats what curators already know.",
    ),
    "homologs": ("Homologs", "The method read the sequence, and the annotation of similar proteins."),
    "sequence": ("Sequence alone", "No annotated homolog was used, so the prediction rests on the sequence."),
}

_NEIGHBOURS = ("GO neighbours", "Training proteins with similar terms")
MODULES = {
    "embedding": ("Language model", "A classifier on ESM-2 embeddings"),
    "profile": ("Sequence profile", "The residues of the protein’s family"),
    "go": _NEIGHBOURS,
    "go-neighbours": _NEIGHBOURS,
    "go-terms": ("GO terms", "A classifier on the homologs’ terms"),
    "homologs": ("Homologs’ locations", "Weighted by their alignments"),
    "aa": ("Peptide composition", "Short runs of residues"),
    "fusion": ("Fusion", "All modules, weighed together"),
}

FEATURES = {
    "signal-peptide": "Signal peptide",
    "transit-peptide": "Transit peptide",
    "transmembrane": "Transmembrane segment",
    "hydrophobic-segment": "Hydrophobic segment",
    "er-retention": "ER retention motif",
    "peroxisomal-targeting": "Peroxisomal targeting motif",
}

EVIDENCE_CODES = {
    "EXP": "an experiment",
    "IDA": "a direct assay",
    "IPI": "a physical interaction",
    "IMP": "a mutant phenotype",
    "IGI": "a genetic interaction",
    "IEP": "an expression pattern",
    "HTP": "a high-throughput experiment",
    "HDA": "a high-throughput direct assay",
    "HMP": "a high-throughput mutant phenotype",
    "HGI": "a high-throughput genetic interaction",
    "HEP": "a high-throughput expression pattern",
    "IBA": "an ancestral gene",
    "ISS": "sequence similarity",
    "ISO": "an ortholog",
    "ISA": "a sequence alignment",
    "ISM": "a sequence model",
    "RCA": "a reviewed computation",
    "TAS": "an author’s statement, with a source",
    "NAS": "an author’s statement, with no source",
    "IC": "a curator’s inference",
    "IEA": "an automatic rule",
    "ECO:0000269": "an experiment",
    "ECO:0007005": "a high-throughput direct assay",
    "ECO:0000303": "an author’s statement",
    "ECO:0000305": "a curator’s inference",
    "ECO:0000250": "sequence similarity",
    "ECO:0000255": "a sequence model",
    "ECO:0000256": "an automatic rule",
}

REASONS = STATUSES | {
    "virus-not-covered": "viruses are not covered",
    "eukaryotes-only": "the method covers only eukaryotes",
    "not-covered": "the model does not cover this kind of cell",
}


def percent(share: float) -> str:
    """A prediction is never certain, so rounding does not reach 0% or 100%."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"


def strength(reliability_index: int, expected_accuracy: float | None = None) -> str:
    """Strong, moderate or weak, by the index. A low measured accuracy lowers the grade."""
    accuracy = 1 if expected_accuracy is None else expected_accuracy
    if reliability_index >= CONFIDENT and accuracy >= 0.8:
        return "strong"
    return "moderate" if reliability_index >= 6 and accuracy >= 0.6 else "weak"


def reason_for(status: str) -> str:
    return REASONS.get(status, status.replace("-", " "))


def listed(slugs: Iterable[str]) -> str:
    """Compartments as they stand in a sentence, in the vocabulary's order."""
    wanted = set(slugs)
    names = [c.name for c in COMPARTMENTS.values() if c.slug in wanted]
    return str(get_text_list([n if n.startswith(("Golgi", "PML")) else n.lower() for n in names], "and"))
