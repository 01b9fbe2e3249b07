"""What an identifier, as somebody typed or exported it, could stand for. No database is asked here."""

import re
from typing import Literal, NamedTuple

ACCESSION = "(?:[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2})"

# Patterns see upper-case text. REV_ alone is no decoy mark: REV_HV1H2 is an entry name.
_DECOY = re.compile(r"REV__|DECOY_|REV(?:ERSED?)?_(?:SP|TR)\|")
_CONTAMINANT = re.compile(r"CON__|CONTAM_|(?:SP\||TR\|)?CONT_")
_WRAPPED = re.compile(
    r"(?:SP|TR)\|([^|]+)(?:\|.*)?"
    r"|(?:GI\|[0-9]+\|)?REF\|([^|]+)\|?"
    r"|(?:UNIPROT(?:KB)?(?:/SWISS-PROT|/TREMBL)?|ENSEMBL|REFSEQ"
    r"|GENEID|NCBIGENE|SGD|FB|WB|RGD|ZFIN|POMBASE): ?(.+)"
    r"|HTTPS?://(?:[A-Z]+\.)?UNIPROT\.ORG/UNIPROT(?:KB)?/([A-Z0-9_-]+).*"
    rf"|AF-({ACCESSION})-F[0-9].*"
    rf"|({ACCESSION}(?:-[0-9]+)?)\|.*"
)
_VERSIONED = re.compile(
    rf"({ACCESSION}(?:-[0-9]+)?|ENS[A-Z]+[0-9]{{11}}|[A-Z]{{2}}_[0-9]+|AT.G[0-9]{{5}})\.[0-9]+"
)
_ISOFORM = re.compile(rf"({ACCESSION})(?:-[0-9]+|[-#:]PRO_[0-9]+)")

_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_MONTH_NAMES = {
    **{name: name for name in _MONTHS},
    **{"MARCH": "MAR", "MRZ": "MAR", "MÄR": "MAR", "MARS": "MAR", "MRT": "MAR", "SEPT": "SEP", "SET": "SEP"},
    **{"OKT": "OCT", "DEZ": "DEC", "DIC": "DEC", "DÉC": "DEC"},
}
_DAY_FIRST = re.compile(r"(?P<day>[0-9]{1,2})(?:[-/ ]|\. ?)(?P<month>[^\W\d]+)\.?(?:[-/ ][0-9]{2,4})?")
_MONTH_FIRST = re.compile(rf"(?P<month>{'|'.join(_MONTHS)})[-/ ](?P<day>[0-9]{{1,2}})")
_NUMERIC_DATE = re.compile(
    r"[12][0-9]{3}[-/]([0-9]{1,2})[-/]([0-9]{1,2})(?:[ T][0-9:]+)?|([0-9]{1,2})[/.]([0-9]{1,2})[/.][0-9]{2,4}"
)
# The symbols that a spreadsheet takes for each month, with those that replaced them in 2020.
_STEMS = {
    "MAR": ("MARCHF", "MTARC", "MARCH", "MARC"),
    "SEP": ("SEPTIN", "SEPT", "SEP"),
    "DEC": ("DELEC", "DEC"),
}


class Member(NamedTuple):
    """One protein's identifier. All keys are in upper case.

    Look for `keys` in turn, and stop at the first that matches. If none does, `canonical` is the entry that
    an isoform belongs to. A flagged member has no keys; a date has the symbols that it might have been.
    """

    text: str
    keys: tuple[str, ...] = ()
    canonical: str = ""
    flag: Literal["", "contaminant", "decoy", "date"] = ""
    suggestions: tuple[str, ...] = ()


def parse_identifier(text: str) -> tuple[Member, ...]:
    """The members of a protein group, or the one of any other identifier. Blank text has none."""
    return tuple(_member(part) for piece in text.split(";") if (part := bare(piece)))


def bare(text: str) -> str:
    """Without the spaces, quotes, brackets and invisible characters that copying leaves around it."""
    return " ".join(re.sub("[\0\u200b\u2060\ufeff]", "", text).split()).strip(" \"'`‘’“”[]{}>,")


def _member(text: str) -> Member:
    key = re.sub("[\u2010-\u2015\u2212]", "-", text.upper())
    if _DECOY.match(key):
        return Member(text, flag="decoy")
    if _CONTAMINANT.match(key):
        return Member(text, flag="contaminant")
    if dates := _dates(key):
        symbols = (f"{stem}{day}" for month, day in dates for stem in _STEMS.get(month, (month,)))
        return Member(text, flag="date", suggestions=tuple(dict.fromkeys(symbols)))
    keys = [key]  # first as it is, since a private proteome's ids can look like anything
    if wrapped := _WRAPPED.fullmatch(key):
        keys.append(wrapped[wrapped.lastindex or 0])
    if versioned := _VERSIONED.fullmatch(keys[-1]):
        keys.append(versioned[1])
    isoform = _ISOFORM.fullmatch(keys[-1])
    return Member(text, tuple(keys), isoform[1] if isoform else "")


def _dates(key: str) -> list[tuple[str, int]]:
    """Each (month, day) that the text could be. 03/09/2024 is two."""
    if named := _DAY_FIRST.fullmatch(key) or _MONTH_FIRST.fullmatch(key):
        return [(_MONTH_NAMES[named["month"]], int(named["day"]))] if named["month"] in _MONTH_NAMES else []
    if numeric := _NUMERIC_DATE.fullmatch(key):
        readings = [numeric.group(1, 2)] if numeric[1] else [numeric.group(3, 4), numeric.group(4, 3)]
        return [(_MONTHS[int(month) - 1], int(day)) for month, day in readings if 1 <= int(month) <= 12]
    return []
