"""UniProtKB's flat file. Lines are taken by their code, so codes that we do not know do no harm."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from loaders.errors import InputError
from loaders.records import GoAnnotation, ProteinRecord
from loaders.residues import check_sequence
from loaders.uniprot.comments import TOPIC, parse_locations
from loaders.uniprot.fields import LOCUS, cross_references, parse_features, without_brackets

Entry = dict[str, list[str]]  # the text of the lines, by line code

_EVIDENCE = re.compile(r" ?\{ECO:[^{}]*\}")
_GENE_FIELD = re.compile(r"(Name|Synonyms|OrderedLocusNames|ORFNames)=([^;]*)")
_LENGTH = re.compile(r"SEQUENCE +([0-9]{1,9}) AA")


def parse_flatfile(lines: Iterable[str], source: str) -> Iterator[ProteinRecord]:
    entry: Entry = defaultdict(list)
    for line in lines:
        if line.startswith("//"):
            yield _record(entry, source)
            entry = defaultdict(list)
        elif line[0] != "R" and not line.isspace():  # literature is half of the file
            entry[line[:2]].append(line[5:].strip())
    if entry:
        raise InputError(source, "the entry does not end with //; the file is cut short", _entry_name(entry))


def _entry_name(entry: Entry) -> str:
    return "".join(entry["ID"][:1]).partition(" ")[0]


def _record(entry: Entry, source: str) -> ProteinRecord:
    accessions = " ".join(entry["AC"]).replace(";", " ").split()
    sequence, status, notes = check_sequence("".join(entry["  "]).replace(" ", ""))
    length = _LENGTH.match("".join(entry["SQ"]))
    if len(entry["ID"]) != 1 or not accessions or not length or int(length[1]) != len(sequence):
        cause = "an entry needs one ID line, an AC line, and a sequence as long as its SQ line says"
        raise InputError(source, cause, _entry_name(entry))
    name = re.search("Full=(.*?);(?: |$)", _plain(entry["DE"]))
    taxon = re.match("NCBI_TaxID=([0-9]{1,9})", "".join(entry["OX"]))
    genes, loci = _genes(_plain(entry["GN"]))
    links = [line.partition(" [")[0].removesuffix(".").split("; ") for line in entry["DR"]]
    return ProteinRecord(
        accession=accessions[0],
        sequence=sequence,
        status=status,
        notes=notes,
        entry_name=_entry_name(entry),
        name=name[1] if name else _plain(entry["DE"]).removesuffix("."),
        gene=genes[0] if genes else "",
        synonyms=tuple(genes[1:]),
        organism=without_brackets(_plain(entry["OS"]).removesuffix(".")),
        taxon=int(taxon[1]) if taxon else None,
        reviewed="Reviewed;" in entry["ID"][0] or "STANDARD;" in entry["ID"][0],
        secondary_accessions=tuple(accessions[1:]),
        cross_references=tuple(
            dict.fromkeys([*loci, *(pair for db, *ids in links for pair in cross_references(db, ids))])
        ),
        go=tuple(_go(line) for line in entry["DR"] if line.startswith("GO; GO:")),
        locations=parse_locations(" ".join(_location_comments(entry["CC"]))),
        features=parse_features(" ".join(entry["FT"])),
    )


def _unwrapped(lines: list[str]) -> str:
    """Lines break at spaces, and after the hyphen in a word such as "Single-pass"."""
    return "".join(line if line.endswith("-") else line + " " for line in lines).strip()


def _plain(lines: list[str]) -> str:
    return _EVIDENCE.sub("", _unwrapped(lines))


def _genes(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The gene's names, best first, and its locus names. As in UniProt's FASTA, a locus can be the name."""
    fields = [(key, name.strip()) for key, names in _GENE_FIELD.findall(text) for name in names.split(", ")]
    loci = [(LOCUS, name) for key, name in fields if key.endswith("Names")]
    names = [name for key, name in fields if not key.endswith("Names")] or [name for _, name in loci[:1]]
    return list(dict.fromkeys(names)), loci


def _go(line: str) -> GoAnnotation:
    """From `GO; GO:0005737; C:cytoplasm; IDA:UniProtKB.`"""
    return GoAnnotation(line[4:14], line.rpartition("; ")[2].partition(":")[0].rstrip("."))


def _location_comments(lines: list[str]) -> Iterator[str]:
    text = _unwrapped([line for line in lines if line]).partition("-----")[0]  # the licence follows
    return (comment for comment in text.split("-!- ") if comment.startswith(TOPIC))
