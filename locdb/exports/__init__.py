"""The flat row and the file formats, shared by `predict`, the downloads, the API and jobs."""

from locdb.exports.formats import FASTA_COLUMNS, FORMATS, export
from locdb.exports.rows import COLUMNS, PREDICT_COLUMNS, PROTEIN_COLUMNS, Row, flat_row

__all__ = [
    "COLUMNS",
    "FASTA_COLUMNS",
    "FORMATS",
    "PREDICT_COLUMNS",
    "PROTEIN_COLUMNS",
    "Row",
    "export",
    "flat_row",
]
