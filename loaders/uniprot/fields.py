"""Which of an entry's features and cross-references we keep, alike for every format."""

import re
from collections.abc import Iterable, Iterator

from loaders.records import SequenceFeature

# By flat-file key, then by XML type.
FEATURE_KINDS = {
    "SIGNAL": "signal-peptide",
    "TRANSIT": "transit-peptide",
    "TRANSMEM": "transmembrane",
    "signal peptide": "signal-peptide",
    "transit peptide": "transit-peptide",
    "transmembrane region": "transmembrane",
}

# The databases whose ids people put in lists or GAF files, with how many of a line's ids name this protein.
DATABASES = {
    **dict.fromkeys(("Ensembl", "EnsemblBacteria", "EnsemblFungi", "EnsemblMetazoa"), 3),
    **dict.fromkeys(("EnsemblPlants", "EnsemblProtists", "Gramene", "WormBase"), 3),
    "RefSeq": 2,
    **dict.fromkeys(("GeneID", "HGNC", "MGI", "RGD", "SGD", "PomBase", "FlyBase", "ZFIN", "Xenbase"), 1),
    **dict.fromkeys(("TAIR", "Araport", "dictyBase", "CGD", "EcoGene", "VGNC", "PseudoCAP"), 1),
}
LOCUS = "locus"  # the database name that we give to ordered locus names and ORF names

_FEATURE = re.compile(
    r'\b(SIGNAL|TRANSIT|TRANSMEM) +[<?]?([0-9]{1,9})(?:\.\.| +)[>?]?([0-9]{1,9})(?:;? +/note="([^"]*)")?'
)


def parse_features(text: str) -> tuple[SequenceFeature, ...]:
    """Features from text like `SIGNAL 1..22; /note="..."`. Those with an unknown end are left out."""
    return tuple(
        SequenceFeature(FEATURE_KINDS[key], int(start), int(end), note)
        for key, start, end, note in _FEATURE.findall(text)
    )


def cross_references(database: str, ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The (database, id) pairs of one cross-reference."""
    for _, identifier in zip(range(DATABASES.get(database, 0)), ids, strict=False):
        if identifier not in ("", "-"):
            yield database, identifier


def without_brackets(name: str) -> str:
    """An organism's scientific name and strain, without the common names that follow in brackets."""
    return re.sub(r" \((?!strain|isolate|subsp|sero|biovar)[A-Z](?:[^()]|\([^()]*\))*\)", "", name)
