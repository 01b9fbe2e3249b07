"""Search by sequence among the proteins of a release.

Nothing is stored for it. For one query, MMseqs2's exhaustive ungapped scan of a proteome is far quicker than
building its k-mer table, and a stored table would take over 0.5 GB for each set of proteomes.
"""

import tempfile
import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.json import encode

from loaders.errors import LocdbError
from loaders.records import ProteinRecord
from loaders.residues import STATUSES
from locdb.api.errors import Problem, Refusal
from locdb.api.rows import flat_rows
from locdb.catalogue.models import Build, ProteinDetail, Release
from locdb.exports import export
from locdb.exports.rows import rounded
from locdb.lists.annotation import DEFAULT_FIELDS
from locdb.lists.scope import builds_within
from locdb.search import backends
from locdb.search.holdings import builds, select
from locdb.search.query import Search
from locdb.search.sql import PROTEINS, where
from predictors import mmseqs
from predictors.alignments import Alignment, identities, stack

MAX_QUERIES = 20
MAX_PROTEINS = 500_000
MAX_WORK = 10**9  # the queries' residues times the proteins
# The scan's scores stop at 255, so the best of a large family can stand anywhere among these.
CANDIDATES = 20_000
PROTEINS_PER_QUERY = 10_000

FIGURES = ("identity", "evalue", "bitscore", "coverage", "query_start", "query_end")
Hit = dict[str, Any]
FORMATS = ("json", "tsv", "csv")

# Each search takes all the cores, and the site has a process for each.
_turn = threading.Lock()
PATIENCE = 30  # seconds


class Unable(Refusal, LocdbError):
    """No fault of the query: 503 on the site, and a plain message from the command."""


class Cutoffs(Struct, kw_only=True):
    size: Annotated[int, Meta(ge=1, le=1000, description="Hits for each sequence.")] = 50
    max_evalue: Annotated[float, Meta(ge=1e-300, le=10)] = 1e-3


class Found(NamedTuple):
    """A query with its hits, best first. A record that is no protein sequence has none."""

    record: ProteinRecord
    proteins: list[int]
    hits: list[Hit]


def find_similar(
    release: Release,
    records: Iterable[ProteinRecord],
    scope: Search,
    cutoffs: Cutoffs,
    fields: tuple[str, ...] = DEFAULT_FIELDS,
) -> list[Found]:
    given = list(islice(records, MAX_QUERIES + 1))
    queries = list(dict.fromkeys(each.sequence for each in given if each.status == "ok"))
    if len(given) > MAX_QUERIES:
        raise LocdbError(f"There are more than {MAX_QUERIES} sequences. Search for them in parts.")
    if not queries:
        raise LocdbError(
            f"Nothing can be searched for: {_cause(given[0]) if given else 'there is no sequence'}."
        )
    chosen = [builds(release)[pk] for pk in builds_within(release, scope)]
    proteins, residues = backends.total(release, scope.condition), sum(map(len, queries))
    if proteins > (most := min(MAX_PROTEINS, MAX_WORK // residues)):
        raise LocdbError(
            f"A query of {residues:,} residues can be compared with {most:,} proteins, and this would be "
            f"{proteins:,}. Choose a proteome or a taxon."
        )
    if not _turn.acquire(timeout=PATIENCE):
        raise Unable(Problem(503, "busy", "Too many searches are running. Try again in a minute."), 60)
    ids: list[int] = []
    try:
        aligned = dict(
            zip(queries, _align(queries, _sequences(release, chosen, scope, ids), cutoffs), strict=True)
        )
    except mmseqs.MmseqsError as error:
        raise Unable(Problem(503, "unavailable", str(error))) from error
    finally:
        _turn.release()
    return [
        _found(each, aligned[each.sequence] if each.status == "ok" else [], ids, fields) for each in given
    ]


def write_hits(
    format: str, release: Release, found: list[Found], fields: tuple[str, ...] = DEFAULT_FIELDS
) -> bytes:
    if format == "json":
        results = [{"query": r.accession, "status": r.status, "hits": hits} for r, _, hits in found]
        return encode({"release": release.name, "results": results})
    rows = [{"query": record.accession} | hit for record, _, hits in found for hit in hits]
    return b"".join(export(format, rows, ("query", *fields[:1], *FIGURES, *fields[1:])))


def _found(record: ProteinRecord, best: list[Alignment], ids: list[int], fields: tuple[str, ...]) -> Found:
    proteins = [ids[each.target] for each in best]
    if not proteins:
        return Found(record, [], [])
    rows = flat_rows(proteins, (*fields, "sequence"))
    shares = identities(stack(record.sequence, best, [row["sequence"].encode() for row in rows]))
    hits = []
    for each, identity, row in zip(best, shares, rows, strict=True):
        start, end = each.query_start + 1, each.query_end + 1
        coverage = (end - start + 1) / len(record.sequence)
        figures = rounded(identity), each.evalue, each.bitscore, rounded(coverage), start, end
        hits.append({name: row[name] for name in fields} | dict(zip(FIGURES, figures, strict=True)))
    return Found(record, proteins, hits)


def _cause(record: ProteinRecord) -> str:
    return STATUSES.get(record.status, record.status)


def _sequences(release: Release, chosen: list[Build], scope: Search, ids: list[int]) -> Iterator[str]:
    """Streams the sequences, and notes their proteins in `ids`."""
    rows, test = ProteinDetail._meta.db_table, "sequence <> ''"
    if scope.taxon:  # a proteome can hold several organisms
        rows, test = (
            f"{rows} JOIN {PROTEINS} ON id = protein_id",
            f"{test} AND {where(release, scope.condition)}",
        )
    for build in chosen:
        first = build.id_range[0]
        for start in range(first, first + build.protein_count, PROTEINS_PER_QUERY):
            last = min(start + PROTEINS_PER_QUERY, first + build.protein_count) - 1
            among = f"protein_id BETWEEN {start} AND {last}"
            for pk, sequence in select(
                f"SELECT protein_id, sequence FROM {rows} WHERE {among} AND {test} ORDER BY 1"
            ):
                ids.append(pk)
                yield sequence


def _align(queries: list[str], targets: Iterable[str], cutoffs: Cutoffs) -> list[list[Alignment]]:
    with tempfile.TemporaryDirectory(prefix="locdb-similar-") as folder:
        query, target, candidates, aligned = (
            Path(folder, name) for name in ("q", "t", "candidates", "aligned")
        )
        mmseqs.create_database(queries, query)
        mmseqs.create_database(targets, target)
        # A homolog's best ungapped piece can have a far worse E-value than its whole alignment.
        mmseqs.run("ungappedprefilter", query, target, candidates, "-e", 1e6, "--max-seqs", CANDIDATES)
        mmseqs.run(
            "align", query, target, candidates, aligned, "-a", "-e", cutoffs.max_evalue, "--max-rejected", 200
        )
        return [each[: cutoffs.size] for each in mmseqs.read_alignments(aligned)]
