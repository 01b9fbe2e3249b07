"""Growing the database, and timing the addition of one more proteome."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import Any

from django.conf import settings
from django.db import connection, connections, transaction

from benchmarks.database import synthetic
from loaders.ontology import Ontology
from locdb.catalogue.loading import load_build, settle
from locdb.catalogue.models import (
    IDS_PER_BUILD,
    Build,
    Identifier,
    Placement,
    Protein,
    ProteinDetail,
    Release,
)
from locdb.catalogue.rows import Entry, Rows
from locdb.releases import publishing
from locdb.search import documents
from locdb.search.indexing import index_build
from predictors.parallel import available_cores


@dataclass
class Source:
    real: list[Entry]
    ontology: Ontology
    proteome_size: int


_source: Source  # inherited by the forked loaders


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def proteomes() -> list[Build]:
    return list(Build.objects.filter(proteome__startswith="synthetic"))


def grow(source: Source, count: int) -> None:
    """Up to `count` proteomes, through the product's own loader on every core."""
    global _source
    _source, numbers = source, range(len(proteomes()), count)
    with_downloads = count * source.proteome_size <= settings.COMBINED_DOWNLOAD_LIMIT
    # The product has one writer. These several must neither race to create the index, nor share connections.
    documents.ProteinDocument.init(using=documents.client())
    connections.close_all()
    with ProcessPoolExecutor(available_cores(), get_context("fork"), documents._client.cache_clear) as pool:
        for build in pool.map(_fill, numbers):
            if with_downloads:
                publishing.finish_build(build)
            else:  # nothing that is timed reads them, and they would take as long again
                build.folder.mkdir(parents=True)
                (build.folder / "none").touch()
                build.files = [{"name": "none", "format": "tsv", "size": 0, "sha256": ""}]
                build.save()
    settle()


def _fill(number: int) -> Build:
    build = _load(_source, *synthetic.proteome(number, _source.proteome_size, _source.real))
    index_build(build)
    return build


def _load(source: Source, build: Build, entries: list[Entry], taxonomy: Any) -> Build:
    return load_build(build, entries, [record.accession for record, _ in entries], source.ontology, taxonomy)


def add_proteome(source: Source) -> dict[str, float]:
    """Seconds for each step of `locdb build` after the predicting, and for the baseline of the first."""
    build, entries, taxonomy = synthetic.proteome(len(proteomes()), source.proteome_size, source.real)
    steps = {
        "load": seconds(lambda: (_load(source, build, entries, taxonomy), _flush_indexes())),
        "index": seconds(lambda: index_build(build)),
        "downloads": seconds(lambda: publishing.finish_build(build)),
        "analyse": seconds(settle),
        "publish": seconds(lambda: publish(proteomes())),
    }
    rows = Rows(build, source.ontology)
    steps["rows"] = seconds(lambda: [rows.add(0, *entry) for entry in entries])
    steps["bulk_create"] = _bulk_create(build)
    return steps


def publish(builds: list[Build]) -> Release:
    release = publishing.create_release(publishing.next_name("synthetic"), builds)
    publishing.publish(release)
    return release


def _bulk_create(build: Build) -> float:
    """The build's rows, ready in memory, go into the same tables again, under a build of no release."""
    spare = Build.objects.create(proteome="baseline")
    shift, tables = (spare.pk - build.pk) * IDS_PER_BUILD, {}
    for model in (Protein, ProteinDetail, Placement, Identifier):
        key = "id" if model is Protein else "protein_id"
        rows = model._default_manager.filter(
            **{"id__range" if model is Protein else "protein__id__range": build.id_range}
        )
        columns = [field.attname for field in model._meta.concrete_fields]
        tables[model] = [row | {key: row[key] + shift} for row in rows.values(*columns)]
    for row in tables[Protein]:
        row.update(build_id=spare.pk, accession=row["accession"] + "B")  # the stock view needs them unique

    @transaction.atomic
    def create() -> None:
        for model, rows in tables.items():
            model._default_manager.bulk_create((model(**row) for row in rows), batch_size=1000)
        _flush_indexes()

    return seconds(create)


def _flush_indexes() -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT gin_clean_pending_list('protein_words'), gin_clean_pending_list('protein_go_terms')"
        )
