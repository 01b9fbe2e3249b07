"""The index, and a protein's document in it. One index holds every build, and each document names its own."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.conf import settings
from elasticsearch import Elasticsearch, TransportError, dsl

from locdb.catalogue.models import Build, Identifier
from locdb.catalogue.words import weighted_texts, words_of
from locdb.search.fields import TEXTS
from locdb.search.holdings import select
from locdb.search.ordering import NUMBER_COLUMNS, TEXT_COLUMNS
from locdb.search.placings import Placing
from locdb.search.sql import IDENTIFIERS, PROTEINS, sort_key
from predictors.compartments import COMPARTMENTS

INDEX = "locdb-proteins-1"  # the number is the format's version
PROTEINS_PER_QUERY = 20_000

_PLAIN = (
    "id",
    "taxon_id",
    "basis",
    "multiple",
    "reviewed",
    "in_training_set",
    "curated",
    "experimental",
    "go_terms",
)
_SORTED = (*TEXT_COLUMNS, *NUMBER_COLUMNS)
_TEXT_OF_WEIGHT = dict(zip("ABCD", TEXTS, strict=True))


def _labels() -> dsl.Keyword:
    return dsl.Keyword(doc_values=False)


class ProteinDocument(dsl.Document):
    id = dsl.Long()
    build = dsl.Keyword()
    taxon_id = dsl.Keyword()
    # Cut into words before they come here, by the function that cuts them for PostgreSQL.
    words = dsl.Object(properties={text: dsl.Text(analyzer="whitespace", norms=False) for text in TEXTS})
    identifiers = dsl.Object(properties={kind: _labels() for kind in Identifier.Kind.values})
    go_terms = _labels()

    predicted = _labels()
    calls = _labels()  # nucleus:9
    curated = _labels()
    experimental = _labels()
    placings = dsl.Keyword(index=False)  # for facets
    basis = _labels()
    multiple = dsl.Boolean(doc_values=False)
    reviewed = dsl.Boolean(doc_values=False)
    in_training_set = dsl.Boolean(doc_values=False)

    accession = dsl.Keyword(index=False)
    gene = dsl.Keyword(index=False)
    organism = dsl.Keyword(index=False)
    name = dsl.Keyword()
    location = dsl.Keyword()
    length = dsl.Integer()
    reliability_index = dsl.Byte()

    class Meta:
        dynamic = dsl.MetaField("strict")
        source = dsl.MetaField(enabled=False)  # hits are ids, and the rows come from PostgreSQL

    class Index:
        name = INDEX
        settings = {"auto_expand_replicas": "0-1", "refresh_interval": "30s"}


def client() -> Elasticsearch:
    return _client(settings.ELASTICSEARCH_URL)


@cache
def _client(urls: str) -> Elasticsearch:
    nodes = [url.strip() for url in urls.split(",")]
    try:
        return Elasticsearch(nodes, max_retries=len(nodes) - 1)
    except ValueError:
        raise TransportError(
            "ELASTICSEARCH_URL must have a scheme, a host and a port: http://HOST:9200"
        ) from None


def build_key(build: Build) -> str:
    """Ids start again in a new database, which may well be given an old index."""
    return f"{build.pk}-{round(build.created.timestamp() * 1e6):x}"


@cache
def placing_of(label: str) -> Placing:
    compartment, index, *flags = label.split(":")
    return Placing(compartment, int(index), *(flag == "1" for flag in flags))


def _placings(row: dict[str, Any], calls: dict[str, int]) -> list[str]:
    curated, experimental = row["curated"], row["experimental"]
    placings = [("", row["reliability_index"] or 0, bool(curated), bool(experimental))]
    placings += [
        (slug, calls.get(slug, 0), slug in curated, slug in experimental) for slug in {*calls, *curated}
    ]
    return [
        f"{slug}:{index}:{known:d}:{proven:d}:{row['multiple']:d}" for slug, index, known, proven in placings
    ]


def documents(build: Build) -> Iterator[dict[str, Any]]:
    columns = ", ".join([*_PLAIN, *map(sort_key, _SORTED)])
    texts = "accession, entry_name, gene, synonyms, name, organism"
    names, key = (*_PLAIN, *_SORTED), build_key(build)
    for first in range(build.id_range[0], build.id_range[0] + build.protein_count, PROTEINS_PER_QUERY):
        ids = [first, min(first + PROTEINS_PER_QUERY - 1, build.id_range[1])]
        identifiers: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        known = select(
            f"SELECT protein_id, kind, key FROM {IDENTIFIERS} WHERE protein_id BETWEEN %s AND %s", ids
        )
        for protein, kind, identifier in known:
            identifiers[protein][kind].append(identifier)
        rows = select(
            f"SELECT {columns}, reliabilities, {texts} FROM {PROTEINS} WHERE id BETWEEN %s AND %s", ids
        )
        for row in rows:
            calls = {slug: index for slug, index in zip(COMPARTMENTS, row[len(names)], strict=False) if index}
            words = defaultdict(list)
            for text, weight in weighted_texts(*row[len(names) + 1 :]):
                words[_TEXT_OF_WEIGHT[weight]].append(" ".join(words_of(text)))
            plain = dict(zip(names, row, strict=False))
            yield dict(
                plain,
                placings=_placings(plain, calls),
                build=key,
                words=words,
                identifiers=identifiers[row[0]],
                predicted=list(calls),
                calls=[f"{slug}:{index}" for slug, index in calls.items()],
            )
