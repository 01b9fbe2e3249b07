"""One invented entry in each of UniProt's formats must give one record."""

import csv
import gzip
import io
import tracemalloc

import pytest
from msgspec.structs import replace

from loaders.errors import InputError
from loaders.proteins import read_proteins
from loaders.records import GoAnnotation, LocationComment, ProteinRecord, SequenceFeature

SEQUENCE = "MEEPQSDPSVEPPLSQETFS"
RECORD = ProteinRecord(
    accession="P00001",
    sequence=SEQUENCE,
    entry_name="TEST_ECOLI",
    name="tRNA (guanine-N(7)-)-methyltransferase",
    gene="tstA",
    synonyms=("old1", "old2"),
    organism="Escherichia coli (strain K12)",
    taxon=83333,
    reviewed=True,
    secondary_accessions=("Q00002", "Q00003"),
    cross_references=(("locus", "b0001"), ("RefSeq", "NP_1.1"), ("RefSeq", "NM_1.2"), ("HGNC", "HGNC:1")),
    go=(GoAnnotation("GO:0005737", "IDA"),),
    locations=(
        LocationComment(
            "Cell membrane", ("ECO:0000269",), ("PubMed:1", "Ref.3"), "Single-pass membrane protein"
        ),
        LocationComment("Nucleus, nucleolus", isoform="Isoform 2"),
    ),
    features=(SequenceFeature("signal-peptide", 1, 5), SequenceFeature("transmembrane", 7, 19, "Helical")),
)

FLAT = """\
ID   TEST_ECOLI              Reviewed;          20 AA.
AC   P00001; Q00002;
AC   Q00003;
DE   RecName: Full=tRNA (guanine-N(7)-)-methyltransferase {ECO:0000305};
DE   AltName: Full=Another name;
GN   Name=tstA {ECO:0000303|PubMed:1,
GN   ECO:0000312|EMBL:X1.1}; Synonyms=old1, old2; OrderedLocusNames=b0001;
OS   Escherichia coli (strain K12) (Bacterium coli).
OX   NCBI_TaxID=83333 {ECO:0000313|EMBL:X1.1};
RP   SUBCELLULAR LOCATION.
ZZ   A line type from the future.
CC   -!- FUNCTION: Binds in the Nucleus.
CC   -!- SUBCELLULAR LOCATION: Cell membrane {ECO:0000269|PubMed:1,
CC       ECO:0000269|Ref.3}; Single-
CC       pass membrane protein {ECO:0000255}. Note=Leaves. Mitochondrion.
CC   -!- SUBCELLULAR LOCATION: [Isoform 2]: Nucleus,
CC       nucleolus.
CC   ---------------------------------------------------------------------------
CC   Copyrighted by nobody.
DR   EMBL; X1; AAA1.1; -; mRNA.
DR   RefSeq; NP_1.1; NM_1.2. [P00001-1]
DR   HGNC; HGNC:1; tstA.
DR   GO; GO:0005737; C:cytoplasm; IDA:EcoCyc.
FT   SIGNAL          1..5
FT                   /evidence="ECO:0000255"
FT   TRANSIT         1..?
FT   TRANSMEM        7..19
FT                   /note="Helical"
SQ   SEQUENCE   20 AA;  2200 MW;  0 CRC64;
     MEEPQSDPSV EPPLSQETFS
//
"""

ENTRY = f"""\
<entry dataset="Swiss-Prot">
<accession>P00001</accession><accession>Q00002</accession><accession>Q00003</accession><name>TEST_ECOLI</name>
<protein><recommendedName><fullName>{RECORD.name}</fullName></recommendedName></protein>
<gene><name type="primary">tstA</name><name type="synonym">old1</name><name type="synonym">old2</name>
<name type="ordered locus">b0001</name></gene>
<organism><name type="scientific">{RECORD.organism}</name>
<dbReference type="NCBI Taxonomy" id="83333"/></organism>
<comment type="subcellular location"><subcellularLocation><location evidence="1 2">Cell membrane</location>
<topology evidence="3">Single-pass membrane protein</topology></subcellularLocation>
<text>Leaves.</text></comment>
<comment type="subcellular location"><molecule>Isoform 2</molecule>
<subcellularLocation><location>Nucleus</location><location>Nucleolus</location></subcellularLocation></comment>
<dbReference type="RefSeq" id="NP_1.1"><molecule id="P00001-1"/>
<property type="nt" value="NM_1.2"/></dbReference>
<dbReference type="HGNC" id="HGNC:1"><property type="gene designation" value="tstA"/></dbReference>
<dbReference type="GO" id="GO:0005737"><property type="evidence" value="ECO:0000314"/></dbReference>
<feature type="signal peptide"><location><begin position="1"/><end position="5"/></location></feature>
<feature type="transit peptide"><location><begin position="1"/><end status="unknown"/></location></feature>
<feature type="transmembrane region" description="Helical">
<location><begin position="7"/><end position="19"/></location></feature>
<evidence type="ECO:0000269" key="1"><source><dbReference type="PubMed" id="1"/></source></evidence>
<evidence type="ECO:0000269" key="2"><source ref="3"/></evidence><evidence type="ECO:0000255" key="3"/>
<sequence length="20">{SEQUENCE}</sequence>
</entry>
"""
XML = f'<?xml version="1.0"?>\n<uniprot xmlns="https://uniprot.org/uniprot">\n{ENTRY}</uniprot>\n'

CELLS = {
    "Entry": "P00001",
    "Reviewed": "reviewed",
    "Entry Name": "TEST_ECOLI",
    "Protein names": f"{RECORD.name} (EC 2.1.1.33) (tRNA(m7G46) MTase) [Cleaved into: Part (P)]",
    "Gene Names": "tstA old1 old2",
    "Gene Names (ordered locus)": "b0001",
    "Organism": f"{RECORD.organism} (Bacterium coli)",
    "Organism (ID)": "83333",
    "Sequence": SEQUENCE,
    "Gene Ontology (GO)": "cytoplasm [GO:0005737]",
    "Gene Ontology IDs": "GO:0005737",
    "RefSeq": "NP_1.1 [P00001-1];NM_1.2;",
    "HGNC": "HGNC:1;",
    "Subcellular location [CC]": "SUBCELLULAR LOCATION: Cell membrane "
    "{ECO:0000269|PubMed:1, ECO:0000269|Ref.3}; "
    "Single-pass membrane protein. Note=Leaves.; SUBCELLULAR LOCATION: [Isoform 2]: Nucleus, nucleolus.",
    "Signal peptide": 'SIGNAL 1..5; /evidence="ECO:0000255"',
    "Transmembrane": 'TRANSMEM 7..19; /note="Helical"; /evidence="ECO:0000255"',
    "Mass": "",
}
TSV = "\t".join(CELLS) + "\n" + "\t".join(CELLS.values()) + "\n"
FROM_TSV = replace(RECORD, secondary_accessions=(), go=(GoAnnotation("GO:0005737"),))
FASTA = f">P00001\n{SEQUENCE}\n"
FORMATS = {
    "flat": (FLAT, RECORD),
    "xml": (XML, RECORD),
    "tsv": (TSV, FROM_TSV),
    "fasta": (FASTA, ProteinRecord(accession="P00001", sequence=SEQUENCE)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_format_and_the_compression_are_told_from_the_content(name, tmp_path):
    text, record = FORMATS[name]
    (tmp_path / "unpacked.gz").write_text(text)
    (tmp_path / "packed.txt").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")))
    assert list(read_proteins(tmp_path / "unpacked.gz")) == [record]
    assert list(read_proteins(tmp_path / "packed.txt")) == [record]
    assert list(read_proteins(io.BytesIO(gzip.compress(text.encode())))) == [record]


@pytest.mark.parametrize("separator", "\t,;")
def test_uniprots_table_as_a_spreadsheet_saves_it(separator):
    text = io.StringIO()
    rows = [["My proteins"], [], [f" {name.upper()}" for name in CELLS], [""] * len(CELLS), CELLS.values()]
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    assert list(read_proteins(io.BytesIO(text.getvalue().encode()))) == [FROM_TSV]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(FLAT.encode())[:-20], "cut short"),
        (gzip.compress(FASTA.encode())[:-8] + bytes(8), "damaged"),
        (FLAT[:-3].encode(), "TEST_ECOLI: .*cut short"),
        (FLAT.replace(" EPPLSQETFS", "").encode(), "TEST_ECOLI: .*as long as its SQ line"),
        (XML[:-5].encode(), "cut short"),
        (TSV[:-30].encode(), "line 2: .*cut short"),
        (TSV.replace("83333", "E. coli").encode(), "line 2"),
        (b"\n<html><body>502 Bad Gateway</body></html>", "web page"),
        (b'<?xml version="1.0"?><Error>AccessDenied</Error>', "not UniProt's XML"),
        (b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><uniprot>&b;</uniprot>', "other XML"),
        (b'{"results": []}', "not FASTA"),
        (FASTA.encode("utf-16"), "UTF-8"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_by_name(data, cause, tmp_path):
    (tmp_path / "download").write_bytes(data)
    with pytest.raises(InputError, match=f"download: .*{cause}"):
        list(read_proteins(tmp_path / "download"))


def test_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="nowhere: No such file"):
        list(read_proteins(tmp_path / "nowhere"))


def test_the_unpacked_size_can_be_limited():
    with pytest.raises(InputError, match=r"upload: the file is larger than 0\.01 MB"):
        list(read_proteins(io.BytesIO(gzip.compress(FASTA.encode() * 1000)), "upload", max_size=10_000))


@pytest.mark.parametrize("name", ["flat", "xml"])
def test_memory_does_not_grow_with_the_file(name, tmp_path):
    def peak(count):
        (tmp_path / name).write_text(FLAT * count if name == "flat" else XML.replace(ENTRY, ENTRY * count))
        tracemalloc.start()
        assert sum(1 for _ in read_proteins(tmp_path / name)) == count
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    assert peak(300) < peak(30) + 300_000
