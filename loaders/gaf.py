"""GO annotation files, GAF 2.1 and 2.2, and their join to proteins."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from loaders.errors import InputError
from loaders.files import first_line, read_lines
from loaders.ontology import Ontology
from loaders.records import GoAnnotation, ProteinRecord

UNIPROT = "UniProtKB"
_UNIPROT_NAMES = {"WB": "WormBase", "FB": "FlyBase", "UniProt": UNIPROT, "NCBIGene": "GeneID"}
_NOT = re.compile("(?<![a-z])not(?![a-z])", re.IGNORECASE)  # also in SGD's "does_NOT_enable"
_TAXON = re.compile(r"(?:\w+:)?([0-9]{1,9})\b")


class GafLine(Struct, frozen=True, gc=False):
    """One line. `accession` is the UniProt entry that it names, if it names one."""

    database: str
    id: str
    accession: str
    symbol: str
    synonyms: str
    taxon: int | None
    negated: bool
    annotation: GoAnnotation


def read_gaf(path: str | Path) -> Iterator[GafLine]:
    """Streams every annotation line, negative ones too."""
    _, lines = first_line(read_lines(path), str(path))
    for number, line in enumerate(lines, 1):
        if line.startswith("!") or line.isspace():
            continue
        cells = line.rstrip("\n").split("\t")
        if len(cells) < 15 or not cells[4].startswith("GO:"):
            cause = "not a GAF line, with 15 or more columns and a GO id in the fifth; is the file cut short?"
            raise InputError(path, cause, f"line {number}")
        database = _UNIPROT_NAMES.get(cells[0], cells[0])
        product = f"{UNIPROT}:{cells[1]}" if database == UNIPROT else "".join(cells[16:17])
        taxon = _TAXON.match(cells[12])
        yield GafLine(
            database=database,
            id=cells[1],
            accession=product.partition(f"{UNIPROT}:")[2].partition("-")[0],
            symbol=cells[2],
            synonyms=cells[10],
            taxon=int(taxon[1]) if taxon else None,
            negated=bool(cells[3] and _NOT.search(cells[3])),
            annotation=GoAnnotation(cells[4], cells[6], cells[5]),
        )


@dataclass(slots=True, eq=False)
class _Product:
    """All that the files say of one gene product."""

    line: GafLine
    annotations: list[GoAnnotation] = field(default_factory=list)
    joined: bool = False


class GoAnnotations:
    """The positive annotations of some GAF files, under current GO ids, ready to join to proteins."""

    def __init__(self, paths: Iterable[str | Path], ontology: Ontology, aspects: str = "CFP") -> None:
        self._ontology, self._aspects = ontology, aspects
        self._counts: Counter[str] = Counter()
        self._products: dict[tuple[str, str, str], _Product] = {}
        self._by_id: dict[tuple[str, str], list[_Product]] = {}
        for path in paths:
            for line in read_gaf(path):
                self._add(line)

    def _add(self, line: GafLine) -> None:
        self._counts["lines"] += 1
        key = (line.database, line.id, line.accession)
        if not (product := self._products.get(key)):
            product = self._products[key] = _Product(line)
            for identifier in {key[:2], (UNIPROT, line.accession)}:
                self._by_id.setdefault(identifier, []).append(product)
        if line.negated:
            self._counts["negated"] += 1
        elif annotation := self._current(line.annotation):
            product.annotations.append(annotation)

    def _current(self, annotation: GoAnnotation) -> GoAnnotation | None:
        if annotation.evidence == "ND":
            self._counts["no_data"] += 1
        elif not (term := self._ontology.resolve(annotation.term)):
            self._counts["unknown_term"] += 1
        elif self._ontology.aspect(term) in self._aspects:
            self._counts["remapped"] += term != annotation.term
            return replace(annotation, term=term)
        return None

    def annotate(self, record: ProteinRecord) -> ProteinRecord:
        """The record with its own and the files' annotations, and the names and ids that the files add."""
        identifiers = [(UNIPROT, each) for each in (record.accession, *record.secondary_accessions)]
        identifiers += record.cross_references
        products = dict.fromkeys(product for each in identifiers for product in self._by_id.get(each, ()))
        go = list(filter(None, map(self._current, record.go)))
        gene, names, references = record.gene, list(record.synonyms), list(record.cross_references)
        for product in products:
            product.joined, line = True, product.line
            go += product.annotations
            # GAF's synonyms include descriptions, and its symbol is the id when there is no gene name.
            names += [n for n in (line.symbol, *line.synonyms.split("|")) if n and " " not in n]
            if line.database != UNIPROT:
                references.append((line.database, line.id))
        synonyms = tuple(name for name in dict.fromkeys(names) if name not in (gene, record.accession))
        return replace(
            record,
            go=tuple(dict.fromkeys(go)),
            synonyms=synonyms,
            cross_references=tuple(dict.fromkeys(references)),
        )

    def report(self) -> dict[str, int]:
        """What became of the annotations. `unmatched` counts those of products that no protein so far was."""
        counts = {
            key: self._counts[key] for key in ("lines", "negated", "no_data", "unknown_term", "remapped")
        }
        joined = sum(len(p.annotations) for p in self._products.values() if p.joined)
        unmatched = sum(len(p.annotations) for p in self._products.values() if not p.joined)
        return {**counts, "joined": joined, "unmatched": unmatched}
