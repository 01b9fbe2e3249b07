"""Conditions as SQL. Every value from a user passes through psycopg's `quote`, or is an integer."""

from collections.abc import Iterable

from psycopg.sql import quote

from locdb.catalogue.models import Identifier, Protein, Release
from locdb.search import conditions as c
from locdb.search import holdings
from locdb.search.fields import TEXTS
from locdb.search.ordering import NUMBER_COLUMNS, Order
from predictors.compartments import COMPARTMENTS

PROTEINS, IDENTIFIERS = Protein._meta.db_table, Identifier._meta.db_table
FEW_TERMS = 150

_POSITIONS = {slug: position for position, slug in enumerate(COMPARTMENTS, 1)}
_WEIGHTS = dict(zip(TEXTS, "ABCD", strict=True))
_LIKE = str.maketrans({"*": "%", "?": "_", "%": r"\%", "_": r"\_", "\\": r"\\"})


def integers(values: Iterable[int], kind: str = "integer") -> str:
    return f"'{{{','.join(map(str, values))}}}'::{kind}[]"


def where(release: Release, condition: c.Condition, placements: bool = False) -> str:
    """A test of a protein's row, or with `placements` of a row of placements or of their counts."""

    def sql(part: c.Condition) -> str:
        match part:
            case c.All(parts):
                return f"({' AND '.join(map(sql, parts)) or 'true'})"
            case c.AnyOf(parts):
                return f"({' OR '.join(map(sql, parts)) or 'false'})"
            case c.Not(inner):
                return f"({sql(inner)}) IS NOT TRUE"  # an unknown value is not a match, so its negation is
            case c.FreeText(meaning=meaning):
                return sql(meaning)
            case c.Predicted(slug, lowest, highest):
                column = (
                    f"reliabilities[{_POSITIONS[slug]}]" if slug and not placements else "reliability_index"
                )
                return f"{column} BETWEEN {lowest:d} AND {highest:d}"
            case c.Curated(slug, experimental):
                column = "experimental" if experimental else "curated"
                return (
                    column
                    if placements
                    else f"{quote(slug)} = ANY({column})"
                    if slug
                    else f"{column} <> '{{}}'"
                )
            case c.Equals("name", value):
                return f"{sort_key('name')} = {quote(value)}"
            case c.Equals(column, value):
                return f"{column} = {quote(value)}"
            case c.Length(lowest, highest):
                return f"length BETWEEN {lowest:d} AND {highest:d}"
            case c.InTaxon(taxon):
                return f"taxon_id = ANY({integers(holdings.taxa_under(release, taxon))})"
            case c.InProteome(proteome):
                return f"build_id = ANY({integers(holdings.builds_of(release, proteome))})"
            case c.KnownAs():
                return _known_as(part)
            case c.Phrase(texts, words, prefix):
                flags = "*" * prefix + ("" if texts == TEXTS else "".join(_WEIGHTS[text] for text in texts))
                lexemes = [f"'{word}':{flags}".rstrip(":") for word in words]  # words hold no punctuation
                return f"words @@ {quote(' <-> '.join(lexemes))}::tsquery"
            case c.HasTerm():
                return _has_term(holdings.go_terms(release, part))
        raise TypeError(part)

    return sql(condition)


def _known_as(condition: c.KnownAs) -> str:
    kinds = ", ".join(map(quote, condition.kinds))
    like = quote(condition.pattern.translate(_LIKE))
    owners = f"SELECT protein_id FROM {IDENTIFIERS} WHERE key LIKE {like} AND kind IN ({kinds})"
    # An array can join other indexes in an OR. A subquery is hashed, which suits the many hits of a wildcard.
    return f"id IN ({owners})" if condition.has_wildcards else f"id = ANY(ARRAY({owners}))"


def _has_term(terms: list[int]) -> str:
    if len(terms) > FEW_TERMS:  # && compares every pair, while ANY looks in a hash table
        return f"EXISTS (SELECT FROM unnest(go_terms) term WHERE term = ANY({integers(terms)}))"
    return f"go_terms && {integers(terms)}" if terms else "false"


def sort_key(column: str) -> str:
    """Index documents take their sort keys from here too. Bytes order alike everywhere, unlike locales."""
    if column in ("accession", *NUMBER_COLUMNS):
        return column
    return f"nullif(lower(left({column}, 200) COLLATE \"C\"), '')"


def sort_value(release: Release, order: Order) -> str:
    match order.column:
        case "relevance":
            points = (f"CASE WHEN {where(release, test)} THEN {n:d} ELSE 0 END" for test, n in order.ranking)
            return f"-({' + '.join(points)})"
        case "proteome":
            return "0"
        case "accession" | "length":
            return order.column
    return f"coalesce({sort_key(order.column)}, {quote(order.missing)})"
