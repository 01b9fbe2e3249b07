import pytest
from django.http import QueryDict
from hypothesis import given, settings
from hypothesis import strategies as st

from locdb.search.conditions import EVERYTHING, All, AnyOf, Curated, InTaxon, KnownAs, Length, Not, Predicted
from locdb.search.parser import MAX_DEPTH, MAX_LENGTH, MAX_TERMS, parse
from locdb.search.query import QueryError, Search


def condition(q, **params):
    return Search.from_params({"q": q, **params}).condition


def test_a_query_in_uniprots_style():
    assert condition("gene:RPL* AND compartment:nucleolus AND ri:[8 TO *] NOT taxon:9606") == All(
        (KnownAs(("gene", "synonym"), "RPL*"), Predicted("nucleolus", 8, 10), Not(InTaxon(9606)))
    )


@pytest.mark.parametrize(
    ("q", "params", "expected"),
    [
        ("  ", {}, EVERYTHING),
        ("*", {}, EVERYTHING),
        ("ri:8", {}, Predicted("", 8, 8)),
        ("length:{10 TO 20}", {}, Length(11, 19)),
        ("length:<=30", {}, Length(0, 30)),
        ("compartment:nucleolus", {"min_ri": 7}, Predicted("nucleolus", 7, 10)),
        ("ri:>7", {"compartment": "nucleolus"}, Predicted("nucleolus", 8, 10)),
        ("compartment:plastid evidence:experimental", {}, Curated("plastid", experimental=True)),
        (
            "compartment:(nucleus OR plastid) ri:>8",
            {},
            AnyOf((Predicted("nucleus", 9), Predicted("plastid", 9))),
        ),
        ("NOT compartment:nucleus ri:>8", {}, All((Not(Predicted("nucleus")), Predicted("", 9)))),
        (
            "compartment:nucleus NOT compartment:plastid",
            {"evidence": "curated"},
            All((Curated("nucleus"), Not(Curated("plastid")))),
        ),
        (
            "compartment:nucleus evidence:curated NOT evidence:predicted",
            {},
            All((Curated("nucleus"), Not(Predicted("nucleus")))),
        ),
    ],
)
def test_reliability_and_evidence_apply_to_the_compartments_beside_them(q, params, expected):
    assert condition(q, **params) == expected


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("gene:a or gene:b", "gene:a OR gene:b"),
        ("ri:[8 to *]", "ri:[8 TO *]"),
        ("name:“heat shock”", 'name:"heat shock"'),
        ("Gene: tp53", "gene:TP53"),
        ('compartment:"Golgi apparatus"', "compartment:golgi-apparatus"),
        ("compartment:GO:0005730", "compartment:nucleolus"),
        ("GO:0005634", "go:GO:0005634"),
        ("organism_id:9606 -reviewed:no", "taxon:9606 NOT reviewed:false"),
        ("NADH - ubiquinone", "NADH ubiquinone"),
        ("DNA & RNA", "DNA RNA"),
    ],
)
def test_habits_of_typing_change_nothing(typed, clean):
    assert condition(typed) == condition(clean)


@pytest.mark.parametrize(
    ("q", "position", "message"),
    [
        ("gene:", 5, "incomplete"),
        ("a AND OR b", 6, "“OR” is out of place"),
        ("x (a OR b", 2, "never closed"),
        ("a) b", 1, "closes nothing"),
        ('a "b c', 2, "quotation mark"),
        ("a gnee:x", 2, "Did you mean gene?"),
        ("compartment:nucleous", 12, "Did you mean nucleolus?"),
        ("a ri:[8 TO 11]", 5, "from 0 to 10"),
        ("ri:[9 TO 3]", 3, "holds no number"),
        ("taxon:human", 6, "not a whole number"),
        ("gene:[a TO b]", 5, "take a range"),
        ("name:k*se", 5, "only at the end"),
        ("gene:a~2", 5, "not supported"),
        ("a" * (MAX_LENGTH + 1), MAX_LENGTH, "characters"),
        ("(" * (MAX_DEPTH + 1) + "a" + ")" * (MAX_DEPTH + 1), MAX_DEPTH, "nested"),
        ("NOT " * 700 + "a", 324, "nested"),
        (" OR ".join(f"P{n}" for n in range(MAX_TERMS + 1)), None, "terms"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_points_at_the_place(q, position, message):
    with pytest.raises(QueryError) as caught:
        parse(q)
    assert message in caught.value.message
    assert caught.value.position == position


def test_a_query_at_the_limits_is_read():
    assert len(parse(" OR ".join(f"P{n:05}" for n in range(MAX_TERMS))).parts) == MAX_TERMS
    assert parse("(gene:a OR gene:b NOT " * MAX_DEPTH + "x" + ")" * MAX_DEPTH)


def test_parameters_survive_a_url():
    search = Search.from_params(
        QueryDict("q=a&compartment=Nucleus,plastid&taxon=2&taxon=3&multiple=no&min_ri=")
    )
    assert search == Search(q="a", compartment=("nucleus", "plastid"), taxon=(2, 3), multiple=False)
    assert Search.from_params(search.params()) == search


@pytest.mark.parametrize(
    "query", ["min_ri=0", "min_ri=3&min_ri=4", "taxon=-1", "evidence=x", "sort=x", "compartment=x"]
)
def test_a_bad_parameter_is_named(query):
    with pytest.raises(QueryError) as caught:
        Search.from_params(QueryDict(query))
    assert caught.value.parameter == query.split("=")[0]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*' ()[]{}"\\:*?~^/+-<>=.a1é\0', " OR ", " NOT ", " TO ", "ri:", "go:"])).map(
        "".join
    )
)
def test_any_text_is_read_or_refused_at_a_place_within_it(q):
    try:
        search = Search(q=q)
        hash((search.condition, search.order))
    except QueryError as error:
        assert 0 <= error.position <= len(q)
