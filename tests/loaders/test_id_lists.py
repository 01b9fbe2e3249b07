import gzip
import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from loaders import id_lists
from loaders.errors import InputError
from loaders.id_lists import parse_id_list, read_id_list

IDS = ["P04637", "BRCA1", "Q9Y6K9-2", "MYC"]
GENES = ["TP53", "BRCA1", "EGFR", "MYC"]


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize(
    "separator", [",", ", ", ";", "; ", "\t", " ", "\n", "\r\n", "\r", "\n\n", ",\n", ";\n", "\xa0"]
)
def test_any_separator_gives_the_same_ids(separator):
    assert parse_id_list(separator.join(IDS)).ids == IDS
    assert read_id_list(io.BytesIO((separator.join(IDS) + separator).encode("utf-8-sig"))).ids == IDS


@pytest.mark.parametrize(
    "text",
    [
        "TP53, BRCA1\nEGFR, MYC",
        "TP53 BRCA1\nEGFR\nMYC",
        "['TP53', 'BRCA1', 'EGFR', 'MYC']",
        '"TP53"\n"BRCA1"\n"EGFR"\n"MYC"\n',
        "Gene\nTP53\nBRCA1\nEGFR\nMYC",
        "Genes: TP53, BRCA1, EGFR, MYC",
        "Genes\nTP53, BRCA1, EGFR, MYC",
        "Gene ID\nTP53\nBRCA1\nEGFR\nMYC",
        "Hits of the cat screen\n\nTP53\nBRCA1\nEGFR\nMYC",
        "# from the screen\nTP53\nBRCA1\nEGFR\nMYC",
        "Proteins\n\nSymbol\nTP53\nBRCA1\nEGFR\nMYC",
        "Gene list\nrank,GENE_SYMBOL,fold\n1,TP53,2.5\n,,\n2,BRCA1,1\n3,EGFR,1\n4,MYC,0.5",
        "sep=;\nid;Gene;fold\n1;TP53;2,5\n2;BRCA1;1,0\n3;EGFR;1,1\n4;MYC;0,5",
        "TP53\t2.5\nBRCA1\t1.5\nEGFR\t-1.0\nMYC\t0.5",
        "```csv\nresults,statistics\nhit,fold\nTP53,2.5\nBRCA1,1.5\nEGFR,-1.0\nMYC,0.5\n```",
        "TP53,Antigen,2.5\nBRCA1,Breast cancer,1.5\nEGFR,EGF receptor,-1.0\nMYC,Myc protein,0.5",
        "TP53 2.5\nBRCA1 1.5\nEGFR -1.0\nMYC 0.5",
        "hit,fold\nTP53,2.5\nBRCA1,1.5\nEGFR,-1.0\nMYC,0.5",
        '"","logFC"\n"TP53",2.5\n"BRCA1",1.5\n"EGFR",-1.0\n"MYC",0.5',
        "logFC\tp\nTP53\t2.5\t0.1\nBRCA1\t1.5\t0.1\nEGFR\t-1.0\t0.1\nMYC\t0.5\t0.1",
        "Protein\tGene\nTumor protein\tTP53\nBreast cancer 1\tBRCA1\nEGF receptor\tEGFR\nMyc protein\tMYC",
        ">TP53 tumor protein\nMEEPQ\n>BRCA1\nMDLSA\n>EGFR\nMRPSG\n>MYC\nMDFFR",
    ],
)
def test_lists_and_tables_as_people_paste_them(text):
    assert parse_id_list(text).ids == GENES


def test_protein_groups_stay_whole_among_other_rows():
    groups = ["P04637;P38398", "P01106;CON__P02768", "P00533"]
    assert parse_id_list("\n".join(groups)).ids == groups
    assert parse_id_list("\n".join(["Protein IDs", *groups])).ids == groups
    assert parse_id_list("\n".join(["id\tProtein IDs", *(f"1\t{each}" for each in groups)])).ids == groups


def test_mixed_ids_in_a_grid_are_all_kept():
    assert parse_id_list("P04637, BRCA1\nQ9Y6K9-2, MYC").ids == IDS
    assert parse_id_list("7157,672\n1956,4609").ids == ["7157", "672", "1956", "4609"]


def test_a_first_row_is_not_taken_for_a_header_for_being_a_gene_among_accessions():
    assert parse_id_list("MYC,2.5\nP04637,1.5\nP38398,0.5").ids == ["MYC", "P04637", "P38398"]


def test_a_table_keeps_its_columns_and_its_rows_without_an_id():
    found = parse_id_list('Gene,Note,Entry\nTP53,"a, b",P04637\nXYZ,,\nTP53,,P04637')
    assert (found.table.header, found.column) == (["Gene", "Note", "Entry"], 2)
    assert found.table.rows[0].cells == ["TP53", "a, b", "P04637"]
    assert found.ids == ["P04637", "", "P04637"]


def test_the_column_can_be_named():
    text = "Bait,Prey\nP04637,TP53\nP04637,BRCA1"
    assert parse_id_list(text, column="prey").ids == ["TP53", "BRCA1"]
    with pytest.raises(InputError, match="no column is named 'hit'"):
        parse_id_list(text, column="hit")


def test_a_workbook_with_notes_a_title_and_a_symbol_turned_into_a_date():
    hits = [["Table S1"], [], ["Fold", "Gene name"], [2.5, "TP53"], [], [1, datetime(2024, 3, 1)], [3, "MYC"]]
    assert read_id_list(workbook([["Read me first"]], hits)).ids == ["TP53", "2024-03-01", "MYC"]
    assert read_id_list(workbook([[None, gene] for gene in GENES])).ids == GENES
    assert read_id_list(workbook([GENES])).ids == GENES


def test_a_date_with_a_space_stays_one_id():
    assert parse_id_list("TP53\n01. Mrz\nMYC").ids == ["TP53", "01. Mrz", "MYC"]


def test_the_number_of_ids_is_limited():
    assert len(parse_id_list("P04637\n" * id_lists.MAX_IDS).ids) == id_lists.MAX_IDS
    with pytest.raises(InputError, match="more than 100,000 identifiers"):
        parse_id_list("P04637," * (id_lists.MAX_IDS + 1))


def test_a_flood_of_tiny_cells_is_refused_before_it_is_split():
    with pytest.raises(InputError, match="over 1,100,000 lines"):
        parse_id_list("a\n" * 2_000_000)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(id_lists, "MAX_SIZE", 100_000)
    book = workbook([["TP53"]])
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 200_000)
    sparse = workbook([{"A": "TP53", "XFD": "x"}])
    for file in (io.BytesIO(book.getvalue()), sparse, io.BytesIO(gzip.compress(b"TP53\n" * 50_000))):
        with pytest.raises(InputError, match=r"hits: the file is larger than 0\.1 MB when unpacked"):
            read_id_list(file, "hits")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no identifiers"),
        (b"Gene\n", "no identifiers"),
        (b"PK\x03\x04broken", "not a whole xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "save it as CSV or xlsx"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
    ],
)
def test_what_is_no_list_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        read_id_list(io.BytesIO(data))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["P04637", "A0A024R1X5"]), st.sampled_from(",\t \n")), min_size=1))
def test_no_accession_is_lost_to_a_mix_of_separators(pairs):
    assert parse_id_list("".join(map("".join, pairs))).ids == [accession for accession, _ in pairs]
