"""One protein and its prediction as a flat row."""

from collections.abc import Mapping
from typing import Any

from loaders.records import ProteinRecord
from predictors.compartments import COMPARTMENTS
from predictors.prediction import Prediction

Row = Mapping[str, Any]
DIGITS = 4
BATCH_SIZE = 500  # the rows in one piece of a file
PROBABILITY_COLUMNS = {f"p_{slug}": slug for slug in COMPARTMENTS}

_PROTEIN: dict[str, type] = {
    "accession": str,
    "entry_name": str,
    "gene": str,
    "name": str,
    "organism": str,
    "taxon": int,
    "length": int,
    "reviewed": bool,
}
_CALLS: dict[str, type] = {
    "status": str,
    "location": str,
    "locations": list,
    "reliability_index": int,
    "expected_accuracy": float,
    "basis": str,
    "subnuclear_location": str,
    "subnuclear_locations": list,
    "subnuclear_reliability_index": int,
    "notes": list,
}
# What only a database knows. `flat_row` takes these as keywords.
_CATALOGUE: dict[str, type] = {"proteome": str, "curated_locations": list, "experimental_locations": list}

PREDICT_COLUMNS = ("id", *_CALLS, *PROBABILITY_COLUMNS)
PROTEIN_COLUMNS = (*_PROTEIN, *_CALLS, "in_training_set", *_CATALOGUE, *PROBABILITY_COLUMNS)

# Every column with its type. Lists hold text. A number or a flag that is not known is None.
COLUMNS: dict[str, type] = {
    "id": str,
    **_PROTEIN,
    **_CALLS,
    "in_training_set": bool,
    **_CATALOGUE,
    **dict.fromkeys(PROBABILITY_COLUMNS, float),
    "group": str,
    "synonyms": list,
    "sequence": str,
}


def flat_row(record: ProteinRecord, prediction: Prediction, **extra: Any) -> dict[str, Any]:
    """A value for each of `COLUMNS`, and the whole `prediction` for the formats that give evidence."""
    best = prediction.calls[0] if prediction.calls else None
    subnuclear = prediction.subnuclear_calls[0] if prediction.subnuclear_calls else None
    return {
        "id": record.accession,
        "accession": record.accession,
        "entry_name": record.entry_name,
        "gene": record.gene,
        "name": record.name,
        "organism": record.organism,
        "taxon": record.taxon,
        "length": len(record.sequence),
        "reviewed": record.reviewed,
        "status": prediction.status,
        "location": best.compartment if best else "",
        "locations": [call.compartment for call in prediction.calls],
        "reliability_index": best.reliability_index if best else None,
        "expected_accuracy": rounded(best.expected_accuracy if best else None),
        "basis": prediction.basis,
        "subnuclear_location": subnuclear.compartment if subnuclear else "",
        "subnuclear_locations": [call.compartment for call in prediction.subnuclear_calls],
        "subnuclear_reliability_index": subnuclear.reliability_index if subnuclear else None,
        "notes": list(dict.fromkeys((*record.notes, *prediction.notes))),
        "in_training_set": prediction.in_training_set,
        "proteome": "",
        "curated_locations": [],
        "experimental_locations": [],
        **{name: rounded(prediction.probabilities.get(slug)) for name, slug in PROBABILITY_COLUMNS.items()},
        "group": prediction.group,
        "synonyms": list(record.synonyms),
        "sequence": record.sequence,
        "prediction": prediction,
        **extra,
    }


def rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), DIGITS)
