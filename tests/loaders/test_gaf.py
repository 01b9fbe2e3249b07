import pytest

from loaders.errors import InputError
from loaders.gaf import GoAnnotations, read_gaf
from loaders.records import GoAnnotation, ProteinRecord

TERM = "GO:0000002"


def line(product="UniProtKB:P00001", qualifier="", term=TERM, evidence="IDA", taxon="taxon:9606", form=""):
    cells = [*product.split(":", 1), "GEN1", qualifier, term, "PMID:1", evidence, "", "C", "Name"]
    return "\t".join([*cells, "YAL001C|a description", "protein", taxon, "20300101", "Us", "", form]) + "\n"


@pytest.fixture
def gaf(tmp_path):
    def write(*lines):
        (tmp_path / "a.gaf").write_text("!gaf-version: 2.2\n" + "".join(lines))
        return tmp_path / "a.gaf"

    return write


def protein(accession="P00001", **fields):
    return ProteinRecord(accession=accession, sequence="", **fields)


def test_taxa_with_and_without_a_prefix(gaf):
    path = gaf(line(taxon="9606"), line(taxon="taxon:9606|taxon:562"), line(taxon="NCBITaxon:9606"))
    assert [each.taxon for each in read_gaf(path)] == [9606] * 3


def test_not_and_nd_are_never_positive(gaf, ontology):
    negations = [
        line(qualifier=each) for each in ("NOT", "NOT|located_in", "colocalizes_with|NOT", "does_NOT_enable")
    ]
    annotations = GoAnnotations([gaf(*negations, line(evidence="ND"))], ontology)
    assert annotations.annotate(protein()).go == ()
    assert (annotations.report()["negated"], annotations.report()["no_data"]) == (4, 1)


def test_old_ids_are_mapped_and_the_rest_counted(gaf, ontology):
    terms = ("GO:0000020", "GO:0000005", "GO:0000007", "GO:9999999")
    annotations = GoAnnotations([gaf(*(line(qualifier="located_in", term=term) for term in terms))], ontology)
    assert annotations.annotate(protein()).go == (GoAnnotation(TERM, "IDA", "PMID:1"),)
    assert (annotations.report()["remapped"], annotations.report()["unknown_term"]) == (2, 2)


def test_other_databases_join_through_cross_references_and_the_rest_is_counted(gaf, ontology):
    lines = line("SGD:S1", form="UniProtKB:P00001"), line("MGI:MGI:2"), line("FB:FBgn3"), line("ZFIN:ZDB-4")
    annotations = GoAnnotations([gaf(*lines, line("UniProtKB:Q00005"))], ontology)
    proteins = [
        protein(gene="GEN1"),
        protein("P00002", cross_references=(("MGI", "MGI:2"),)),
        protein("P00003", cross_references=(("FlyBase", "FBgn3"),)),
        protein("P00004"),
        protein("P00005", secondary_accessions=("Q00005",)),
    ]
    joined = [annotations.annotate(each) for each in proteins]
    assert [len(each.go) for each in joined] == [1, 1, 1, 0, 1]
    assert (joined[0].synonyms, joined[0].cross_references) == (("YAL001C",), (("SGD", "S1"),))
    assert (annotations.report()["joined"], annotations.report()["unmatched"]) == (4, 1)


def test_a_records_own_terms_are_mapped_and_aspects_can_be_chosen(ontology):
    record = protein(go=(GoAnnotation("GO:0000020", "IEA"), GoAnnotation("GO:0000008", "IDA")))
    assert GoAnnotations([], ontology, aspects="C").annotate(record).go == (GoAnnotation(TERM, "IEA"),)


def test_a_file_cut_short_is_refused_at_its_line(gaf):
    with pytest.raises(InputError, match=r"a\.gaf: line 3: .*cut short"):
        list(read_gaf(gaf(line(), line()[:40])))
