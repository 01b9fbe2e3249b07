from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from loaders.errors import InputError, LocdbError
from locdb import experiments, predicting
from predictors.methods import DEFAULT_METHOD


class Command(BaseCommand):
    help = "Fit a model to proteins of known location, for `predict --model` and `build --model`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="where the model goes")
        add("--replace", action="store_true", help="write over a model that is there")
        splits = [*experiments.SPLITS, "none"]
        add(
            "--split", choices=splits, default="homology", help="how expected accuracy is measured (homology)"
        )
        experiments.add_options(parser)

    def handle(self, *args: Any, files: list[Path], output: Path, split: str, **options: Any) -> None:
        from predictors.evaluation.report import OVERALL, table, with_interval
        from predictors.training.trainer import train

        if (output / "card.json").exists() and not options["replace"]:
            raise InputError(output, "holds a model already; give another folder, or --replace")
        experiments.check_writable(output / "card.json")
        reference, method = predicting.open_reference(), options["method"] or DEFAULT_METHOD
        proteins = experiments.read_labels(files, options, reference)
        experiment, classes = experiments.prepare(method, proteins, options, reference)
        if experiment.level not in experiment.method.levels:
            raise LocdbError(f"The method {method} has no {experiment.level} model to train.")
        folds = [] if split == "none" else experiments.folds_for(experiment, split, options["folds"])
        model = train(experiment, classes, folds, experiments.SPLITS.get(split, "").format(len(folds)))
        model.save(output)

        counts = model.card.get("proteins_by_class", {})
        self.stdout.write(f"Wrote a {method} model to {output}.")
        if counts:
            self.stdout.write("\n" + table(["Class", "Training proteins"], counts.items()))
        if scores := model.card.get("scores"):
            rows = ([s["regime"], OVERALL.get(s["measure"], s["measure"]), with_interval(s)] for s in scores)
            self.stdout.write("\n" + table(["Regime", "Measure", "Held out"], rows))
