"""DeepLoc 2's CSV, for the pipelines that read it."""

from collections.abc import Iterable, Iterator

from locdb.exports.delimited import write_delimited
from locdb.exports.rows import Row
from predictors.compartments import COMPARTMENTS, with_children

CLASSES = {
    "cytoplasm": "Cytoplasm",
    "nucleus": "Nucleus",
    "extracellular": "Extracellular",
    "cell-membrane": "Cell membrane",
    "mitochondrion": "Mitochondrion",
    "plastid": "Plastid",
    "endoplasmic-reticulum": "Endoplasmic reticulum",
    "lysosome-vacuole": "Lysosome/Vacuole",
    "golgi-apparatus": "Golgi apparatus",
    "peroxisome": "Peroxisome",
}
# DeepLoc's other signals are not ones that we look for.
_SIGNALS = {"peroxisomal-targeting": "Peroxisomal targeting signal"}
_LABELS = {slug: CLASSES.get(c.parent or slug, c.name) for slug, c in COMPARTMENTS.items()}
_SOURCES = {label: [f"p_{each}" for each in with_children(slug)] for slug, label in CLASSES.items()}


def write_deeploc(rows: Iterable[Row]) -> Iterator[bytes]:
    return write_delimited(
        map(_deeploc_row, rows), ("Protein_ID", "Localizations", "Signals", *_SOURCES), ","
    )


def _deeploc_row(row: Row) -> Row:
    """A class gets the highest probability among its compartments, or 0 if the method scores none of them."""
    signals = [_SIGNALS[s.kind] for s in row["prediction"].evidence.signals if s.kind in _SIGNALS]
    return {
        "Protein_ID": row["accession"],
        "Localizations": list(dict.fromkeys(_LABELS[slug] for slug in row["locations"])),
        "Signals": list(dict.fromkeys(signals)),
        **{
            label: max(row[name] or 0.0 for name in names) if row["status"] == "ok" else None
            for label, names in _SOURCES.items()
        },
    }
