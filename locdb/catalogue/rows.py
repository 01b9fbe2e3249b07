"""From predicted proteins to the rows that COPY takes.

Arrays are written as literals here: psycopg adapts them in Python, which would take most of a load's time.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from django.db.models import Model

from loaders.ontology import Ontology
from loaders.records import ProteinRecord
from locdb.catalogue.curated import curated_locations
from locdb.catalogue.models import Build, Identifier, Placement, Protein, ProteinDetail
from locdb.catalogue.words import tsvector, weighted_texts
from locdb.exports.rows import rounded
from predictors.compartments import COMPARTMENTS, Group, with_parents
from predictors.prediction import Prediction
from predictors.sequences import digest

Entry = tuple[ProteinRecord, Prediction]
LONGEST_IDENTIFIER = 200  # PostgreSQL's indexes refuse very long keys
COUNT_COLUMNS = ("compartment", "reliability_index", "curated", "experimental", "multiple")

_encode = msgspec.json.Encoder().encode
_GROUPS = {group.value: group for group in Group}
_ACCESSION, _SECONDARY, _ENTRY_NAME, _GENE, _SYNONYM, _CROSS_REFERENCE = Identifier.Kind.values


class Rows:
    """One build's rows, in the order of each model's fields, and what the shared tables must gain."""

    def __init__(self, build: Build, ontology: Ontology | None) -> None:
        self.build, self.ontology = build, ontology
        self.tables: dict[type[Model], list[tuple[Any, ...]]] = {}
        self.counts: Counter[tuple[Any, ...]] = Counter()  # by taxon and COUNT_COLUMNS
        self.organisms: dict[int, str] = {}
        self.go_terms: set[str] = set()
        self.vocabulary: set[str] = set()
        self.take()

    def take(self) -> dict[type[Model], list[tuple[Any, ...]]]:
        """The rows added since the last call."""
        tables, self.tables = self.tables, {Protein: [], ProteinDetail: [], Placement: [], Identifier: []}
        return tables

    def add(self, pk: int, record: ProteinRecord, prediction: Prediction) -> None:
        statements = curated_locations(record, self.ontology, _GROUPS.get(prediction.group))
        curated = with_parents({each.compartment for each in statements})
        experimental = with_parents({each.compartment for each in statements if each.experimental})
        calls, subnuclear = prediction.calls, prediction.subnuclear_calls
        reliabilities = _reliabilities(prediction)
        multiple = sum(not COMPARTMENTS[slug].parent for slug in reliabilities) > 1
        texts = (
            record.accession,
            record.entry_name,
            record.gene,
            record.synonyms,
            record.name,
            record.organism,
        )
        self.tables[Protein].append(
            (
                pk,
                self.build.pk,
                record.taxon,
                self.build.proteome,
                record.accession,
                record.entry_name,
                record.name,
                record.gene,
                _texts(record.synonyms),
                record.organism,
                record.reviewed,
                len(record.sequence),
                digest(record.sequence),
                prediction.status,
                prediction.group,
                calls[0].compartment if calls else "",
                _texts([call.compartment for call in calls]),
                calls[0].reliability_index if calls else None,
                rounded(calls[0].expected_accuracy) if calls else None,
                prediction.basis,
                prediction.in_training_set,
                subnuclear[0].compartment if subnuclear else "",
                _texts([call.compartment for call in subnuclear]),
                subnuclear[0].reliability_index if subnuclear else None,
                _texts(list(dict.fromkeys(record.notes + prediction.notes))),
                _numbers(map(rounded, map(prediction.probabilities.get, COMPARTMENTS))),
                _numbers([reliabilities.get(slug, 0) for slug in COMPARTMENTS]),
                _slugs(frozenset(reliabilities)),
                _slugs(frozenset(curated)),
                _slugs(frozenset(experimental)),
                multiple,
                _numbers(sorted(int(term[3:]) for term in self._own_terms(record, prediction))),
                tsvector(weighted_texts(*texts), self.vocabulary),
            )
        )
        documents = msgspec.structs.replace(record, sequence=""), prediction, statements
        self.tables[ProteinDetail].append(
            (pk, record.sequence, *[_encode(each).decode() for each in documents])
        )
        self.tables[Identifier] += [(key, pk, kind) for key, kind in _identifiers(record)]
        for slug in curated.union(reliabilities):
            channels = reliabilities.get(slug, 0), slug in curated, slug in experimental
            self.tables[Placement].append((slug, pk, *channels))
            self.counts[record.taxon, slug, *channels, multiple] += 1
        first = calls[0].reliability_index if calls else 0
        self.counts[record.taxon, "", first, bool(curated), bool(experimental), multiple] += 1
        if record.taxon is not None:
            self.organisms[record.taxon] = record.organism

    def _own_terms(self, record: ProteinRecord, prediction: Prediction) -> set[str]:
        terms = {annotation.term for annotation in record.go}
        if own := {homolog.accession for homolog in prediction.evidence.homologs if homolog.own_entry}:
            terms.update(each.term for each in prediction.evidence.terms if not own.isdisjoint(each.homologs))
        self.go_terms |= terms
        return terms


def _reliabilities(prediction: Prediction) -> dict[str, int]:
    """Each predicted compartment's index. A parent with no call of its own takes its surest child's."""
    calls, group = (*prediction.subnuclear_calls, *prediction.calls), _GROUPS.get(prediction.group)
    inherited: dict[str, int] = {}
    for call in calls:
        if parent := COMPARTMENTS[call.compartment].parent:
            inherited[parent] = max(call.reliability_index, inherited.get(parent, 0))
        elif call.compartment == "lysosome-vacuole" and group and group.lytic_compartment:
            inherited[group.lytic_compartment] = call.reliability_index
    return inherited | {call.compartment: call.reliability_index for call in calls}


def _identifiers(record: ProteinRecord) -> set[tuple[str, str]]:
    names = [(record.accession, _ACCESSION), (record.entry_name, _ENTRY_NAME), (record.gene, _GENE)]
    names += [(accession, _SECONDARY) for accession in record.secondary_accessions]
    names += [(synonym, _SYNONYM) for synonym in record.synonyms]
    for database, identifier in record.cross_references:
        names.append((identifier, _CROSS_REFERENCE))
        stem, _, version = identifier.rpartition(".")
        # Elsewhere the number is a part of the name: the loci F44B9.6 and F44B9.7 are two genes.
        if version.isdigit() and database.startswith(("Ensembl", "RefSeq", "EMBL", "CCDS")):
            names.append((stem, _CROSS_REFERENCE))
    return {(name.upper(), kind) for name, kind in names if 0 < len(name) <= LONGEST_IDENTIFIER}


def _numbers(numbers: Iterable[float | None]) -> str:
    """PostgreSQL reads JSON's numbers and its null."""
    return f"{{{_encode(list(numbers))[1:-1].decode()}}}"


def _texts(texts: Sequence[str]) -> str:
    quoted = ['"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"' for text in texts]
    return f"{{{','.join(quoted)}}}"


@lru_cache(maxsize=10_000)
def _slugs(slugs: frozenset[str]) -> str:
    return _texts([slug for slug in COMPARTMENTS if slug in slugs])
