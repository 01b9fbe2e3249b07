"""The parts that show a prediction, without a database."""

from xml.etree import ElementTree

import pytest
from django.template import Context, Template
from django.template.loader import render_to_string

from locdb.catalogue.models import CuratedLocation
from locdb.pages.agreement import compare
from locdb.pages.drawing import shaded_parts, template_of
from locdb.pages.model_cards import tables_of
from locdb.pages.wording import percent, strength
from predictors.compartments import COMPARTMENTS, SUBNUCLEAR, Group
from predictors.prediction import Call, Prediction


def predicted(*slugs, group="animal", **fields):
    calls = [Call(slug, 0.9, 9) for slug in slugs]
    inner = tuple(call for call in calls if call.compartment in SUBNUCLEAR)
    outer = tuple(call for call in calls if call not in inner)
    return Prediction(group=group, calls=outer, subnuclear_calls=inner, **fields)


def curated(slug, experimental=True):
    return CuratedLocation(compartment=slug, source="GO", term="", experimental=experimental)


@pytest.mark.parametrize("group", [group for group in Group if group.compartments])
def test_a_drawing_shows_just_the_compartments_that_the_cell_can_have(group):
    parts = shaded_parts(predicted(group=group), ())
    drawn = set()
    for name in (template_of(group), "pages/cells/nucleus.svg"):
        svg = ElementTree.fromstring(render_to_string(name, {"parts": parts}))
        shapes = {g.get("class") for g in svg.iter("g") if g.get("class", "").startswith("part ")}
        assert len(svg.findall("g[@class='label']")) == len(shapes)
        drawn |= {each.removeprefix("part c-") for each in shapes}
    assert drawn == set(group.compartments) - {"lysosome", "vacuole"}


def test_shading_follows_probability_and_leaves_the_unscored_blank():
    scores = {"nucleus": 1.0, "cytoplasm": 0.5, "lysosome": 0.3}
    parts = shaded_parts(predicted("lysosome", probabilities=scores), {"nucleolus"})
    assert [parts[slug].fill for slug in ("nucleus", "cytoplasm", "peroxisome")] == [
        "#189c9e",
        "#8ccece",
        "#ffffff",
    ]
    assert parts["peroxisome"].value == ""
    assert (parts["lysosome-vacuole"].value, parts["lysosome-vacuole"].called) == ("30%", True)
    assert [slug for slug in COMPARTMENTS if slug in parts and parts[slug].curated] == [
        "nucleus",
        "nucleolus",
    ]


@pytest.mark.parametrize(
    ("calls", "known", "verdict", "remark"),
    [
        (["nucleus"], [curated("nucleolus")], "agree", ""),
        (["nucleus"], [curated("nucleus"), curated("cytoplasm", False)], "agree", ""),
        (
            ["nucleus"],
            [curated("nucleus"), curated("golgi-apparatus")],
            "differ",
            "not predicted: Golgi apparatus",
        ),
        (
            ["nucleus", "pml-body"],
            [curated("nucleolus")],
            "differ",
            "predicted: PML body; curated: nucleolus",
        ),
        (["cytoplasm"], [curated("plastid", False)], "disagree", "Curated: plastid"),
    ],
)
def test_disagreement_is_pointed_out(calls, known, verdict, remark):
    agreement = compare(predicted(*calls), known)
    assert agreement.verdict == verdict
    assert remark in " ".join(agreement.remarks)


def test_weak_evidence_reads_as_weak():
    assert [strength(index) for index in (10, 8, 7, 6, 5, 1)] == [
        *["strong"] * 2,
        *["moderate"] * 2,
        *["weak"] * 2,
    ]
    assert [strength(10, accuracy) for accuracy in (0.8, 0.79, 0.59)] == ["strong", "moderate", "weak"]
    assert [percent(share) for share in (0, 0.5, 1)] == ["<1%", "50%", ">99%"]


@pytest.mark.parametrize(
    ("prediction", "words"),
    [
        (
            Prediction(status="virus-not-covered", group="virus", notes=("viruses are not covered",)),
            "viruses are",
        ),
        (Prediction(status="nucleotide"), "this is DNA or RNA"),
        (predicted("nucleus"), "Expected accuracy not measured"),
    ],
)
def test_the_tags_need_only_a_prediction(parse, prediction, words):
    tags = (
        "{% load predictions %}{% prediction_summary p %}{% prediction_evidence p %}{% sequence_panel '' p %}"
    )
    text = parse(Template(tags).render(Context({"p": prediction}))).text
    assert words in text
    assert "Curated" not in text


def test_the_methods_page_shows_the_figures_of_a_card(parse):
    card = {
        "scores": [
            {
                "test": "Set A",
                "regime": "novel",
                "measure": "accuracy",
                "value": 0.6543,
                "low": 0.61,
                "high": 0.7,
            },
            {
                "test": "Set B",
                "regime": "novel",
                "measure": "mean_mcc",
                "value": 0.5,
                "low": 0.4,
                "high": 0.6,
            },
        ],
        "reliability": {"novel": [{"index": 2, "expected_accuracy": 0.37}]},
    }
    text = parse(render_to_string("pages/methods.html", {"models": [tables_of(card)]})).text
    assert "Accuracy Mean MCC Set A novel 0.654 (0.61–0.70) Set B novel 0.500 (0.40–0.60)" in text
    assert "novel – 37% –" in text
