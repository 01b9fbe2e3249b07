import json

import pytest

from tests import families
from tests.processes import Installation


@pytest.fixture(scope="module")
def locdb(tmp_path_factory):
    return Installation(families.reference(tmp_path_factory).path.parents[1]).run


def table(path, last_family=False):
    """The last family of each class, or the others."""
    rows = [
        f"{protein.accession},{families.SUBCELLULAR[protein.locations[0]]},{protein.sequence}"
        for protein in families.proteins()
        if (".3." in protein.accession) == last_family
    ]
    path.write_text("\n".join(["id,location,sequence", *rows]))
    return path


def test_a_trained_model_predicts_and_is_scored_on_new_proteins(locdb, tmp_path):
    training, new, model = (
        table(tmp_path / "train.csv"),
        table(tmp_path / "new.csv", True),
        tmp_path / "model",
    )
    assert "Overall accuracy" in locdb("train", training, "--method", "locsvmpsi", "--folds", 3, "-o", model)
    assert "--replace" in locdb("train", training, "--method", "locsvmpsi", "-o", model, fails=True)
    card = json.loads((model / "card.json").read_text())
    assert set(card["scores"][0]) == {"test", "regime", "measure", "value", "low", "high"}

    (tmp_path / "query.fasta").write_text(f">q\n{families.made_up('new', 'QTN')}\n")
    header, row = locdb("predict", tmp_path / "query.fasta", "--model", model, "--taxon", 9606).splitlines()
    assert dict(zip(header.split("\t"), row.split("\t"), strict=True))["location"] == "cytoplasm"

    outputs = ("--json", tmp_path / "scores.json", "--plot", tmp_path / "plot.png")
    assert "less 27 proteins" in locdb(
        "evaluate", training, new, "--model", model, "--regime", "novel", *outputs
    )
    scores = json.loads((tmp_path / "scores.json").read_text())["regimes"]["novel"]
    assert (scores["proteins"], scores["overall"]["accuracy"]["value"]) == (9, 1)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_go_aa_on_an_independent_set(locdb, tmp_path):
    for name, tested in (("train.tsv", False), ("test.tsv", True)):
        rows = (
            f"{p.locations[0]}\t{p.sequence}\n"
            for p in families.proteins()
            if (".3." in p.accession) == tested
        )
        (tmp_path / name).write_text("location\tsequence\n" + "".join(rows))
    options = (
        "--method",
        "go-aa",
        "--measure",
        "Lord",
        "--similarity",
        "SUM_BestPairs",
        "--json",
        tmp_path / "j",
    )
    report = locdb("evaluate", tmp_path / "train.tsv", "--test", tmp_path / "test.tsv", *options)
    evaluation = json.loads((tmp_path / "j").read_text())
    assert report.count("9 proteins") == 3
    assert evaluation["options"] == {"measure": "lord", "similarity": "sum-bestpairs"}
    assert evaluation["regimes"]["annotated"]["confusion"]["chromatin"]["chromatin"] == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--method", "go-aa"), "No labelled protein is in any of the classes"),
        (("--method", "locsvmpsi", "--classes", "nucleus,nucleolus"), "of one level"),
    ],
)
def test_mistakes_are_named(locdb, tmp_path, options, cause):
    assert cause in locdb("evaluate", table(tmp_path / "labels.csv"), *options, fails=True)
