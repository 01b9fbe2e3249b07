import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loaders.errors import InputError
from loaders.fasta import parse_fasta
from loaders.residues import MAX_LENGTH, STATUSES

P53 = "MEEPQSDPSVEPPLSQETFSDLWKLLPENNVLSPLPSQAM"
CLEAN = f">a\n{P53[:20]}\n{P53[20:]}\n>b\n{P53[::-1]}\n"


def read(text):
    return list(parse_fasta(text))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.lower(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN.replace(">b", "\ufeff>b"),
        "\n\n" + CLEAN.replace("\n", " \n\n"),
        f">a\n   1 {P53[:10]} {P53[10:20]}\n  21 {P53[20:30]}\xa0{P53[30:]} 40\n> b\n{P53[::-1]}",
        f">a\n{P53}*\n>b\n{P53[::-1]}.\n",
        "My two proteins\n; a comment\n" + CLEAN,
        CLEAN.replace("\n>b", ">b"),  # joined by `cat`, with no final line end
    ],
)
def test_layout_does_not_change_the_result(text):
    assert read(text) == read(CLEAN)
    assert [(r.accession, r.sequence, r.notes) for r in read(text)] == [("a", P53, ()), ("b", P53[::-1], ())]


@pytest.mark.parametrize("text", [P53, f"{P53[:25].lower()}\n\n{P53[25:]}*", f"1 {P53[:20]}\n21 {P53[20:]}"])
def test_a_bare_sequence_gets_an_id(text):
    assert [(r.accession, r.sequence, r.status) for r in read(text)] == [("sequence_1", P53, "ok")]


def test_rare_letters_stay_and_are_noted():
    (record,) = read(f">a\n{P53}BZJUOXX")
    assert (record.status, record.sequence) == ("ok", P53 + "BZJUOXX")
    assert record.notes == ("read as unknown residues: 1 B, 1 J, 1 O, 1 U, 2 X, 1 Z",)


def test_alignment_gaps_are_removed_and_noted():
    (record,) = read(f">a\n--{P53[:9]}-..{P53[9:]}")
    assert (record.sequence, record.notes) == (P53, ("alignment gaps removed",))


BAD = {
    "internal-stop": f"{P53}*{P53}",
    "empty": "",
    "nucleotide": "atggaggagccgcagtcagatcctagcgtnnn",
    "too-short": "MEEPQ",
    "too-long": "ME" * MAX_LENGTH,
    "too-ambiguous": "MEEPQ" + "X" * 20,
    "invalid-character": P53 + "ß",  # which upper-cases to SS
}


@pytest.mark.parametrize("status", STATUSES)
def test_a_bad_record_names_its_cause_and_spares_the_others(status):
    records = read(f">a\n{P53}\n>bad\n{BAD[status]}\n>c\n{P53}")
    assert [record.status for record in records] == ["ok", status, "ok"]
    assert records[1].notes


def test_a_protein_rich_in_nucleotide_letters_is_a_protein():
    assert read(">silk\n" + "GAGAGS" * 20 + "\n>antifreeze\n" + "AATAATPAT" * 5)[1].status == "ok"
    assert read(">silk\n" + "GAGAGS" * 20)[0].status == "ok"


def test_repeats_and_titin_each_get_a_row():
    records = read(f">a\n{P53}\n>a\n{P53}\n>\n{P53 * 900}")
    assert [(r.accession, len(r.sequence), r.status) for r in records] == [
        ("a", 40, "ok"),
        ("a", 40, "ok"),
        ("sequence_3", 36_000, "ok"),
    ]


@pytest.mark.parametrize(
    "identifier", ["../../x", '=SUM("A1")', "gi|1|ref|NP_1.1|", "NODE_1_cov_9.5", "x" * 9000]
)
def test_an_id_is_kept_as_text(identifier):
    assert read(f">{identifier} a > b\n{P53}")[0].accession == identifier


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        (
            "sp|P04637-2|P53_HUMAN Tumor antigen p53 OS=Homo sapiens OX=9606 GN=TP53 PE=1 SV=4",
            ("P04637-2", "Tumor antigen p53", "TP53", "Homo sapiens", 9606, True),
        ),
        ("tr|A0A1|A0A1_X Kinase OS=Mus musculus", ("A0A1", "Kinase", "", "Mus musculus", None, False)),
        (
            "NP_000537.3 p53 [Cu-Zn] [Homo sapiens]",
            ("NP_000537.3", "p53 [Cu-Zn]", "", "Homo sapiens", None, None),
        ),
        (
            "ENSP1.4 pep gene:ENSG1.18 gene_symbol:TP53 description:tumor protein [Source:HGNC]",
            ("ENSP1.4", "tumor protein", "TP53", "", None, None),
        ),
    ],
)
def test_headers(header, fields):
    (r,) = read(f">{header}\n{P53}")
    assert (r.accession, r.name, r.gene, r.organism, r.taxon, r.reviewed) == fields


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "web page"),
        ("TP53\nBRCA1\nEGFR\nKRAS\nPTEN", "not FASTA"),
        ("Could you look up our two proteins about to be published", "not FASTA"),
        (f"name,sequence\na,{P53}", "not FASTA"),
        (f"{P53[:20]}\n{P53}", "several sequences"),
        (f"{P53}\n>b\n{P53}", "above the first header"),
        (f"{P53.lower()}\n>b\n{P53}", "above the first header"),
    ],
)
def test_text_that_would_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=f"^input: .*{cause}"):
        read(text)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text().filter(lambda text: ">" not in text), min_size=1, max_size=4))
def test_every_header_gives_one_record_of_ascii_letters(bodies):
    records = read("".join(f">{number}\n{body}\n" for number, body in enumerate(bodies)))
    assert [record.accession for record in records] == [str(number) for number in range(len(bodies))]
    assert set("".join(record.sequence for record in records)) <= set("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
