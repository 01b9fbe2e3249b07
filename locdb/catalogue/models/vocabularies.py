"""Tables that all builds share. A load adds what it needs to them."""

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models


class Taxon(models.Model):
    """An organism with proteins here, or an ancestor of one. Its descendants have it in their `lineage`."""

    id = models.IntegerField(primary_key=True)
    name = models.TextField()
    parent_id = models.IntegerField(null=True, db_index=True)
    lineage = ArrayField(models.IntegerField())  # from the root down to itself

    class Meta:
        indexes = [GinIndex(fields=["lineage"], name="taxon_lineage")]


class GoTerm(models.Model):
    """A term in some protein's `go_terms`. The id is the number in GO:0005634."""

    id = models.IntegerField(primary_key=True)
    name = models.TextField()
    words = ArrayField(models.TextField())

    class Meta:
        indexes = [GinIndex(fields=["words"], name="goterm_words")]


class Word(models.Model):
    """An alphabetic word of some protein or GO term. Typos are mended here, as words are few."""

    word = models.TextField(primary_key=True, db_collation="C")
