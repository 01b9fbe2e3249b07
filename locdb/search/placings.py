"""Counting by compartment, reliability and evidence from a small table, instead of protein by protein.

The table says how many proteins are placed in each way, as the catalogue's `Count` does. One such table
answers every facet of a search.
"""

from collections.abc import Iterable
from typing import NamedTuple

from locdb.search import conditions as c

_LOCATIONS = (c.Predicted, c.Curated)


class Placing(NamedTuple):
    compartment: str  # empty in the one placing that each protein has for itself
    reliability_index: int
    curated: bool
    experimental: bool
    multiple: bool


Table = dict[str, list[tuple[Placing, int]]]


def table_of(counts: Iterable[tuple[Placing, int]]) -> Table:
    table: Table = {}
    for placing, proteins in counts:
        table.setdefault(placing.compartment, []).append((placing, proteins))
    return table


def split(condition: c.Condition) -> tuple[c.Condition, c.Condition]:
    """The part that one placing can satisfy, and the rest, which chooses the proteins of the table."""
    parts = c.conjuncts(condition)
    placed = c.all_of(part for part in parts if all(map(_is_recorded, c.leaves(part))))
    slugs = {leaf.compartment for leaf in c.leaves(placed) if isinstance(leaf, _LOCATIONS)}
    if not (slugs <= {""} or (len(slugs) == 1 and _needs_placing(placed))):
        return c.EVERYTHING, condition
    return placed, c.all_of(part for part in parts if part not in c.conjuncts(placed))


def compartment_of(placed: c.Condition) -> str:
    return next((leaf.compartment for leaf in c.leaves(placed) if isinstance(leaf, _LOCATIONS)), "")


def count(table: Table, placed: c.Condition) -> int:
    return sum(n for placing, n in table.get(compartment_of(placed), ()) if _fits(placing, placed))


def _fits(placing: Placing, condition: c.Condition) -> bool:
    match condition:
        case c.Predicted():
            return condition.lowest <= placing.reliability_index <= condition.highest
        case c.Curated():
            return placing.experimental if condition.experimental else placing.curated
        case c.All(parts):
            return all(_fits(placing, part) for part in parts)
        case c.AnyOf(parts):
            return any(_fits(placing, part) for part in parts)
        case c.Not(part):
            return not _fits(placing, part)
    return condition == c.Equals("multiple", placing.multiple)


def _is_recorded(leaf: c.Condition) -> bool:
    return isinstance(leaf, _LOCATIONS) or (isinstance(leaf, c.Equals) and leaf.column == "multiple")


def _needs_placing(condition: c.Condition) -> bool:
    """A protein outside a compartment has no placing there, so "not in the nucleus" cannot be counted."""
    match condition:
        case c.All(parts):
            return any(map(_needs_placing, parts))
        case c.AnyOf(parts):
            return all(map(_needs_placing, parts))
    return isinstance(condition, _LOCATIONS)
