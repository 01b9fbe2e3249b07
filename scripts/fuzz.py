"""Fuzzes one of our parsers with atheris. Any error but a refusal with a message is a find.

python scripts/fuzz.py comments|proteins|identifiers|lists|tables|queries [-max_total_time=30]
"""

import io
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "locdb.settings")
django.setup()  # the query parser names the models; it asks no database

with atheris.instrument_imports(include=["loaders", "locdb.search"]):
    from loaders.errors import LocdbError
    from loaders.id_lists import read_id_list
    from loaders.identifiers import parse_identifier
    from loaders.proteins import read_proteins
    from loaders.tables import read_table
    from loaders.uniprot.comments import parse_locations
    from locdb.search.query import Search


def comments(data: bytes) -> None:
    assert all(each.location for each in parse_locations(data.decode(errors="replace")))


def proteins(data: bytes) -> None:
    for record in read_proteins(io.BytesIO(data)):
        assert record.accession
        assert not record.sequence.strip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")


def identifiers(data: bytes) -> None:
    assert all(bool(m.flag) != bool(m.keys) for m in parse_identifier(data.decode(errors="replace")))


def lists(data: bytes) -> None:
    assert read_id_list(io.BytesIO(data)).ids


def tables(data: bytes) -> None:
    table = read_table(io.BytesIO(data), ["accession", "locations"])
    assert all(len(row.cells) == len(table.header) for row in table.rows)


def queries(data: bytes) -> None:
    search = Search.from_params({"q": data.decode(errors="replace")})
    assert search.condition is not None and search.order


SEEDS = {
    comments: ["SUBCELLULAR LOCATION: [Isoform 2]: Nucleus {ECO:0000269|PubMed:1}; Lipid-anchor. Note=A."],
    proteins: [
        ">sp|P1|A_B Name OS=Homo sapiens OX=9606 GN=A\nMEEPQSDPSV*\n>b pep gene:G [Mus musculus]\n1 acgt\n",
        "Entry\tProtein names\tOrganism (ID)\tSignal peptide\tSequence\nP1\tA (B)\t2\tSIGNAL 1..2\tME\n",
        "ID   A Reviewed;\nAC   P1;\nGN   Name=a;\nDR   GO; GO:1; C:a; IDA:b.\n"
        "SQ   SEQUENCE 2 AA;\n     ME\n//\n",
        '<uniprot><entry><accession>P1</accession><comment type="subcellular location"><subcellularLocation>'
        '<location evidence="1">A</location><location>B</location></subcellularLocation>'
        "</comment></entry></uniprot>",
    ],
    identifiers: ["sp|P04637-2|P53_HUMAN;CON__P1", "1-Mar", "03/09/2024", "2024-03-01", "UniProtKB:P04637.2"],
    lists: [
        'Title\nGene,fold\nTP53,1.5\n"P04637;P38398",2\n',
        "TP53 1\nMYC 2\n",
        "Gene\n1. Mrz\nA\n",
        ">a\nME\n",
    ],
    tables: ['Title\naccession;locations\nP1;"a;b"\n', "accession locations\nP1 a\n"],
    queries: [
        'gene:RPL* AND compartment:nucleolus AND ri:[8 TO *] NOT (taxon:9606 OR "a b")',
        "length:{1 TO 5} go:5634",
    ],
}

if __name__ == "__main__":
    target = {each.__name__: each for each in SEEDS}[sys.argv[1]]

    def run(data: bytes) -> None:
        with suppress(LocdbError):
            target(data)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[target]):
            Path(corpus, str(number)).write_text(seed)
        atheris.Setup([sys.argv[0], corpus, "-max_total_time=30", "-timeout=5", *sys.argv[2:]], run)
        atheris.Fuzz()
