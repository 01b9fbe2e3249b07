import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.identifiers import parse_identifier


@pytest.mark.parametrize(
    "text",
    [
        *(
            "p04637",
            " P04637 ",
            "sp|P04637|P53_HUMAN",
            "UniProtKB:P04637",
            "P04637.2",
            ">sp|P04637|P53_HUMAN p53",
        ),
        *("\u200bP04637\xa0", '"P04637"', "P04637|P53_HUMAN", "AF-P04637-F1"),
        "https://www.uniprot.org/uniprotkb/P04637/entry",
    ],
)
def test_spellings_of_an_accession(text):
    (member,) = parse_identifier(text)
    assert (member.keys[-1], member.canonical, member.flag) == ("P04637", "", "")


@pytest.mark.parametrize(
    "text", ["P53_HUMAN", "REV_HV1H2", "HLA-A", "H1.2", "OCT4", "MARCH1", "HGNC:11998", "MARS-1"]
)
def test_names_are_taken_as_they_are(text):
    assert [member.keys for member in parse_identifier(text.lower())] == [(text,)]


@pytest.mark.parametrize("text", ["P04637-2", "sp|P04637-2|P53_HUMAN", "P04637\u20112"])
def test_an_isoform_falls_back_on_its_entry(text):
    (member,) = parse_identifier(text)
    assert (member.keys[-1], member.canonical) == ("P04637-2", "P04637")


def test_a_version_is_tried_and_then_dropped():
    assert parse_identifier("ENSG00000141510.18")[0].keys == ("ENSG00000141510.18", "ENSG00000141510")
    assert parse_identifier("gi|120407068|ref|NP_000537.3|")[0].keys[1:] == ("NP_000537.3", "NP_000537")


def test_a_protein_group_flags_contaminants_and_decoys():
    members = parse_identifier("P04637;CON__P02768; REV__P38398;P38398;rev_sp|P04637|P53_HUMAN;")
    assert [(member.keys, member.flag) for member in members] == [
        (("P04637",), ""),
        ((), "contaminant"),
        ((), "decoy"),
        (("P38398",), ""),
        ((), "decoy"),
    ]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("1-Mar", {"MARCHF1", "MTARC1"}),
        ("Mar-01", {"MARCHF1", "MTARC1"}),
        ("01. Mrz", {"MARCHF1"}),
        ("2-Sep", {"SEPTIN2", "SEPT2"}),
        ("2024-09-02 00:00:00", {"SEPTIN2"}),
        ("03/09/2024", {"SEPTIN3", "MARCHF9"}),
        ("4-Oct", {"OCT4"}),
    ],
)
def test_a_date_gives_suggestions_and_no_guess(text, symbols):
    (member,) = parse_identifier(text)
    assert (member.flag, member.keys) == ("date", ())
    assert symbols <= set(member.suggestions)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_every_member_is_flagged_or_has_keys(text):
    for member in parse_identifier(text):
        assert bool(member.flag) != bool(member.keys)
        assert "\0" not in "".join(member.keys)
