"""This installation's downloads from UniProt and the Gene Ontology."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from loaders.uniprot import service
from locdb.environment import LOCDB_HOME, env
from locdb.progress import progress_bar

FILES_URL = env.str("LOCDB_UNIPROT_FILES_URL", service.FILES_URL)
REST_URL = env.str("LOCDB_UNIPROT_REST_URL", service.REST_URL)
ONTOLOGY_URL = env.str("LOCDB_ONTOLOGY_URL", service.ONTOLOGY_URL)


@contextmanager
def uniprot() -> Iterator[service.UniProt]:
    """The downloader, with a progress bar for the file that it is fetching."""
    current, shown = "", 0
    advance: Callable[[int], None]

    def progress(name: str, done: int, total: int | None) -> None:
        nonlocal current, shown, advance
        if name != current:
            bar.close()
            current, shown, advance = name, 0, bar.enter_context(progress_bar(f"Downloading {name}", total))
        advance(done - shown)
        shown = done

    with ExitStack() as bar:
        yield service.UniProt(LOCDB_HOME / "sources", FILES_URL, REST_URL, ONTOLOGY_URL, progress)
