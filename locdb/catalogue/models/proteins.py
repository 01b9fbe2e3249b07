"""The rows of a build. They have no foreign key constraints, which COPY would check row by row."""

from functools import cached_property

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex, GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models

from loaders.records import ProteinRecord
from locdb.catalogue.models.releases import Build
from locdb.catalogue.models.vocabularies import Taxon
from predictors.prediction import Prediction


class CuratedLocation(msgspec.Struct, frozen=True, kw_only=True):
    """One curated statement that a protein is in a compartment."""

    compartment: str  # the most specific slug
    source: str  # "GO" or "UniProt"
    term: str  # the GO id, or UniProt's wording
    name: str = ""  # of the GO term
    evidence: tuple[str, ...] = ()  # GO or ECO codes
    experimental: bool = False
    references: tuple[str, ...] = ()
    topology: str = ""
    isoform: str = ""


class Protein(models.Model):
    """What lists show, filter and sort by. An accession is unique in a build, but not in a release."""

    id = models.BigIntegerField(primary_key=True)  # see IDS_PER_BUILD
    build = models.ForeignKey(Build, models.DO_NOTHING, db_constraint=False, db_index=False)
    taxon = models.ForeignKey(Taxon, models.DO_NOTHING, null=True, db_constraint=False, db_index=False)
    proteome = models.TextField()
    accession = models.TextField(db_collation="C")
    entry_name = models.TextField()
    name = models.TextField()
    gene = models.TextField()
    synonyms = ArrayField(models.TextField())
    organism = models.TextField()
    reviewed = models.BooleanField(null=True)
    length = models.IntegerField()
    sequence_digest = models.BigIntegerField()

    # The prediction, under the names of the downloads.
    status = models.TextField()
    group = models.TextField()
    location = models.TextField()
    locations = ArrayField(models.TextField())
    reliability_index = models.SmallIntegerField(null=True)
    expected_accuracy = models.FloatField(null=True)
    basis = models.TextField()
    in_training_set = models.BooleanField()
    subnuclear_location = models.TextField()
    subnuclear_locations = ArrayField(models.TextField())
    subnuclear_reliability_index = models.SmallIntegerField(null=True)
    notes = ArrayField(models.TextField())
    probabilities = ArrayField(models.FloatField(null=True))  # in the order of COMPARTMENTS

    # For filters. A parent counts wherever one of its children does.
    reliabilities = ArrayField(models.SmallIntegerField())  # in that order too; 0: not predicted
    predicted = ArrayField(models.TextField())
    curated = ArrayField(models.TextField())
    experimental = ArrayField(models.TextField())
    multiple = models.BooleanField()  # predicted in several compartments, children aside
    go_terms = ArrayField(models.IntegerField())  # its own annotation and its own reference entry's
    words = SearchVectorField()  # see weighted_texts

    class Meta:
        indexes = [
            models.Index(fields=["accession", "id"], name="protein_accession"),
            models.Index(fields=["build", "id"], name="protein_build"),
            models.Index(fields=["taxon", "id"], name="protein_taxon"),
            models.Index(fields=["sequence_digest"], name="protein_sequence"),
            GinIndex(fields=["words"], name="protein_words"),
            GinIndex(fields=["go_terms"], name="protein_go_terms"),
        ]


class ProteinDetail(models.Model):
    """The bulky part, out of the way of lists. JSON is stored as text, which loads and sends unparsed."""

    protein = models.OneToOneField(
        Protein, models.DO_NOTHING, primary_key=True, related_name="detail", db_constraint=False
    )
    sequence = models.TextField()
    record_json = models.TextField()  # with an empty sequence
    prediction_json = models.TextField()
    curated_json = models.TextField()

    @cached_property
    def record(self) -> ProteinRecord:
        record = msgspec.json.decode(self.record_json, type=ProteinRecord)
        return msgspec.structs.replace(record, sequence=self.sequence)

    @cached_property
    def prediction(self) -> Prediction:
        return msgspec.json.decode(self.prediction_json, type=Prediction)

    @cached_property
    def curated(self) -> tuple[CuratedLocation, ...]:
        return msgspec.json.decode(self.curated_json, type=tuple[CuratedLocation, ...])


class Placement(models.Model):
    """A protein in a compartment, by either channel. Its key pages through a compartment at any depth."""

    pk = models.CompositePrimaryKey("compartment", "protein_id")
    compartment = models.TextField(db_collation="C")
    protein = models.ForeignKey(
        Protein, models.DO_NOTHING, related_name="placements", db_constraint=False, db_index=False
    )
    reliability_index = models.SmallIntegerField()  # 0 where not predicted
    curated = models.BooleanField()
    experimental = models.BooleanField()


class Identifier(models.Model):
    """A name that a protein is known by. The key's order serves both look-ups and prefixes."""

    class Kind(models.TextChoices):
        ACCESSION = "accession"
        SECONDARY = "secondary"
        ENTRY_NAME = "entry-name"
        GENE = "gene"
        SYNONYM = "synonym"
        CROSS_REFERENCE = "cross-reference"

    pk = models.CompositePrimaryKey("key", "protein_id", "kind")
    key = models.TextField(db_collation="C")  # upper case; cross-references also without .VERSION
    protein = models.ForeignKey(
        Protein, models.DO_NOTHING, related_name="identifiers", db_constraint=False, db_index=False
    )
    kind = models.TextField(choices=Kind)

    class Meta:
        indexes = [BrinIndex(fields=["protein"], name="identifier_protein", autosummarize=True)]
