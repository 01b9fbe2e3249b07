"""GAF 2.2 of the confident predictions, as electronic annotations."""

from collections.abc import Iterable, Iterator
from datetime import date

from locdb.exports.delimited import inert, one_line
from locdb.exports.rows import BATCH_SIZE, Row
from predictors.compartments import COMPARTMENTS
from predictors.parallel import batched

MIN_RELIABILITY_INDEX = 8
_UNIDENTIFIED = 32644  # NCBI's taxon for an unknown organism; GAF requires one
_MAX_HOMOLOGS = 5


def write_gaf(rows: Iterable[Row], day: date) -> Iterator[bytes]:
    yield (
        f"!gaf-version: 2.2\n!generated-by: locdb\n!date-generated: {day.isoformat()}\n"
        f"!Predicted locations with a reliability index of {MIN_RELIABILITY_INDEX} or more.\n"
    ).encode()
    for batch in batched(rows, BATCH_SIZE):
        yield "".join(line for row in batch for line in _lines(row, f"{day:%Y%m%d}")).encode()


def _lines(row: Row, day: str) -> Iterator[str]:
    prediction = row["prediction"]
    calls = (*prediction.calls, *prediction.subnuclear_calls)
    confident = [call.compartment for call in calls if call.reliability_index >= MIN_RELIABILITY_INDEX]
    homologs = prediction.evidence.homologs[:_MAX_HOMOLOGS] if prediction.basis != "sequence" else ()
    for term in dict.fromkeys(COMPARTMENTS[slug].go_id for slug in confident):
        cells = (
            "locdb" if row["reviewed"] is None else "UniProtKB",
            row["accession"],
            row["gene"] or row["accession"],
            "located_in",
            term,
            f"locdb:{prediction.method}",
            "IEA",
            "|".join(
                f"UniProtKB:{each.accession}" for each in homologs if each.accession != row["accession"]
            ),
            "C",
            row["name"],
            "|".join(row["synonyms"]),
            "protein",
            f"taxon:{row['taxon'] or _UNIDENTIFIED}",
            day,
            "locdb",
            "",
            "",
        )
        yield "\t".join(inert(one_line(cell)) for cell in cells) + "\n"
