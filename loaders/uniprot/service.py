"""What locdb downloads from UniProt and the Gene Ontology."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, fromstring

import httpx
import msgspec

from loaders.downloads import Download, Progress, Published, fetch
from loaders.errors import InputError
from loaders.http import BadReply, DownloadError, get
from loaders.ontology import Ontology
from loaders.taxonomy import ROOT, Taxon
from loaders.uniprot.paging import RELEASE_HEADER, fetch_pages

FILES_URL = "https://ftp.uniprot.org/pub/databases/uniprot"
REST_URL = "https://rest.uniprot.org"
ONTOLOGY_URL = "https://current.geneontology.org/ontology/go-basic.obo"
PROTEOME_ID = re.compile("UP[0-9]{9}")

_DIVISIONS = {2: "Bacteria", 2157: "Archaea", 2759: "Eukaryota", 10239: "Viruses"}
_TOPS = {*_DIVISIONS, 131567}  # with "cellular organisms"


class Proteome(NamedTuple):
    """A flat file, so with locations, GO terms and secondary accessions. The lineage ends at `taxon`."""

    download: Download
    taxon: int
    lineage: list[Taxon]


class _Organism(msgspec.Struct, rename="camel"):
    taxon_id: int
    scientific_name: str = ""


class _ProteomeEntry(msgspec.Struct, rename="camel"):
    taxonomy: _Organism
    taxon_lineage: list[_Organism] = []


@dataclass(frozen=True)
class UniProt:
    """Downloads into `folder`. What has not changed since the last run is not fetched again."""

    folder: Path
    files_url: str = FILES_URL
    rest_url: str = REST_URL
    ontology_url: str = ONTOLOGY_URL
    progress: Progress | None = None
    first_wait: float = 1.0  # seconds before the first retry

    def swissprot(self) -> Download:
        """Swiss-Prot as a flat file, which holds its GO terms."""
        if download := self._published_file("complete", "uniprot_sprot.dat.gz"):
            return download
        raise DownloadError(self.files_url, "no current_release with Swiss-Prot is published here")

    def ontology(self) -> Download:
        """GO publishes no checksum, so the file is checked by reading it."""
        path = self.folder / "go-basic.obo"
        return fetch(self.ontology_url, path, _ontology_release, self.progress, self.first_wait)

    def proteome(self, proteome_id: str) -> Proteome:
        """A reference proteome's canonical set, with one protein a gene, or all entries of any other."""
        if not PROTEOME_ID.fullmatch(proteome_id := proteome_id.upper()):
            raise InputError(proteome_id, "a proteome id is UP and nine digits, such as UP000005640")
        rest = self.rest_url.rstrip("/")
        try:
            entry, release = get(
                f"{rest}/proteomes/{proteome_id}?format=json", _read_entry, dict, self.first_wait
            )
        except DownloadError as error:
            if error.status in (400, 404):
                raise InputError(proteome_id, "UniProt has no such proteome") from error
            raise
        lineage, taxon = _lineage(entry), entry.taxonomy.taxon_id
        name = f"{proteome_id}_{taxon}.dat.gz"
        division = next((_DIVISIONS[each.id] for each in lineage if each.id in _DIVISIONS), None)
        download = (
            self._published_file(f"reference_proteomes/{division}/{proteome_id}", name) if division else None
        )
        if download is None:
            url = f"{rest}/uniprotkb/search?query=proteome:{proteome_id}&format=txt&size=500"
            download = fetch_pages(url, self.folder / name, release, self.progress, self.first_wait)
        return Proteome(download, taxon, lineage)

    def _published_file(self, directory: str, name: str) -> Download | None:
        """A file of the release, checked against its folder's RELEASE.metalink, or None if there is none."""
        base = f"{self.files_url.rstrip('/')}/current_release/knowledgebase/{directory}"
        try:
            published = get(f"{base}/RELEASE.metalink", _read_metalink, dict, self.first_wait).get(name)
        except DownloadError as error:
            if error.status == 404:
                return None
            raise
        return published and fetch(
            f"{base}/{name}", self.folder / name, published, self.progress, self.first_wait
        )


def _ontology_release(path: Path) -> str:
    return Ontology.from_obo(path).version


def _read_metalink(reply: httpx.Response) -> dict[str, Published]:
    try:
        metalink = fromstring(reply.read())
        if not (release := metalink.findtext("{*}version")):
            raise ValueError("it names no release")
        return {
            file.get("name", ""): Published(
                release,
                int(file.findtext("{*}size", "")),
                file.findtext(".//{*}hash[@type='md5']", "").lower(),
            )
            for file in metalink.iterfind(".//{*}file")
        }
    except (ParseError, ValueError) as error:
        raise BadReply(f"this is not UniProt's list of checksums: {error}") from error


def _read_entry(reply: httpx.Response) -> tuple[_ProteomeEntry, str]:
    try:
        return msgspec.json.decode(reply.read(), type=_ProteomeEntry), reply.headers.get(RELEASE_HEADER, "")
    except (ValueError, msgspec.DecodeError) as error:
        raise BadReply(f"this is not a proteome's description: {error}") from error


def _lineage(entry: _ProteomeEntry) -> list[Taxon]:
    above = [each for each in entry.taxon_lineage if each.taxon_id not in (ROOT, entry.taxonomy.taxon_id)]
    if above and above[0].taxon_id not in _TOPS:  # UniProt's services give lineages in either order
        above.reverse()
    parents = [ROOT, *(each.taxon_id for each in above)]
    organisms = [*above, entry.taxonomy]
    return [
        Taxon(o.taxon_id, parent, o.scientific_name) for o, parent in zip(organisms, parents, strict=True)
    ]
