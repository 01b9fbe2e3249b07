"""FASTA and bare sequences, from a file or a form. Every record gives one result, in order."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from loaders.errors import InputError
from loaders.files import first_line
from loaders.records import ProteinRecord
from loaders.residues import check_sequence

_UNIPROT = re.compile(r"(sp|tr)\|([^|]+)\|([^|]*)")
_UNIPROT_FIELD = re.compile(r"(?:^| )(OS|OX|GN|PE|SV|LOC|RI)=")  # the last two are in our own FASTA
_ENSEMBL_FIELD = re.compile(r" (gene|transcript|gene_symbol):(\S+)")
_NCBI_ORGANISM = re.compile(r"\[(?:organism=)?([A-Z][^][=]+)\]$")
# Position numbers stand apart from the residues; digits after letters belong to identifiers.
_BARE_LINE = re.compile(r"(?!.*[A-Za-z][0-9])[A-Za-z0-9\s*.-]+")
_RESIDUE_RUN = re.compile("[A-Za-z]{20}|( [A-Za-z]{10}){3}")  # longer than the words of a title


def parse_fasta(lines: Iterable[str] | str, source: str = "input") -> Iterator[ProteinRecord]:
    """Records from text or its lines. A sequence that cannot be predicted gets a status, not an error."""
    _, lines = first_line(re.split("\r\n?|\n", lines) if isinstance(lines, str) else lines, source)
    header: str | None = None
    body: list[str] = []
    count = 0
    for line in lines:
        line = line.lstrip("\ufeff").strip()
        if not line or line.startswith((";", "#", "```")):
            continue
        # Files joined by `cat` can have a header at the end of a sequence line.
        residues, mark, next_header = line.partition(">")
        if residues:
            body.append(residues)
        if mark:
            if header is not None:
                yield _record(header, body, count)
            elif any(map(_RESIDUE_RUN.search, body)):
                raise InputError(source, "there is a sequence above the first header; give it a '>' line")
            header, body, count = next_header.strip(), [], count + 1
    if header is None:
        _check_bare(body, source)
    yield _record(header or "", body, max(count, 1))


def _check_bare(body: list[str], source: str) -> None:
    """Refuses text with no header unless it is one sequence, since any letters could pass for residues."""
    letters = [re.sub("[^A-Z]", "", line.upper()) for line in body]
    joined = "".join(letters)
    is_prose = sum(map(joined.count, "BJOUZ")) > max(3, 0.05 * len(joined)) and joined.strip("ACGUN")
    if not body or is_prose or not all(map(_BARE_LINE.fullmatch, body)):
        raise InputError(source, "this is not FASTA or a protein sequence: no line starts with '>'")
    is_wrapped = all(len(above) >= len(below) for above, below in pairwise(letters))
    if all(line.startswith("M") for line in letters) and (len(letters) > 2 or not is_wrapped):
        raise InputError(source, "these look like several sequences; put a '>name' line above each")


def _record(header: str, body: list[str], number: int) -> ProteinRecord:
    sequence, status, notes = check_sequence("".join(body))
    fields = _header_fields(header) if header else {"accession": f"sequence_{number}"}
    return ProteinRecord(sequence=sequence, status=status, notes=notes, **fields)


def _header_fields(header: str) -> dict[str, Any]:
    """What UniProt, Ensembl and NCBI headers say of a protein. Others give an id and a name."""
    identifier, *words = header.split()
    description = " ".join(words)
    name, *pairs = _UNIPROT_FIELD.split(description)
    tags = {key: value.strip() for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
    taxon = re.match(r"[0-9]{1,9}\b", tags.get("OX", ""))
    fields: dict[str, Any] = {
        "accession": identifier,
        "name": name,
        "gene": tags.get("GN", ""),
        "organism": tags.get("OS", ""),
        "taxon": int(taxon[0]) if taxon else None,
    }
    if uniprot := _UNIPROT.fullmatch(identifier):
        fields.update(accession=uniprot[2], entry_name=uniprot[3], reviewed=uniprot[1] == "sp")
    elif description.startswith("pep") and (ensembl := dict(_ENSEMBL_FIELD.findall(description))):
        fields.update(
            name=description.partition(" description:")[2].partition(" [Source:")[0],
            gene=ensembl.pop("gene_symbol", ""),
            cross_references=tuple(("Ensembl", each) for each in ensembl.values()),
        )
    elif not tags and (organism := _NCBI_ORGANISM.search(description)):
        fields.update(name=description[: organism.start()].strip(), organism=organism[1])
    return fields
