"""Loading a build by COPY, and removing one."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Model, Sum

from loaders.errors import LocdbError
from loaders.ontology import Ontology
from loaders.taxonomy import Taxonomy
from locdb.catalogue import models
from locdb.catalogue.rows import COUNT_COLUMNS, Entry, Rows
from locdb.catalogue.words import words_of
from predictors.compartments import COMPARTMENTS

PROTEINS_PER_COPY = 2000


@transaction.atomic
def load_build(
    build: models.Build,
    entries: Iterable[Entry],
    accessions: Iterable[str],
    ontology: Ontology | None,
    taxonomy: Taxonomy | None = None,
) -> models.Build:
    """Save a new build with all its rows, or nothing. `accessions` are those of the entries, in any order."""
    ranks = {accession: rank for rank, accession in enumerate(sorted(accessions))}
    if len(ranks) > models.IDS_PER_BUILD:
        raise LocdbError(f"{build.proteome} has more than {models.IDS_PER_BUILD:,} proteins. Split it.")
    build.protein_count = len(ranks)
    build.save()
    rows, first_id = Rows(build, ontology), build.id_range[0]
    for number, (record, prediction) in enumerate(entries, 1):
        rows.add(first_id + ranks.pop(record.accession), record, prediction)
        if number % PROTEINS_PER_COPY == 0 or not ranks:
            for model, table in rows.take().items():
                _copy(model, table)
    if ranks:
        raise LocdbError(f"{build.proteome}: {len(ranks):,} proteins have no prediction, so none was loaded")
    models.BuildCount.objects.bulk_create(
        models.BuildCount(
            build=build, taxon_id=taxon, proteins=count, **dict(zip(COUNT_COLUMNS, key, strict=True))
        )
        for (taxon, *key), count in rows.counts.items()
    )
    _add_taxa(rows.organisms, taxonomy or Taxonomy.bundled())
    _add_vocabulary(rows, ontology)
    return build


def _copy(model: type[Model], rows: Iterable[Sequence[Any]]) -> None:
    columns = ", ".join(f'"{field.column}"' for field in model._meta.concrete_fields)
    statement = f"COPY {model._meta.db_table} ({columns}) FROM STDIN"
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def _add_taxa(organisms: dict[int, str], taxonomy: Taxonomy) -> None:
    taxa: dict[int, models.Taxon] = {}
    for taxon, organism in organisms.items():
        # A strain that the taxonomy lacks goes under its species.
        lineage = list(taxonomy.lineage(taxon) or (*taxonomy.lineage(taxonomy.find(organism)), taxon))
        for depth, each in enumerate(lineage):
            name = taxonomy.name(each) or organism or f"Taxon {each}"
            parent = lineage[depth - 1] if depth else None
            taxa[each] = models.Taxon(id=each, name=name, parent_id=parent, lineage=lineage[: depth + 1])
    # Only a taxon that the taxonomy knows may replace what an earlier build said of it.
    models.Taxon.objects.bulk_create(
        [t for t in taxa.values() if t.pk not in taxonomy], ignore_conflicts=True
    )
    models.Taxon.objects.bulk_create(
        [t for t in taxa.values() if t.pk in taxonomy],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["name", "parent_id", "lineage"],
    )


def _add_vocabulary(rows: Rows, ontology: Ontology | None) -> None:
    names = {int(term[3:]): name for term in rows.go_terms if ontology and (name := ontology.name(term))}
    for known in models.GoTerm.objects.values_list("id", "name"):
        if names.get(known[0]) == known[1]:
            del names[known[0]]
    terms = [models.GoTerm(id=number, name=name, words=words_of(name)) for number, name in names.items()]
    models.GoTerm.objects.bulk_create(
        terms, update_conflicts=True, unique_fields=["id"], update_fields=["name", "words"]
    )
    words = rows.vocabulary.union(*(term.words for term in terms))
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO catalogue_word SELECT string_to_table(NULLIF(%s, ''), ' ') ON CONFLICT DO NOTHING",
            [" ".join(filter(str.isalpha, words))],
        )


def settle() -> None:
    """Ready newly loaded rows for queries. No step here takes longer in a larger database."""
    tables = (
        models.Protein,
        models.Placement,
        models.Identifier,
        models.BuildCount,
        models.Taxon,
        models.Word,
    )
    # VACUUM marks the new pages as visible, which index-only scans need. A transaction cannot run it.
    verb = "ANALYZE" if connection.in_atomic_block else "VACUUM (ANALYZE, INDEX_CLEANUP OFF, TRUNCATE OFF)"
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT gin_clean_pending_list('protein_words'), gin_clean_pending_list('protein_go_terms')"
        )
        cursor.execute(f"{verb} {', '.join(model._meta.db_table for model in tables)}")


def verify_rows(build: models.Build) -> None:
    rows = models.Protein.objects.filter(pk__range=build.id_range).count()
    details = models.ProteinDetail.objects.filter(protein__id__range=build.id_range).count()
    counted = build.counts.filter(compartment="").aggregate(all=Sum("proteins"))["all"]
    if not build.protein_count == rows == details == counted:
        raise LocdbError(f"{build.proteome}: the database does not hold its {build.protein_count:,} proteins")


@transaction.atomic
def delete_build(build: models.Build) -> None:
    in_build = {"protein__id__range": build.id_range}
    models.Placement.objects.filter(compartment__in=list(COMPARTMENTS), **in_build).delete()
    models.Identifier.objects.filter(**in_build).delete()
    models.ProteinDetail.objects.filter(**in_build).delete()
    models.Protein.objects.filter(pk__range=build.id_range).delete()
    build.delete()
