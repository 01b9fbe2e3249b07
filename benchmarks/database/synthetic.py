"""Synthetic proteomes, made by varying the really predicted proteins of another installation."""

import random
from pathlib import Path

import psycopg
from msgspec.structs import replace

from loaders.taxonomy import Taxon, Taxonomy
from locdb.catalogue.models import Build, ProteinDetail
from locdb.catalogue.rows import Entry
from locdb.servers.cluster import PORT, cluster_at
from predictors.prediction import Call

FIRST_TAXON = 2_000_000_000  # far above NCBI's
CLADES = (4751, 33208, 33090)  # fungi, animals and plants, so that filters by taxon have something to choose


def real_entries(home: Path) -> list[Entry]:
    cluster = cluster_at(home.resolve() / "postgres")
    cluster.use()
    with psycopg.connect(
        host=str(cluster.socket_folder()), port=PORT, user="locdb", dbname="postgres"
    ) as source:
        rows = source.execute(f"SELECT * FROM {ProteinDetail._meta.db_table} ORDER BY 1 LIMIT 50000")
        columns = [column.name for column in rows.description or ()]
        details = [ProteinDetail(**dict(zip(columns, row, strict=True))) for row in rows]
    return [(detail.record, detail.prediction) for detail in details]


def accession(proteome: int, number: int) -> str:
    """Unique, and scattered over the index as the accessions of a real proteome are."""
    return f"S{(proteome * 1_000_003 + number) * 2_654_435_761 % 16**9:09X}"


def proteome(number: int, size: int, real: list[Entry]) -> tuple[Build, list[Entry], Taxonomy]:
    """Names and GO terms recur as among orthologs, so a word's hits grow in step with the database."""
    generator = random.Random(number)
    taxon = Taxon(FIRST_TAXON + number, CLADES[number % len(CLADES)], f"Synthetic organism {number}")

    def vary(call: Call) -> Call:
        return replace(
            call, reliability_index=min(10, max(1, call.reliability_index + generator.randint(-1, 1)))
        )

    entries = []
    for position, (record, prediction) in enumerate(generator.choices(real, k=size)):
        name, cut = accession(number, position), generator.randrange(len(record.sequence) or 1)
        ortholog = generator.random() < 0.5
        varied = replace(
            record,
            accession=name,
            entry_name=f"{name}_SYNTH",
            gene=record.gene if ortholog else f"syn{number}g{position}",
            synonyms=record.synonyms if ortholog else (),
            sequence=record.sequence[cut:] + record.sequence[:cut],
            organism=taxon.name,
            taxon=taxon.id,
            secondary_accessions=(),
            cross_references=(("locus", f"L{name}"),),
        )
        calls = {
            level: tuple(map(vary, getattr(prediction, level))) for level in ("calls", "subnuclear_calls")
        }
        entries.append((varied, replace(prediction, **calls)))
    first = entries[0][1]
    build = Build(proteome=f"synthetic-{number}", taxon_id=taxon.id, organism=taxon.name, group=first.group)
    build.method, build.predictor = first.method, {"method": first.method, "fingerprint": "synthetic"}
    return build, entries, Taxonomy.bundled().extended([taxon])
