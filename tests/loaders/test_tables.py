import io

import pytest
from openpyxl import Workbook

from loaders.errors import InputError
from loaders.tables import read_table

ROWS = [["P1", "Nucleus, nucleolus|Cytoplasm", "née"], ["P2", "Secreted", ""]]
CSV = 'accession,locations,note\nP1,"Nucleus, nucleolus|Cytoplasm",née\nP2,Secreted,\n'
TSV = "accession\tlocations\tnote\nP1\tNucleus, nucleolus|Cytoplasm\tnée\nP2\tSecreted\n"


def read(data):
    return read_table(
        io.BytesIO(data.encode() if isinstance(data, str) else data), ["accession", "locations"], "labels"
    )


@pytest.mark.parametrize(
    "data",
    [
        CSV,
        TSV,
        TSV.replace("\t", ";"),
        TSV.replace("\t", " \t "),
        CSV.replace("\n", "\r").replace("P1,", "P1, "),
        CSV.replace("\n", ",,\r\n,,,,\r\n").encode("utf-8-sig"),
        CSV.encode("cp1252"),
        TSV.encode("utf-16"),
        "Locations\nas of May, 2030\n\n" + CSV.replace("accession,locations", "ACCESSION, Locations"),
        CSV.replace("P2", "accession,locations,note\nP2"),
    ],
)
def test_tables_as_people_save_them(data):
    table = read(data)
    assert [cells for _, cells in table.rows] == ROWS
    assert (table.require("label", "locations"), table.column("sequence")) == (1, None)


def test_the_sheet_with_the_headings_is_taken_and_rows_keep_their_numbers():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["About these data"])
    sheet = book.create_sheet()
    for row in (["Table 1"], [], ["Accession", "Locations", "Note"], *ROWS):
        sheet.append(row)
    book.save(file)
    assert read(file.getvalue()).rows == [(4, ROWS[0]), (5, ROWS[1])]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2", "no header row names any of the columns accession, locations"),
        (CSV.replace('"', ""), "line 2: more cells than the header"),
        (CSV.replace("Secreted", '"Secreted'), "after line 2: a quoted cell is not closed"),
        (CSV.replace("note", "Locations"), "two columns are named 'locations'"),
        ("accession\nP1", "no column is named 'locations'"),
    ],
)
def test_an_ambiguous_table_names_the_cause(text, cause):
    with pytest.raises(InputError, match=f"labels: {cause}"):
        read(text).require("locations")
