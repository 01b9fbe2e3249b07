from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.records import LocationComment
from loaders.uniprot.comments import parse_locations


def test_each_location_has_its_own_evidence_topology_and_isoform():
    text = (
        "SUBCELLULAR LOCATION: [Isoform 1.2 [long]]: Cytoplasm "
        "{ECO:0000269|PubMed:1, ECO:0000305|Ref.2}. Cell\n"
        "membrane {ECO:0000250}; Lipid-anchor {ECO:0000269|PubMed:3}; Cytoplasmic side. "
        "Note=Not in: the Nucleus. "
        "{ECO:0000269|PubMed:4}.; SUBCELLULAR LOCATION: Secreted."
    )
    assert parse_locations(text) == (
        LocationComment(
            "Cytoplasm", ("ECO:0000269", "ECO:0000305"), ("PubMed:1", "Ref.2"), "", "Isoform 1.2 [long]"
        ),
        LocationComment(
            "Cell membrane", ("ECO:0000250",), (), "Lipid-anchor; Cytoplasmic side", "Isoform 1.2 [long]"
        ),
        LocationComment("Secreted"),
    )


def test_words_in_a_note_are_not_locations():
    assert parse_locations("SUBCELLULAR LOCATION: Note=Nucleus. Cytoplasm {ECO:0000269}.") == ()


def test_the_wording_of_old_releases():
    assert parse_locations("SUBCELLULAR LOCATION: Isoform 2: Nucleus (By similarity). Cytoplasm.") == (
        LocationComment("Nucleus", ("ECO:0000250",), isoform="Isoform 2"),
        LocationComment("Cytoplasm", isoform="Isoform 2"),
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"{}[]:;.,| ", "Nucleus", "Note=", "ECO:1", "SUBCELLULAR LOCATION:"])))
def test_any_text_gives_only_named_locations(pieces):
    for comment in parse_locations("".join(pieces)):
        assert comment.location == comment.location.strip() != ""
        assert "Note=" not in comment.location
