import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import BaseCommand

from loaders.errors import InputError, LocdbError
from locdb import experiments, predicting
from predictors.observation import Regime

if TYPE_CHECKING:
    from predictors.evaluation.experiment import Experiment, HeldOut


class Command(BaseCommand):
    help = "Score a method by cross-validation, or a model on an independent set of labelled proteins."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_mutually_exclusive_group().add_argument
        add("--split", choices=[*experiments.SPLITS, "leave-one-out"], help="default: homology")
        add("--test", type=Path, metavar="FILE", help="fit to the other files, and test on this one")
        add("--model", metavar="PATH", help="test this model on the files; `shipped` is the method's own")
        add = parser.add_argument
        add("--keep-homologs", action="store_true", help="with --test: train on the test's homologs too")
        add("--regime", action="append", type=Regime, choices=list(Regime), help="repeatable; default: all")
        add("--level", choices=("subcellular", "subnuclear"), help="default: the one that the method trains")
        add("--json", type=Path, metavar="FILE", help="write the scores here too")
        add(
            "--plot",
            type=Path,
            metavar="FILE",
            help="accuracy and coverage by reliability index: png, svg, pdf",
        )
        experiments.add_options(parser)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        from predictors.evaluation import report
        from predictors.evaluation.scoring import scores_by_regime
        from predictors.training.labels import with_test

        test, model, plot = options["test"], options["model"], options["plot"]
        if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(plot, "a plot's name must end in .png, .svg or .pdf")
        for output in filter(None, (options["json"], plot)):
            if any(output.resolve() == each.resolve() for each in filter(None, (*files, test))):
                raise InputError(output, "is an input; give the output another name")
            experiments.check_writable(output)
        reference = predicting.open_reference()
        method = options["method"] or predicting.method_of(None if model == "shipped" else model)
        proteins = experiments.read_labels(files, options, reference)
        if test:
            proteins = with_test(proteins, experiments.read_labels([test], options, reference))
        experiment, classes = experiments.prepare(method, proteins, options, reference)
        description, held_out = self.run(
            experiment, list(dict.fromkeys(options["regime"] or Regime)), options
        )
        evaluation: dict[str, Any] = {
            "format_version": report.FORMAT_VERSION,
            "method": method,
            "options": experiment.options,
            "level": experiment.level,
            "test": description,
            "reference": reference.info if reference else None,
            "regimes": scores_by_regime(experiment.proteins, held_out, classes, experiment.level),
        }
        self.stdout.write(report.render(evaluation))
        if options["json"]:
            options["json"].write_text(json.dumps(evaluation, indent=1) + "\n")
        if plot:
            report.plot_reliability(evaluation["regimes"], plot)

    def run(
        self, experiment: "Experiment", regimes: list[Regime], options: dict[str, Any]
    ) -> tuple[str, "HeldOut"]:
        from predictors.evaluation.splits import without_homologs

        if name := options["model"]:
            path = None if name == "shipped" else name
            model = experiment.method.load(path, experiment.observer.reference, **experiment.options)
            held_out = experiment.test(model, regimes)
            seen = len(experiment.proteins) - len(held_out[regimes[0]])
            return f"an independent set, less {seen:,} proteins that the model was trained on", held_out
        if experiment.level not in experiment.method.levels:
            raise LocdbError(f"This method has no {experiment.level} model to train; score one with --model.")
        if options["split"] == "leave-one-out":
            return "leave-one-out", experiment.leave_one_out(regimes)
        split = "partitions" if options["test"] else options["split"] or "homology"
        folds = experiments.folds_for(experiment, split, options["folds"])
        description = (
            "an independent set" if options["test"] else experiments.SPLITS[split].format(len(folds))
        )
        if options["test"] and not options["keep_homologs"]:
            folds = [without_homologs(fold, experiment.identities) for fold in folds]
            description += ", with its homologs removed from training"
        return description, experiment.cross_validate(folds, regimes)
