import pytest

from tests import sample


def test_a_page_gives_the_calls_the_evidence_and_the_links(read):
    page = read("/proteins/P04637")
    assert "Nucleus Strong Reliability 9/10 Expected accuracy 93% Probability 87%" in page.text
    assert "Possibly PML body Weak" in page.text
    for words in ("Basis: own entry", "In the training set", "GO neighbours Decided", "P02340 77% 98% 1e-80"):
        assert words in page.text
    assert "Cytoplasm Isoform 2 only" in page.text
    assert page.link("UniProt") == "https://www.uniprot.org/uniprotkb/P04637/entry"
    assert page.link("AlphaFold DB") == "https://alphafold.ebi.ac.uk/entry/P04637"
    assert page.link("QuickGO").endswith("geneProductId=P04637")
    assert page.link("PMID 11025664") == "https://pubmed.ncbi.nlm.nih.gov/11025664/"
    assert page.context["detail"].sequence in page.text


@pytest.mark.parametrize(
    ("accession", "words"),
    [
        ("P04040", "Prediction and curation disagree. Predicted: cytoplasm. Curated: peroxisome."),
        ("P62829", "agree in part. Predicted, but not curated: nucleus."),
        ("P60709", "Prediction and curation agree."),
        ("P02545", "supposes that the protein is in the nucleus"),
        ("P62805", "no curated location"),
        ("P01858", "No prediction: the sequence has fewer than 10 residues."),
        ("P01308", "Signal peptide (UniProt) 1–24"),
        ("P00533", "Hydrophobic segment (computed) 5–25"),
        ("P61981", "No homolog’s annotation was used."),
    ],
)
def test_a_page_says_what_is_special(read, accession, words):
    assert words in read(f"/proteins/{accession}").text


@pytest.mark.parametrize("sought", ["p04637", "P53_HUMAN", "sp|P04637|P53_HUMAN", " P04637 "])
def test_an_accession_or_entry_name_goes_straight_to_the_protein(read, sought):
    assert read("/search", q=sought).address == read(f"/proteins/{sought}").address == "/proteins/P04637"


@pytest.mark.parametrize("sought", ["Q15086", "P04637-2"])
def test_a_secondary_accession_or_isoform_redirects_and_says_so(read, sought):
    page = read(f"/proteins/{sought}")
    assert page.address == f"/proteins/P04637?for={sought}"
    assert f"You asked for {sought}." in page.text


def test_a_demerged_accession_offers_each_entry(read):
    page = read("/proteins/P29358")
    assert "YWHAB" in read(page.link("P31946")).text
    assert "YWHAG" in read(page.link("P61981")).text


def test_an_id_that_two_proteomes_use_leads_to_the_right_one(read):
    odd = "contig/1|g1?x#y"
    sample.publish_entries(
        {
            name: [sample.entry(sample.YEAST, odd, name=f"Of {name}", entry_name="")]
            for name in ("first", "second")
        }
    )
    page = read(read("/search", proteome="second").link(odd))
    assert "Of second" in page.text
    assert "AlphaFold" not in page.text
    assert "stands for several entries" in read("/search", q=odd).text


def test_an_unknown_accession_offers_a_search(read):
    page = read("/proteins/TP53", status=404)
    assert "P04637" in read(page.link("Search for it as text")).text


def test_names_from_files_stay_text(read):
    markup = '<script>alert("x")</script>'
    sample.publish_entries(
        {"odd": [sample.entry(sample.HUMAN, "X1", genes=markup, name=markup, organism=markup)]}
    )
    for address in ("/proteins/X1", "/search?proteome=odd", "/proteomes/odd", "/search/suggestions?q=X1"):
        page = read(address)
        assert markup in page.text
        assert all("src" in attributes for tag, attributes in page.tags if tag == "script")
