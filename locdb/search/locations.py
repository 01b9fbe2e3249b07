"""Ties reliability and evidence to the compartments that they stand beside.

In `compartment:nucleolus AND ri:[8 TO *]` the index is that of the nucleolus call, not of the protein's
first call. `bind` rewrites the three kinds of term into `Predicted` and `Curated` conditions.
"""

from dataclasses import dataclass

from locdb.search.conditions import (
    EVERYTHING,
    All,
    AnyOf,
    Condition,
    Curated,
    Not,
    Predicted,
    all_of,
    any_of,
    conjuncts,
    leaves,
)

CHANNELS = ("predicted", "curated", "experimental", "any")


@dataclass(frozen=True)
class InCompartment(Condition):
    slug: str


@dataclass(frozen=True)
class Reliability(Condition):
    lowest: int
    highest: int = 10


@dataclass(frozen=True)
class Evidence(Condition):
    channel: str


Qualifiers = tuple[Condition, ...]


def bind(condition: Condition, qualifiers: Qualifiers = ()) -> Condition:
    match condition:
        case InCompartment(slug):
            return _qualified(slug, qualifiers)
        case _ if _made_of(condition, Reliability, Evidence):
            return _qualified("", (*qualifiers, *conjuncts(condition)))
        case AnyOf(parts):
            return any_of(bind(part, qualifiers) for part in parts)
    own = [part for part in conjuncts(condition) if _made_of(part, Reliability, Evidence)]
    others = [part for part in conjuncts(condition) if part not in own]
    qualifiers = (*qualifiers, *own)
    bound = [
        bind(part, qualifiers) if _seeks_compartment(part) else _aside(part, qualifiers) for part in others
    ]
    return all_of(bound if _seeks_compartment(condition) else [*bound, _qualified("", qualifiers)])


def _aside(condition: Condition, qualifiers: Qualifiers) -> Condition:
    """An excluded compartment follows the evidence that was chosen, and is excluded at any reliability."""
    match condition:
        case Not(part) if _seeks_compartment(part):
            return Not(bind(part, tuple(each for each in qualifiers if _made_of(each, Evidence))))
        case Not(part):
            return Not(bind(part))
        case AnyOf(parts):
            return any_of(_aside(part, qualifiers) for part in parts)
        case All() | Reliability() | Evidence():
            return bind(condition)
    return condition


def _qualified(slug: str, qualifiers: Qualifiers) -> Condition:
    def at(term: Condition) -> Condition:
        match term:
            case All(parts):
                return all_of(map(at, parts))
            case AnyOf(parts):
                return any_of(map(at, parts))
            case Not(part):
                return Not(at(part))
            case Reliability(lowest, highest) if slug and Evidence("any") in qualifiers:
                # A curated location has no index, and must not be lost for want of one.
                return any_of([Predicted(slug, lowest, highest), Curated(slug)])
            case Reliability(lowest, highest):
                return Predicted(slug, lowest, highest)
            case Evidence("any"):
                return any_of([Predicted(slug), Curated(slug)]) if slug else EVERYTHING
            case Evidence("predicted"):
                return Predicted(slug)
        return Curated(slug, experimental=term == Evidence("experimental"))

    chosen = any(isinstance(leaf, Evidence) for leaf in leaves(All(qualifiers), negated_too=False))
    implied = any(isinstance(each, Reliability) for each in qualifiers)
    return all_of(
        [*map(at, qualifiers), Predicted(slug) if slug and not chosen and not implied else EVERYTHING]
    )


def _made_of(condition: Condition, *kinds: type) -> bool:
    terms = list(leaves(condition))
    return bool(terms) and all(isinstance(term, kinds) for term in terms)


def _seeks_compartment(condition: Condition) -> bool:
    return any(isinstance(leaf, InCompartment) for leaf in leaves(condition, negated_too=False))
