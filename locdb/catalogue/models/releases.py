"""Builds are immutable, a release lists them, and one pointer publishes a release."""

from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models

from locdb.catalogue.models.vocabularies import Taxon

if TYPE_CHECKING:
    from locdb.catalogue.models.proteins import Protein

# A protein's id is its build's id times this, plus the rank of its accession in the build. So a build is one
# range of every table's key, and the order of ids is by proteome, then by accession.
IDS_PER_BUILD = 2**24


class Build(models.Model):
    """One proteome, predicted and annotated from one set of inputs."""

    proteome = models.TextField(db_index=True)  # UP000002311, or the id that the user chose
    taxon = models.ForeignKey(Taxon, models.PROTECT, null=True)  # of most of its proteins
    organism = models.TextField()
    group = models.TextField()
    method = models.TextField()
    protein_count = models.IntegerField(default=0)
    fingerprint = models.TextField(db_index=True)  # of all that the rows depend on
    predictor = models.JSONField(default=dict)  # Predictor.describe(), with its "fingerprint"
    sources = models.JSONField(default=list)  # [{role, name, sha256, size, version, licence}]
    report = models.JSONField(default=dict)  # counts of what could not be predicted or joined
    files = models.JSONField(default=list)  # [{name, format, size, sha256}], in `folder`
    created = models.DateTimeField(auto_now_add=True)

    @property
    def id_range(self) -> tuple[int, int]:
        """The first and the last id that its proteins can have."""
        return self.pk * IDS_PER_BUILD, (self.pk + 1) * IDS_PER_BUILD - 1

    @property
    def folder(self) -> Path:
        return settings.LOCDB_HOME / "downloads" / "builds" / str(self.pk)


class ReleaseManager(models.Manager["Release"]):
    def published(self) -> "Release | None":
        """A request calls this once and keeps the answer, so that it never mixes releases."""
        return next(iter(self.filter(pointer__isnull=False)), None)


class Release(models.Model):
    """Its row appears only once it is whole and verified, and its builds never change."""

    name = models.TextField(unique=True)
    builds = models.ManyToManyField(Build, related_name="releases")
    protein_count = models.BigIntegerField(default=0)
    proteome_count = models.IntegerField(default=0)
    files = models.JSONField(
        default=list
    )  # as Build.files: those of all proteomes together, and manifest.json
    is_demo = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True)  # empty until it is first published
    previous = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # where rollback goes

    objects = ReleaseManager()

    def __str__(self) -> str:
        return self.name

    def proteins(self) -> "models.QuerySet[Protein]":
        from locdb.catalogue.models.proteins import Protein

        return Protein.objects.filter(build_id__in=self.build_ids())

    def build_ids(self) -> models.QuerySet:
        """As a subquery, since there may be 20,000."""
        return Release.builds.through.objects.filter(release_id=self.pk).values_list("build_id", flat=True)

    @property
    def folder(self) -> Path:
        return settings.LOCDB_HOME / "downloads" / "releases" / str(self.pk)


class Pointer(models.Model):
    """The table's one row names the published release."""

    id = models.BooleanField(primary_key=True, default=True)
    release = models.OneToOneField(Release, models.PROTECT)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=True), name="one_pointer")]


class Count(models.Model):
    """The number of placements with these values, so that totals and facets need no scan of proteins.

    Rows with an empty `compartment` count each protein once: by its first call's index, and by whether it has
    any curated or experimental location.
    """

    id = models.BigAutoField(primary_key=True)
    compartment = models.TextField()
    reliability_index = models.SmallIntegerField()  # 0 where not predicted
    curated = models.BooleanField()
    experimental = models.BooleanField()
    multiple = models.BooleanField()
    proteins = models.BigIntegerField()

    class Meta:
        abstract = True


class BuildCount(Count):
    build = models.ForeignKey(Build, models.CASCADE, related_name="counts", db_constraint=False)
    taxon_id = models.IntegerField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["compartment", "build"], name="buildcount_compartment")]


class ReleaseCount(Count):
    """The sums over a release's builds."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="counts")
