"""One contract for both back ends. What to expect is worked out here, from the records that were loaded."""

# ruff: noqa: E501
import random
from dataclasses import replace
from typing import NamedTuple

import pytest
from django.db import transaction
from django.test import override_settings

from locdb.catalogue.loading import load_build, settle
from locdb.catalogue.models import Build, Protein, Release, ReleaseCount
from locdb.search import indexing, postgres, sql
from locdb.search.ordering import SORTS
from locdb.search.query import Search
from locdb.search.results import facets, find, stream
from predictors.compartments import with_parents
from tests import sample

SIZES = {sample.YEAST: 300, sample.HUMAN: 10_100, sample.E_COLI: 100}  # past Elasticsearch's window of 10,000
NAMES = ["Heat shock protein", "Shock heat kinase", "Ribosomal protein L3", "5'-3' exonuclease", "Éclair", ""]
CALLS = [
    "nucleus:{} nucleolus:{}",
    "nucleus:{}",
    "cytoskeleton:{}",
    "cytoplasm:{} nucleus:{}",
    "mitochondrion:{}",
]
CURATED = ["", "cytoplasm:IEA", "", "nucleolus:IDA", "mitochondrion:IDA nucleus:IEA"]


class Known(NamedTuple):
    accession: str
    proteome: str
    genes: list[str]
    name: str
    length: int
    first: int
    ri: dict[str, int]
    curated: set[str]
    experimental: set[str]
    reviewed: bool | None


def make(proteome, number, generator):
    calls = generator.choice(CALLS).format(generator.randint(1, 10), generator.randint(1, 10))
    genes = generator.choice(["", f"RPL{number % 40}", f"HLA-{number % 7} rps{number % 9}", "100%_a"])
    name, curated = (
        generator.choice(NAMES),
        generator.choice(CURATED[:2] if proteome == sample.E_COLI else CURATED),
    )
    fields = {"sequence": "M" * generator.randint(20, 60), "reviewed": generator.choice([True, False, None])}
    if number % 50 == 0:
        calls, fields = "", fields | {"status": "too-short", "taxon": None}
    accession = f"X{generator.randrange(10**9)}"
    ri = {slug: int(index) for slug, index in (call.split(":") for call in calls.split())}
    first = next(iter(ri.values()), 0)
    if "cytoskeleton" in ri:
        ri["cytoplasm"] = first
    codes = dict(each.split(":") for each in curated.split())
    channels = with_parents(codes), with_parents(slug for slug in codes if codes[slug] == "IDA")
    length = len(fields["sequence"])
    known = Known(accession, proteome, genes.split(), name, length, first, ri, *channels, fields["reviewed"])
    return known, sample.entry(proteome, accession, "", genes, name, calls, curated, **fields)


@pytest.fixture(scope="module")
def corpus(django_db_setup, django_db_blocker, search_url):
    """A release beside the sample's, whose rows must never show. It is rolled back afterwards."""
    generator, proteins = random.Random(1), []
    with django_db_blocker.unblock(), transaction.atomic(), override_settings(ELASTICSEARCH_URL=search_url):
        release = Release.objects.create(name="contract", protein_count=sum(SIZES.values()))
        for proteome, size in SIZES.items():
            known, entries = zip(*(make(proteome, number, generator) for number in range(size)), strict=True)
            build = load_build(
                Build(proteome=proteome), entries, [p.accession for p in known], sample.ontology()
            )
            release.builds.add(build)
            counts = build.counts.values(*(f.name for f in ReleaseCount._meta.fields[1:-1]))
            ReleaseCount.objects.bulk_create(ReleaseCount(release=release, **row) for row in counts)
            proteins += sorted(known)
        settle()
        for build in Build.objects.all():
            indexing.index_build(build)
        ids = dict(release.proteins().values_list("accession", "pk"))
        yield release, {ids[protein.accession]: protein for protein in proteins}
        transaction.set_rollback(True)


@pytest.fixture(params=["postgresql", "elasticsearch"])
def backend(request, corpus, search_url, settings, monkeypatch):
    settings.ELASTICSEARCH_URL = search_url if request.param == "elasticsearch" else ""
    if request.param == "elasticsearch":  # so that a silent fall-back cannot pass
        for name in ("hits", "counts", "organisms"):
            monkeypatch.delattr(postgres, name)
    return request.param


def walk(release, search, size):
    pages = [find(release, search, size)]
    while pages[-1].next_cursor:
        pages.append(find(release, search, size, pages[-1].next_cursor))
    return pages


def gene(protein, start):
    return any(each.upper().startswith(start) for each in protein.genes)


def has_taxon(protein, *proteomes):
    return protein.proteome in proteomes and bool(protein.ri)


FILTERS = {
    "": lambda p: True,
    "length:[1 TO *]": lambda p: True,
    "compartment:nucleus": lambda p: "nucleus" in p.ri,
    "compartment:cytoplasm ri:[8 TO *]": lambda p: p.ri.get("cytoplasm", 0) >= 8,
    "compartment:nucleus evidence:experimental": lambda p: "nucleus" in p.experimental,
    "compartment:nucleus evidence:any ri:>8": lambda p: "nucleus" in p.curated or p.ri.get("nucleus", 0) > 8,
    "compartment:nucleus evidence:curated NOT evidence:predicted": lambda p: "nucleus" in p.curated - {*p.ri},
    "compartment:nucleus multiple:true taxon:4751": lambda p: {"nucleus", "cytoplasm"} <= {*p.ri} and p.proteome == sample.YEAST,
    "compartment:(nucleolus OR mitochondrion) ri:10": lambda p: 10 in (p.ri.get("nucleolus"), p.ri.get("mitochondrion")),
    "compartment:nucleolus OR taxon:2": lambda p: "nucleolus" in p.ri or has_taxon(p, sample.E_COLI),
    "compartment:nucleus (ri:10 OR evidence:experimental) NOT multiple:true": lambda p: (p.ri.get("nucleus") == 10 or "nucleus" in p.experimental) and not {"nucleus", "cytoplasm"} <= {*p.ri},
    "NOT compartment:nucleus": lambda p: "nucleus" not in p.ri,
    "NOT ri:[3 TO *]": lambda p: p.first < 3,
    "evidence:curated ri:1": lambda p: p.curated and p.first == 1,
    "NOT evidence:experimental length:20": lambda p: not p.experimental and p.length == 20,
    "taxon:2759": lambda p: has_taxon(p, sample.HUMAN, sample.YEAST),
    "NOT taxon:9606": lambda p: not has_taxon(p, sample.HUMAN),
    "taxon:33090": lambda p: False,
    "proteome:up000000625 location:mitochondrion": lambda p: p.proteome == sample.E_COLI and "mitochondrion" in p.ri,
    "gene:RPL* AND compartment:nucleolus AND ri:[8 TO *] NOT taxon:9606": lambda p: gene(p, "RPL") and p.ri.get("nucleolus", 0) >= 8 and p.proteome != sample.HUMAN,
    "gene:rpl3": lambda p: "RPL3" in p.genes,
    "gene:RP?1": lambda p: {"RPL1", "rps1"} & {*p.genes},
    "gene:*%_a": lambda p: "100%_a" in p.genes,
    "gene:1_0*": lambda p: False,
    "NOT gene:* NOT reviewed:true": lambda p: not p.genes and not p.reviewed,
    'name:"heat shock"': lambda p: p.name == NAMES[0],
    "name:(heat shock) organism:coli": lambda p: p.name in NAMES[:2] and p.proteome == sample.E_COLI,
    "name:ribo*": lambda p: p.name == NAMES[2],
    "name:homo": lambda p: False,
    'go:"mitochondrion" go:GO:0005634': lambda p: "mitochondrion" in p.curated or {"mitochondrion", "nucleus"} <= {*p.ri},
    "HLA-3": lambda p: "HLA-3" in p.genes,
    "ÉCLAIR cerevisiae": lambda p: p.name == NAMES[4] and p.proteome == sample.YEAST,
    "5'-3' exonuclease [coli]": lambda p: p.name == NAMES[3] and p.proteome == sample.E_COLI,
    "\"'; DROP TABLE x; --\\\\ %s\"": lambda p: False,
    "insulin": lambda p: False,  # only in the other release
}  # fmt: skip


@pytest.mark.parametrize("q", FILTERS)
def test_a_filter_gives_exactly_the_proteins_that_fit(corpus, backend, q):
    release, proteins = corpus
    expected = [pk for pk, protein in proteins.items() if FILTERS[q](protein)]
    search = Search(q=q, sort="proteome")
    pages = walk(release, search, 4000)
    assert [pk for page in pages for pk in page.ids] == expected
    assert {page.total for page in pages} == {len(expected)}
    assert [pk for batch in stream(release, search) for pk in batch] == expected


@pytest.mark.parametrize("sort", SORTS)
def test_pages_follow_the_streams_order_both_ways(corpus, backend, sort):
    release, _ = corpus
    search = Search(q="(shock OR HLA-1 OR nucleolus OR NOT gene:*) length:20", sort=sort)
    pages = walk(release, search, 60)
    assert len(pages) > 2 and {page.backend for page in pages} == {backend}
    assert [pk for page in pages for pk in page.ids] == [
        pk for batch in stream(release, search) for pk in batch
    ]
    assert find(release, search, 60, pages[-1].previous_cursor) == pages[-2]
    assert find(release, search, 60, pages[1].previous_cursor) == pages[0]


@pytest.mark.parametrize("sort", ["proteome", "-proteome"])
def test_browsing_goes_back_and_forth_across_builds(corpus, sort, monkeypatch):
    monkeypatch.setattr("locdb.search.tallies.BUILDS_PER_QUERY", 2)
    release, proteins = corpus
    search = Search(compartment=("nucleolus",), min_ri=9, sort=sort)
    pages = walk(release, search, 50)
    expected = [pk for pk, protein in proteins.items() if protein.ri.get("nucleolus", 0) >= 9]
    assert [pk for page in pages for pk in page.ids] == sorted(expected, reverse=sort == "-proteome")
    assert [find(release, search, 50, page.previous_cursor) for page in pages[1:]] == pages[:-1]


@pytest.mark.parametrize("descending", [False, True])
def test_sorting_ignores_case_and_puts_the_empty_last(corpus, backend, descending):
    release, proteins = corpus
    pages = walk(release, Search(sort="-gene" if descending else "gene"), 4000)
    genes = ["".join(proteins[pk].genes[:1]).lower() for page in pages for pk in page.ids]
    assert len(genes) == len(proteins)
    assert genes == sorted(filter(None, genes), reverse=descending) + [""] * genes.count("")


@pytest.mark.parametrize(
    "search",
    [
        Search(taxon=(2759,), min_ri=6),
        Search(compartment=("nucleus",), evidence="any", min_ri=9),
        Search(q="shock length:20", compartment=("nucleus",), taxon=(9606,)),
        Search(q="shock length:21", evidence="any", min_ri=8, multiple=True),
        Search(q="compartment:nucleolus length:[20 TO 22]", evidence="curated"),
    ],
    ids=str,
)
def test_a_facets_count_is_the_total_that_choosing_it_gives(corpus, backend, search):
    release, _ = corpus
    found = facets(release, search)
    assert all(found[name] for name in ("compartment", "taxon", "min_ri", "evidence", "multiple"))
    for name, values in found.items():
        for facet in values:
            chosen = Search.from_params(search.params() | {name: facet.value})
            assert facet.count == sum(map(len, stream(release, replace(chosen, sort="length"))))
            assert facet.selected == (chosen == search)


def test_a_word_of_many_go_terms_finds_the_same(corpus, monkeypatch):
    release, _ = corpus
    expected = Protein.objects.filter(build__releases=release, go_terms__overlap=[5634, 5730]).count()
    monkeypatch.setattr(sql, "FEW_TERMS", 0)
    assert find(release, Search(q="go:nucle*")).total == expected > 0
