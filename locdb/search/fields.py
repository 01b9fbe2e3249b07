"""The fields of a query, and how a value becomes a condition. A bad value raises ValueError."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from loaders.identifiers import parse_identifier
from locdb.catalogue.models import Identifier
from locdb.catalogue.words import words_of
from locdb.search.conditions import (
    NOTHING,
    Condition,
    Equals,
    HasTerm,
    InProteome,
    InTaxon,
    KnownAs,
    Length,
    Phrase,
    all_of,
    any_of,
)
from locdb.search.errors import unknown
from locdb.search.locations import CHANNELS, Evidence, InCompartment, Reliability
from predictors.compartments import COMPARTMENTS

Kind = Identifier.Kind
TEXTS = ("symbols", "synonyms", "name", "organism")  # the weights A to D of Protein.words
LARGEST = 2**31 - 1
TRUTHS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}
_SLUGS = {
    "-".join(words_of(alias)): slug
    for slug, each in COMPARTMENTS.items()
    for alias in (each.name, each.sl_id, each.go_id, slug)
}


def choice(kind: str, choices: Iterable[str], value: str) -> str:
    if value.lower() not in choices:
        raise ValueError(unknown(kind, value, choices))
    return value.lower()


def number(value: str, lowest: int = 0, highest: int = LARGEST) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", value) or not lowest <= int(value) <= highest:
        raise ValueError(f"“{value[:60]}” is not a whole number from {lowest} to {highest}.")
    return int(value)


def truth(value: str) -> bool:
    return TRUTHS[choice("truth value", TRUTHS, value)]


def compartment(value: str) -> str:
    """The slug for a slug, a name, a GO id or a UniProt location id."""
    if slug := _SLUGS.get("-".join(words_of(value))):
        return slug
    raise ValueError(unknown("compartment", value, COMPARTMENTS))


def known_as(kinds: Iterable[str], value: str) -> Condition:
    return KnownAs(tuple(map(str, kinds)), re.sub(r"\*+", "*", value.strip().upper()))


def phrases(texts: tuple[str, ...], value: str) -> list[Phrase]:
    """A final * makes the last word a prefix, which is then sought apart from the words before it."""
    if re.search(r"[*?]", value.rstrip("*")):
        raise ValueError("In words, * may stand only at the end. Fields such as gene: take * and ? anywhere.")
    words = tuple(words_of(value))
    found = (
        [Phrase(texts, words[:-1]), Phrase(texts, words[-1:], True)]
        if "*" in value
        else [Phrase(texts, words)]
    )
    return [phrase for phrase in found if phrase.words]


def in_texts(texts: tuple[str, ...], value: str) -> Condition:
    return all_of(phrases(texts, value) or [NOTHING])


def go(value: str) -> Condition:
    if match := re.fullmatch(r"(?i)(?:GO[:_])?([0-9]{1,7})", value):
        return HasTerm(int(match[1]))
    return all_of([HasTerm(phrase) for phrase in phrases((), value)] or [NOTHING])


def _forms(value: str) -> list[str]:
    """P04637.2 and sp|P04637|P53_HUMAN also stand for P04637."""
    return [value, *(key for member in parse_identifier(value) for key in member.keys[1:])]


def anywhere(value: str) -> Condition:
    """What text without a field means."""
    identifier = any_of(known_as(Kind, form) for form in _forms(value))
    if re.search(r"[*?]", value.rstrip("*")):
        return identifier
    in_words = [any_of([phrase, HasTerm(phrase)]) for phrase in phrases(TEXTS, value)]
    return any_of([identifier, all_of(in_words or [NOTHING])])


class Field(NamedTuple):
    description: str
    example: str
    read: Callable[[str], Condition] | None = None
    read_range: Callable[[int, int], Condition] | None = None
    limits: tuple[int, int] = (0, LARGEST)


def _flag(column: str, description: str) -> Field:
    return Field(description, f"{column}:true", lambda value: Equals(column, truth(value)))


FIELDS = {
    "accession": Field(
        "Accession, primary or secondary",
        "accession:P04637",
        partial(known_as, [Kind.ACCESSION, Kind.SECONDARY]),
    ),
    "entry_name": Field("UniProt entry name", "entry_name:*_YEAST", partial(known_as, [Kind.ENTRY_NAME])),
    "gene": Field("Gene symbol or synonym", "gene:RPL*", partial(known_as, [Kind.GENE, Kind.SYNONYM])),
    "xref": Field("Id in another database", "xref:S000001855", partial(known_as, [Kind.CROSS_REFERENCE])),
    "name": Field("Words of the protein name", 'name:"RNA polymerase"', partial(in_texts, ("name",))),
    "organism": Field("Words of the organism name", "organism:sapiens", partial(in_texts, ("organism",))),
    "go": Field("GO term, by id or by words of its name", "go:0006281", go),
    "taxon": Field("NCBI taxon id, with its descendants", "taxon:4751", lambda value: InTaxon(number(value))),
    "proteome": Field("Proteome id", "proteome:UP000002311", InProteome),
    "compartment": Field(
        "Compartment, with those inside it", "compartment:nucleolus", lambda v: InCompartment(compartment(v))
    ),
    "location": Field("The first call", "location:nucleus", lambda v: Equals("location", compartment(v))),
    "ri": Field("Reliability index, 1 to 10", "ri:[8 TO *]", read_range=Reliability, limits=(1, 10)),
    "evidence": Field(
        "predicted, curated, experimental or any",
        "evidence:experimental",
        lambda value: Evidence(choice("evidence", CHANNELS, value)),
    ),
    "length": Field("Number of residues", "length:[* TO 100]", read_range=Length),
    "basis": Field(
        "own-entry, homologs or sequence",
        "basis:sequence",
        lambda value: Equals("basis", choice("basis", ("own-entry", "homologs", "sequence"), value)),
    ),
    "multiple": _flag("multiple", "Predicted in several compartments"),
    "reviewed": _flag("reviewed", "In Swiss-Prot"),
    "in_training_set": _flag("in_training_set", "The model was trained on it"),
}

# UniProt's names for the same fields, and the names of our own columns.
ALIASES = {
    "id": "entry_name",
    "uniprotkb": "accession",
    "gene_exact": "gene",
    "protein_name": "name",
    "organism_name": "organism",
    "organism_id": "taxon",
    "taxonomy_id": "taxon",
    "reliability_index": "ri",
}
