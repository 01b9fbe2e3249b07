"""The proteomes on `build`'s command line, as files. Those named by id are downloaded."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from loaders.errors import InputError
from loaders.uniprot.service import PROTEOME_ID
from locdb.predicting import open_reference
from locdb.referencing import update_reference
from locdb.releases.manifest import OPEN_LICENCE, describe_source
from locdb.releases.proteomes import Proteome
from locdb.uniprot import uniprot

logger = logging.getLogger(__name__)


def gather(names: Sequence[str], taxon: int | None) -> list[Proteome]:
    ids = [name for name in names if PROTEOME_ID.fullmatch(name.upper()) and not Path(name).is_file()]
    proteomes = {
        name: Proteome(Path(name), describe_source(Path(name), "proteome"), given_taxon=taxon)
        for name in names
        if name not in ids
    }
    for name in ids:
        with uniprot() as service:
            download, _, lineage = service.proteome(name)
        source = describe_source(Path(download.path), "proteome", download.release, OPEN_LICENCE)
        proteomes[name] = Proteome(
            Path(download.path), source | {"url": download.url}, name.upper(), taxon, lineage
        )
    if ids:
        _refresh_reference()
    return list(proteomes.values())


def _refresh_reference() -> None:
    """A downloaded reference follows UniProt's releases. A file that the user gave for it is kept."""
    with suppress(InputError):  # a damaged one is built again
        reference = open_reference()
        if reference is not None and not all("url" in each for each in reference.info["sources"].values()):
            logger.info(
                "Keeping the reference made from your files; `locdb reference` would download UniProt's"
            )
            return
    update_reference(None, None)
