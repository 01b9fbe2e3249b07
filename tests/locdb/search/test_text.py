"""Ranking, typos, suggestions and exact matches, on the sample and on both back ends."""

import pytest

from locdb.search import indexing
from locdb.search.query import Search
from locdb.search.results import find
from locdb.search.suggest import exact_matches, suggest
from tests import sample


@pytest.fixture(params=["postgresql", "elasticsearch"])
def backend(request, release, search_url, settings):
    settings.ELASTICSEARCH_URL = search_url if request.param == "elasticsearch" else ""
    for build in release.builds.all():
        indexing.index_build(build)
    return request.param


def accessions(proteins):
    return [protein.accession for protein in proteins]


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("HSP60", ["P19882", "P10809"]),  # a gene's own symbol comes before a synonym
        ("actin", ["P60010", "P60709"]),  # the whole name before a part
        ("RPL3 human", ["P39023"]),
        ("catalase cerevisiae", ["P15202"]),
        ("YDL014W", ["P15646"]),
        ("sp|P04637|P53_HUMAN OR P38398.2", ["P04637", "P38398"]),
        ('"nuclear speck"', ["Q01130"]),  # the name of a GO term
        ("rRNA 2'-O-methyltransferase fibrillarin", ["P15646"]),
    ],
)
def test_the_best_match_comes_first(release, backend, q, expected):
    page = find(release, Search(q=q))
    assert (accessions(page.proteins), page.corrected, page.backend) == (expected, None, backend)


@pytest.mark.parametrize(
    ("q", "corrected", "first"),
    [
        ("nucleophosmim", "nucleophosmin", "P06748"),
        ("isnulin", "insulin", "P01308"),
        ("heat shcok protien taxon:9606", "heat shock protein taxon:9606", "P10809"),
        ("fibrill", "fibrill*", "P15646"),
    ],
)
def test_a_typo_is_mended_and_the_page_says_so(release, backend, q, corrected, first):
    page = find(release, Search(q=q))
    assert (page.corrected, page.proteins[0].accession) == (corrected, first)


@pytest.mark.parametrize("q", ["BRCA2", "ACTG", "name:isnulin", '"isnulin"', "insulin taxon:2"])
def test_symbols_fields_and_known_words_are_never_guessed_at(release, backend, q):
    page = find(release, Search(q=q))
    assert (page.total, page.corrected) == (0, None)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("rpl", {"P62829", "P14126", "P39023"}),
        ("heat sh", {"P10809", "P19882"}),
        ("insullin", {"P01308"}),
        ("%%", set()),
    ],
)
def test_suggestions(release, backend, typed, expected):
    assert set(accessions(suggest(release, typed))) == expected


@pytest.mark.parametrize(
    "typed",
    [" p04637 ", "P53_HUMAN", "sp|P04637|P53_HUMAN", "UniProtKB:P04637", "P04637.2", "P04637-2", "Q15086"],
)
def test_an_accession_in_any_form_is_an_exact_match(release, typed):
    assert accessions(exact_matches(release, typed)) == ["P04637"]


def test_a_demerged_accession_matches_both_and_a_gene_none(release):
    assert accessions(exact_matches(release, "P29358")) == ["P31946", "P61981"]
    assert exact_matches(release, "TP53") == exact_matches(release, "P04637;P38398") == []


def test_a_loaded_isoform_wins_in_its_own_release_only(release):
    later = sample.publish_entries({"isoforms": [sample.entry(sample.HUMAN, "P04637-2")]})
    assert accessions(exact_matches(later, "p04637-2")) == ["P04637-2"]
    assert accessions(exact_matches(release, "p04637-2")) == ["P04637"]
