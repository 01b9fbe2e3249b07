"""Enrichment on a proteome whose counts are known, against SciPy's answers for those counts."""

import random

import pytest
from defusedxml import ElementTree
from scipy.stats import false_discovery_control, fisher_exact

from predictors.compartments import with_parents
from tests import sample

PLACES = ["nucleus", "nucleolus", "cytoplasm", "cytoskeleton", "mitochondrion", "extracellular"]


@pytest.fixture
def proteome(release):
    """{accession: (predicted slug, its index, curated slug or None)}"""
    draw = random.Random(1).choice
    facts = {f"X{n}": (draw(PLACES), draw(range(1, 11)), draw([*PLACES, None, None])) for n in range(200)}
    entries = []
    for name, (slug, index, curated) in facts.items():
        calls = f"nucleus:{index} " * (slug == "nucleolus") + f"{slug}:{index}"
        entries.append(
            sample.entry(sample.HUMAN, name, calls=calls, curated=f"{curated}:IDA" * bool(curated))
        )
    sample.publish_entries({"made-up": entries})
    return facts


def enrich(client, query="", **body):
    return client.post(f"/api/v1/enrichment{query}", body, "application/json")


@pytest.mark.parametrize(
    "options", [{}, {"min_ri": 6}, {"evidence": "curated"}, {"background": [f"X{n}" for n in range(150)]}]
)
def test_the_figures_are_scipys(client, proteome, options):
    ids = [name for n, (name, facts) in enumerate(proteome.items()) if facts[0] == "nucleolus" or n % 9 == 0]
    found = enrich(client, ids=ids, **options).json()

    if "evidence" in options:
        places = {name: with_parents([slug]) for name, (_, _, slug) in proteome.items() if slug}
    else:
        sure = {
            name: [slug] * (index >= options.get("min_ri", 1)) for name, (slug, index, _) in proteome.items()
        }
        places = {name: with_parents(sure[name]) for name in options.get("background", proteome)}
    inside, outside = set(ids) & set(places), set(places) - set(ids)
    assert (found["proteome"], found["list_size"], found["background_size"]) == (
        "made-up",
        len(inside),
        len(places),
    )
    assert sum(found["left_out"].values()) == len(ids) - len(inside)
    assert {test["compartment"] for test in found["results"]} == set(PLACES)
    for test in found["results"]:
        there = {name for name in places if test["compartment"] in places[name]}
        table = [[len(side & there), len(side - there)] for side in (inside, outside)]
        assert (test["count"], test["background_count"]) == (table[0][0], len(there))
        assert test["fold_change"] == pytest.approx(table[0][0] / len(inside) / (len(there) / len(places)))
        assert test["p_value"] == pytest.approx(fisher_exact(table).pvalue, rel=1e-9, abs=0)
    p_values = [test["p_value"] for test in found["results"]]
    assert p_values == sorted(p_values)
    assert [test["q_value"] for test in found["results"]] == false_discovery_control(p_values).tolist()


def test_each_protein_counts_once_and_the_rest_is_accounted_for(client, release):
    ids = ["TP53", "p04637", "P38398;P06748", "RPL3", "P29358", "ACT1", "CON__P01308", "2-Sep"]
    found = enrich(client, ids=ids).json()
    assert (found["proteome"], found["list_size"], found["background_size"]) == (sample.HUMAN, 3, 22)
    assert found["left_out"] == {"repeated": 1, "ambiguous": 1, "not-found": 1, "contaminant": 1, "date": 1}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"ids": ["RPL3"]}, "Choose the organism"),
        ({"ids": ["nope"]}, "No identifier of the list was found"),
        ({"ids": ["TP53"], "background": ["INS"]}, "1 not in background"),
        ({"ids": ["TP53"], "evidence": "curated", "min_ri": 5}, "Only predictions"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_the_cause(client, release, body, cause):
    response = enrich(client, **body)
    assert response.status_code == 400 and cause in response.json()["error"]["message"]


def test_the_table_and_the_plot(client, release):
    ids = ["NPM1", "RPL3", "RPL23"]
    lines = enrich(client, "?format=tsv", ids=ids).content.decode().splitlines()
    assert lines[1].split("\t")[:5] == ["nucleolus", "3", "3", "3", "22"]
    texts = list(ElementTree.fromstring(enrich(client, "?format=svg", ids=ids).content).itertext())
    assert {"Nucleolus", "n = 3, q = 0.01", "Predicted locations of 3 proteins"} <= set(texts)
    assert enrich(client, "?format=pdf", ids=ids).content.startswith(b"%PDF")
