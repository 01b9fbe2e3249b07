"""Each kind of identifier that people bring, against the sample release."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loaders.errors import LocdbError
from locdb.lists import lookup
from locdb.search.query import Search
from tests import sample


def answer(release, text, **scope):
    [found] = lookup.look_up(release, [text], Search.from_params(scope))
    assert found.query == text
    return found


def matched(found):
    return found.status, [(match.accession, match.matched_as) for match in found.matches]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *(
            (text, "accession")
            for text in ("p04637", " P04637 ", "sp|P04637|P53_HUMAN", "UniProtKB:P04637", "P04637.2")
        ),
        ("P53_HUMAN", "entry-name"),
        ("Q15086", "secondary"),
        ("tp53", "gene"),
        ("P53", "synonym"),
        *((text, "cross-reference") for text in ("ENSG00000141510", "ENSG00000141510.7", "NP_000537.3")),
    ],
)
def test_spellings_of_one_protein(release, text, kind):
    assert matched(answer(release, text)) == ("found", [("P04637", kind)])


@pytest.mark.parametrize(
    ("text", "accession"), [("ydl014w", "P15646"), ("SGD:S000002172", "P15646"), ("B0957", "P0A910")]
)
def test_locus_names(release, text, accession):
    assert matched(answer(release, text)) == ("found", [(accession, "cross-reference")])


def test_an_isoform_is_itself_if_loaded_and_else_its_entry_labelled_so(release):
    found = answer(release, "P04637-2")
    assert matched(found) == ("found", [("P04637", "canonical")]) and "canonical entry" in found.notes[0]
    later = sample.publish_entries({"isoforms": [sample.entry(sample.HUMAN, "P04637-2")]})
    assert matched(answer(later, "P04637-2")) == ("found", [("P04637-2", "accession")])
    assert matched(answer(release, "P04637-2")) == matched(found)  # an older release answers as it did


def test_a_demerged_accession_gives_both(release):
    found = answer(release, "P29358")
    assert matched(found) == ("ambiguous", [("P31946", "secondary"), ("P61981", "secondary")])
    assert found.leader is None


def test_a_protein_group_gives_each_member_and_flags_contaminants_and_decoys(release):
    found = answer(release, "CON__P04406;P38398;REV__P01308;P04637;Q99999")
    assert matched(found) == ("group", [("P38398", "accession"), ("P04637", "accession")])
    assert found.leader == found.matches[0].protein
    assert [note.split(",")[0] for note in found.notes] == [
        "CON__P04406: marked as a contaminant",
        "REV__P01308: marked as a decoy",
        "Q99999: no protein here has this identifier",
    ]
    assert matched(answer(release, "CON__P04406")) == ("contaminant", [])
    assert matched(answer(release, "REV__P04406;REV__P04637")) == ("decoy", [])


def test_a_shared_symbol_gives_every_match_and_the_organism_narrows_it(release):
    assert matched(answer(release, "RPL3")) == ("ambiguous", [("P39023", "gene"), ("P14126", "gene")])
    assert matched(answer(release, "HSP60")) == ("ambiguous", [("P19882", "gene"), ("P10809", "synonym")])
    assert matched(answer(release, "RPL3", taxon=4751)) == ("found", [("P14126", "gene")])
    assert matched(answer(release, "HSP60", proteome=sample.HUMAN)) == ("found", [("P10809", "synonym")])
    with pytest.raises(LocdbError, match="no protein of taxon 10090"):
        answer(release, "RPL3", taxon=10090)


def test_a_date_gets_suggestions_and_no_guess(release):
    found = answer(release, "2-Sep")
    assert (*matched(found), found.suggestions) == ("date", [], ["SEPTIN2", "SEPT2"])
    later = sample.publish_entries(
        {
            "more": [
                sample.entry(sample.HUMAN, "Q8TCQ1", genes="MARCHF1"),
                sample.entry(sample.HUMAN, "Q5VT66", genes="MTARC1"),
            ]
        }
    )
    assert answer(later, "1-Mar").suggestions == ["MARCHF1", "MTARC1"]


def test_unknown_empty_and_repeated_ids_keep_their_rows(release):
    answers = lookup.look_up(release, ["nope", "TP53", "", "TP53", "x" * 5000], Search())
    assert [each.status for each in answers] == ["not-found", "found", "empty", "found", "not-found"]


def test_an_entry_in_two_proteomes_is_one_protein_but_private_ids_are_not(release):
    def private(accession):
        return sample.entry(sample.YEAST, accession, entry_name="")

    later = sample.publish_entries(
        {
            "a": [
                sample.entry(sample.HUMAN, "P04637"),
                private("g1.t1"),
                private("orf;7"),
                private("xa"),
                private("xA"),
            ],
            "b": [private("g1.t1"), private("B3GAT1"), sample.entry(sample.HUMAN, "Q9P2W7", genes="B3GAT1")],
        }
    )
    assert answer(later, "P04637").status == "found"
    assert answer(later, "g1.t1").status == "ambiguous"
    assert matched(answer(later, "orf;7")) == ("found", [("orf;7", "accession")])
    assert matched(answer(later, "xA")) == ("found", [("xA", "accession")])
    assert matched(answer(later, "B3GAT1")) == ("ambiguous", [("B3GAT1", "accession"), ("Q9P2W7", "gene")])


def test_limits(release, monkeypatch):
    assert len(lookup.look_up(release, ["TP53"] * 100_000, Search())) == 100_000
    for ids in (["TP53"] * 100_001, ["A;" * 500_000]):
        with pytest.raises(LocdbError, match="100,000 identifiers"):
            lookup.look_up(release, ids, Search())
    monkeypatch.setattr(lookup, "MAX_MATCHES", 5)
    with pytest.raises(LocdbError, match="Choose an organism"):
        lookup.look_up(release, ["RPL3"] * 3, Search())


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text() | st.sampled_from(["TP53", "RPL3;'", "%s\\", "a\nb\0", "2-Sep;P04637"])))
def test_any_text_gets_one_answer_in_order(release, ids):
    answers = lookup.look_up(release, ids, Search())
    assert [each.query for each in answers] == ids
    assert all(bool(each.matches) == (each.status in ("found", "group", "ambiguous")) for each in answers)
