"""The homolog reference: annotated sequences, their MMseqs2 index and the ontology, in one folder."""

import hashlib
import json
import mmap
import os
import shutil
import tempfile
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from scipy.sparse import csr_array

from loaders.errors import InputError, LocdbError
from loaders.ontology import Ontology
from loaders.records import ProteinRecord
from predictors import mmseqs
from predictors.cache import fingerprint
from predictors.sequences import digest
from predictors.store import read_card

FORMAT_VERSION = 1
_CARD, _TABLES, _ONTOLOGY, _SEQUENCES = "reference.json", "tables.npz", "ontology.msgpack", "sequences"


class Reference:
    """Entries are numbered in input order, which is also their key in the MMseqs2 database."""

    def __init__(self, path: str | Path) -> None:
        # Resolved, so that a process never mixes this reference with one that replaces it.
        self.path = Path(path).resolve()
        self.info: dict[str, Any] = read_card(self.path, _CARD, FORMAT_VERSION)
        for name, expected in self.info.pop("files").items():
            if not (self.path / name).exists() or _signature(self.path / name) != expected:
                raise InputError(self.path / name, "is damaged; run `locdb reference` again")
        self.fingerprint: str = self.info["fingerprint"]
        self.sequences_fingerprint: str = self.info["sequences_fingerprint"]
        self.index = self.path / f"{_SEQUENCES}.idx"
        self._tables = dict(np.load(self.path / _TABLES))
        self._terms: list[str] = self._tables["terms"].astype(str).tolist()
        with (self.path / _SEQUENCES).open("rb") as file:
            self._sequences = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.path,)

    def __len__(self) -> int:
        return len(self._tables["accessions"])

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology.load(self.path / _ONTOLOGY)

    def accession(self, entry: int) -> str:
        return self._tables["accessions"][entry].decode()

    def sequence(self, entry: int) -> bytes:
        start = self._tables["sequence_starts"][entry]
        return self._sequences[start : self._sequences.find(b"\n", start)]

    def terms(self, entry: int) -> tuple[str, ...]:
        start, end = self._tables["term_starts"][entry : entry + 2].tolist()
        return tuple(map(self._terms.__getitem__, self._tables["term_numbers"][start:end].tolist()))

    def entry_of(self, accession: str) -> int | None:
        return next(iter(self._find("accessions", accession.encode())), None)

    def terms_of(self, accession: str) -> tuple[str, ...] | None:
        """An entry's own GO terms, or None if the reference does not hold it."""
        return None if (entry := self.entry_of(accession)) is None else self.terms(entry)

    def identical_to(self, sequence: str) -> list[int]:
        return [e for e in self._find("digests", digest(sequence)) if self.sequence(e) == sequence.encode()]

    def term_table(self, accessions: NDArray[np.bytes_]) -> tuple[NDArray[np.bool_], csr_array, list[str]]:
        """Which accessions are here, and for all at once, a matrix of accessions x terms with its columns."""
        tables = self._tables
        order = tables["accessions_order"]
        entries = order[tables["accessions"].searchsorted(accessions, sorter=order).clip(max=len(self) - 1)]
        marks = np.ones(len(tables["term_numbers"]), dtype=bool)
        matrix = csr_array(
            (marks, tables["term_numbers"], tables["term_starts"]), (len(self), len(self._terms))
        )
        return tables["accessions"][entries] == accessions, matrix[entries], self._terms

    def term_counts(self) -> dict[str, int]:
        """How many entries are annotated directly with each term."""
        return dict(zip(self._terms, np.bincount(self._tables["term_numbers"]).tolist(), strict=True))

    def _find(self, column: str, value: Any) -> list[int]:
        values, order = self._tables[column], self._tables[f"{column}_order"]
        start, end = (values.searchsorted(value, side, order) for side in ("left", "right"))
        return order[start:end].tolist()

    @classmethod
    def build(
        cls,
        records: Iterable[ProteinRecord],
        ontology: Ontology,
        path: str | Path,
        sources: Mapping[str, Any] | None = None,
    ) -> Self:
        """Builds beside `path`, then makes `path` a link to the result. Until then the old one stays."""
        link = Path(path).absolute()
        if link.exists() and not link.is_symlink() and any(link.iterdir()):
            raise InputError(link, "is a folder with other files in it, and will not be replaced")
        versions = link.with_name(f"{link.name}.versions")
        versions.mkdir(parents=True, exist_ok=True)
        with FileLock(link.with_name(f"{link.name}.lock")):
            try:
                folder = Path(tempfile.mkdtemp(dir=versions, prefix="v"))
                folder.chmod(versions.stat().st_mode)
                _write(records, ontology, folder, dict(sources or {}))
                (folder / "link").symlink_to(folder.relative_to(link.parent))
                if link.is_dir() and not link.is_symlink():
                    link.rmdir()
                os.replace(folder / "link", link)  # noqa: PTH105
            finally:
                for other in set(versions.resolve().iterdir()) - {link.resolve()}:
                    shutil.rmtree(other)
            return cls(link)


def _signature(file: Path) -> list[int]:
    """The size, and for our own files a checksum. The index is too large to read at every start."""
    return [file.stat().st_size, 0 if file.name.startswith(_SEQUENCES) else zlib.crc32(file.read_bytes())]


def _write(
    records: Iterable[ProteinRecord], ontology: Ontology, folder: Path, sources: dict[str, Any]
) -> None:
    accessions: list[bytes] = []
    digests, term_starts, term_numbers = array("q"), array("q", [0]), array("i")
    numbers: dict[str, int] = {}
    unknown: Counter[str] = Counter()

    def sequences() -> Iterator[str]:
        for record in records:
            if not record.sequence.isalpha() or not record.sequence.isascii():
                continue
            resolved = {each.term: ontology.resolve(each.term) for each in record.go}
            unknown.update(term for term, current in resolved.items() if current is None)
            terms = sorted(set(filter(None, resolved.values())))
            term_numbers.extend(numbers.setdefault(term, len(numbers)) for term in terms)
            term_starts.append(len(term_numbers))
            accessions.append(record.accession.encode())
            digests.append(digest(record.sequence))
            yield record.sequence
        if not numbers:
            raise LocdbError(
                "No protein of the reference has both a sequence and a GO term of the ontology. Give a "
                "UniProt flat file, XML, or TSV with the columns Sequence and Gene Ontology IDs."
            )

    database = folder / _SEQUENCES
    mmseqs.create_database(sequences(), database)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        mmseqs.run("createindex", database, scratch, "--split", 1)
    ontology.save(folder / _ONTOLOGY)
    tables: dict[str, Any] = {
        "accessions": np.array(accessions),
        "digests": np.array(digests),
        "sequence_starts": np.loadtxt(f"{database}.index", dtype=np.int64, usecols=1, ndmin=1),
        "terms": np.array([term.encode() for term in numbers]),
        "term_starts": np.array(term_starts),
        "term_numbers": np.array(term_numbers),
    }
    tables |= {f"{name}_order": tables[name].argsort(kind="stable") for name in ("accessions", "digests")}
    np.savez(folder / _TABLES, **tables)
    hashes = {name: hashlib.sha256(table.tobytes()).hexdigest() for name, table in tables.items()}
    files = {file.name: _signature(file) for file in sorted(folder.iterdir())}
    card = {
        "format_version": FORMAT_VERSION,
        "fingerprint": fingerprint(hashes, files[_ONTOLOGY]),
        "sequences_fingerprint": fingerprint(hashes["digests"]),
        "proteins": len(accessions),
        "annotations": len(term_numbers),
        "unresolved_annotations": unknown.total(),
        "ontology": ontology.version,
        "sources": sources,
        "files": files,
    }
    (folder / _CARD).write_text(json.dumps(card, indent=1) + "\n")
