import pytest

from loaders.ontology import Ontology

TERMS = {
    1: ["is_a: OTHER:1"],
    2: ["is_a: GO:0000001 ! root", "alt_id: GO:0000020"],
    3: ["is_a: GO:0000001", "relationship: part_of GO:0000002 {source=x} ! whole"],
    4: ["is_a: GO:0000001", "relationship: has_part GO:0000003", "relationship: regulates GO:0000002"],
    5: ["is_obsolete: true", "replaced_by: GO:0000006"],
    6: ["is_obsolete: true", "replaced_by: GO:0000020"],
    7: ["is_obsolete: true", "consider: GO:0000002"],
}


@pytest.fixture
def obo(tmp_path):
    """An ontology with each kind of link, and a process that is part of a component."""
    lines = ["format-version: 1.2", "data-version: releases/2030-01-01"]
    for number, tags in TERMS.items():
        lines += [
            "",
            "[Term]",
            f"id: GO:{number:07}",
            f"name: term {number}",
            "namespace: cellular_component",
            *tags,
        ]
    lines += ["[Term]", "id: GO:0000008", "name: a: b", "namespace: biological_process"]
    lines += ["relationship: part_of GO:0000003", "[Typedef]", "id: part_of"]
    (tmp_path / "go.obo").write_text("\n".join(lines))
    return tmp_path / "go.obo"


@pytest.fixture
def ontology(obo):
    return Ontology.from_obo(obo)
