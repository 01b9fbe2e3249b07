"""Keeping the index in step with the builds. With no ELASTICSEARCH_URL there is nothing to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
from django.conf import settings

from loaders.errors import LocdbError
from locdb.catalogue.models import Build, Release
from predictors.parallel import batched, map_ahead

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

ACTIONS_PER_REQUEST = 2000
TIMEOUT = 120  # seconds


def index_build(build: Build) -> None:
    """Documents have fixed ids, so running this again finishes an interrupted run."""
    if not settings.ELASTICSEARCH_URL:
        return
    from locdb.search.documents import INDEX, ProteinDocument, build_key, documents

    with _server() as server:
        if not server.indices.exists(index=INDEX):
            ProteinDocument.init(using=server)
        if _count(server, [build]) != build.protein_count:
            key = build_key(build)
            _bulk(server, ([{"index": {"_id": f"{key}-{each['id']}"}}, each] for each in documents(build)))
        if (count := _count(server, [build])) != build.protein_count:
            raise LocdbError(
                f"{build.proteome}: the index holds {count:,} of {build.protein_count:,} proteins"
            )


def drop_build(build: Build) -> None:
    if not settings.ELASTICSEARCH_URL:
        return
    from locdb.search.documents import build_key

    with _server() as server:
        if _count(server, [build]):
            key, first = build_key(build), build.id_range[0]
            ids = range(first, first + build.protein_count)
            _bulk(server, ([{"delete": {"_id": f"{key}-{pk}"}}] for pk in ids))


def delete_index() -> None:
    from locdb.search.documents import INDEX

    with _server() as server:
        server.indices.delete(index=INDEX, ignore_unavailable=True)


def status(release: Release | None) -> str:
    """The server's version, if it is up and holds the whole release."""
    with _server(timeout=5) as server:
        nodes = server.nodes.info(filter_path="nodes.*.version")["nodes"]  # a minimal server has no GET /
        version = f"Elasticsearch {min(node['version'] for node in nodes.values())}"
        if release and (count := _count(server, release.builds.all())) != release.protein_count:
            raise LocdbError(
                f"{version} holds {count:,} of {release.protein_count:,} proteins. Run `locdb reindex`."
            )
    return version


@contextmanager
def _server(timeout: float = TIMEOUT) -> Iterator["Elasticsearch"]:
    from elasticsearch import ApiError, TransportError

    from locdb.search.documents import client

    if not settings.ELASTICSEARCH_URL:
        raise LocdbError("ELASTICSEARCH_URL is not set, so there is no index")
    try:
        yield client().options(request_timeout=timeout)
    except (ApiError, TransportError) as error:
        raise LocdbError(
            f"the search server at ELASTICSEARCH_URL failed: {error}\n"
            "Run the command again once it is up, or without ELASTICSEARCH_URL and then `locdb reindex`."
        ) from error


def _count(server: "Elasticsearch", builds: Iterable[Build]) -> int:
    from locdb.search.documents import INDEX, build_key

    query = {"terms": {"build": [build_key(build) for build in builds]}}
    return server.count(index=INDEX, query=query, ignore_unavailable=True)["count"]


def _bulk(server: "Elasticsearch", actions: Iterable[list[dict[str, Any]]]) -> None:
    """The next request is made ready while the server works on the last."""
    from locdb.search.documents import INDEX

    def send(body: Any) -> Any:
        return server.bulk(index=INDEX, operations=body, filter_path="items.*.error").body

    encode = msgspec.json.Encoder().encode_lines
    bodies = (b"".join(map(encode, batch)) for batch in batched(actions, ACTIONS_PER_REQUEST))
    for answer in map_ahead(send, bodies, 2):
        if answer:
            raise LocdbError(f"the search server refused a document: {answer['items'][0]}")
    server.indices.refresh(index=INDEX)
