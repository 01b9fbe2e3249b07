"""From proteome files to builds: predict in shards, load, write the downloads, index and verify."""

import logging
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from math import ceil
from pathlib import Path
from typing import Any

from django.conf import settings

from loaders.errors import InputError
from locdb.catalogue.loading import load_build
from locdb.catalogue.models import Build
from locdb.catalogue.rows import Entry
from locdb.progress import progress_bar
from locdb.releases.curation import Curation
from locdb.releases.manifest import describe_source
from locdb.releases.proteomes import Proteome
from locdb.releases.publishing import finish_build
from locdb.shards import SHARD_SIZE, Shard, read_shard, run_shards
from predictors.cache import fingerprint
from predictors.parallel import batched
from predictors.pipeline import Predictor

FORMAT_VERSION = 1  # of a build's rows and files; raising it has every proteome loaded anew

logger = logging.getLogger(__name__)


class Builder:
    """Each step is skipped if its result is there, so running a stopped build again finishes it."""

    def __init__(self, predictor: Predictor, curation: Curation, options: Mapping[str, Any]) -> None:
        self.predictor, self.curation, self.options = predictor, curation, options
        self.annotation_report = curation.report()  # before a second reading counts anything twice

    def existing(self, proteome: Proteome) -> Build | None:
        return Build.objects.filter(fingerprint=self._fingerprint(proteome)).first()

    def build(self, proteomes: Sequence[Proteome]) -> list[Build]:
        builds, new = [], []
        for proteome in proteomes:
            if build := self.existing(proteome):
                logger.info("%s is unchanged", proteome.id)
                builds.append(finish_build(build))
            else:
                new.append(proteome)
        if not new:
            return builds
        # One stream for all, so that a cluster works on the next proteomes while this one is loaded.
        shards = (shard for proteome in new for shard in self._shards(proteome))
        with (
            progress_bar("Predicting", sum(proteome.size for proteome in new)) as advance,
            closing(run_shards(shards, self.predictor, self.options, advance)) as results,
        ):
            for proteome in new:
                builds.append(
                    finish_build(self._load(proteome, islice(results, ceil(proteome.size / SHARD_SIZE))))
                )
        # The predictor's cache keeps the answers, and shards of other inputs would never be asked for again.
        shutil.rmtree(settings.LOCDB_HOME / "shards", ignore_errors=True)
        return builds

    def _load(self, proteome: Proteome, results: Iterator[tuple[Shard, Any]]) -> Build:
        accessions: list[str] = []
        statuses: Counter[str] = Counter()
        groups: Counter[str] = Counter()
        for shard, predictions in results:
            accessions += [record.accession for record in shard.records]
            statuses.update(prediction.status for prediction in predictions)
            groups.update(prediction.group for prediction in predictions if prediction.group)
        build = Build(
            proteome=proteome.id,
            taxon_id=proteome.taxon,
            organism=proteome.organism or proteome.id,
            group=max(groups, key=groups.__getitem__, default=""),
            method=self.predictor.name,
            fingerprint=self._fingerprint(proteome),
            predictor=self.predictor.describe(),
            sources=[proteome.source, *self.curation.sources],
            report={"statuses": statuses, "annotations": self.annotation_report},
        )
        ontology = None if self.predictor.reference is None else self.predictor.reference.ontology
        load_build(build, self._entries(proteome), accessions, ontology, proteome.taxonomy())
        shutil.rmtree(self._folder(proteome))
        failed = [f"{count:,} {status}" for status, count in statuses.items() if status != "ok"]
        not_predicted = f"; not predicted: {', '.join(failed)}" if failed else ""
        logger.info(
            "Loaded %s (%s): %s proteins%s",
            build.proteome,
            build.organism,
            f"{len(accessions):,}",
            not_predicted,
        )
        return build

    def _shards(self, proteome: Proteome) -> Iterator[Shard]:
        for number, records in enumerate(batched(proteome.records(), SHARD_SIZE)):
            # Named by content, so that a shard is never taken for that of other sequences.
            name = fingerprint([(record.accession, record.sequence) for record in records])
            yield Shard(
                records, proteome.taxon_for_prediction(), self._folder(proteome) / f"{number}-{name}.parquet"
            )
        if describe_source(proteome.path, "")["sha256"] != proteome.source["sha256"]:
            raise InputError(proteome.path, "the file changed during the build. Run the command again.")

    def _entries(self, proteome: Proteome) -> Iterator[Entry]:
        for shard in self._shards(proteome):
            assert shard.path
            yield from zip(map(self.curation.annotate, shard.records), read_shard(shard.path), strict=True)

    def _folder(self, proteome: Proteome) -> Path:
        return settings.LOCDB_HOME / "shards" / self._fingerprint(proteome)

    def _fingerprint(self, proteome: Proteome) -> str:
        inputs = (
            proteome.id,
            proteome.content_hash,
            proteome.taxon_for_prediction(),
            self.predictor.fingerprint,
        )
        return fingerprint(FORMAT_VERSION, *inputs)
