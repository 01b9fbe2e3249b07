"""The structure of a query. Conditions are immutable, so they also serve as the keys of cached counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field


class Condition:
    """Something that is true or false of a protein."""


@dataclass(frozen=True)
class All(Condition):
    parts: tuple[Condition, ...]


@dataclass(frozen=True)
class AnyOf(Condition):
    parts: tuple[Condition, ...]


@dataclass(frozen=True)
class Not(Condition):
    part: Condition


@dataclass(frozen=True)
class Predicted(Condition):
    """Predicted in a compartment with a reliability index in a range. No compartment means the first call."""

    compartment: str
    lowest: int = 1
    highest: int = 10


@dataclass(frozen=True)
class Curated(Condition):
    """Has a curated location in a compartment, or in any if none is named."""

    compartment: str
    experimental: bool = False


@dataclass(frozen=True)
class Equals(Condition):
    column: str
    value: str | bool


@dataclass(frozen=True)
class Length(Condition):
    lowest: int
    highest: int


@dataclass(frozen=True)
class InTaxon(Condition):
    """Belongs to the taxon or to one of its descendants."""

    taxon: int


@dataclass(frozen=True)
class InProteome(Condition):
    proteome: str


@dataclass(frozen=True)
class KnownAs(Condition):
    """Has an identifier of one of these kinds that fits the pattern, in which * and ? are wildcards."""

    kinds: tuple[str, ...]
    pattern: str

    @property
    def has_wildcards(self) -> bool:
        return "*" in self.pattern or "?" in self.pattern


@dataclass(frozen=True)
class Phrase(Condition):
    """Has these words in a row in one of the named texts. With `prefix` it is one word's beginning."""

    texts: tuple[str, ...]
    words: tuple[str, ...]
    prefix: bool = False


@dataclass(frozen=True)
class HasTerm(Condition):
    """Is annotated with a GO term, given by its number or by words of its name."""

    term: int | Phrase


@dataclass(frozen=True)
class FreeText(Condition):
    """Text without a field. It selects by `meaning`; the rest is kept for ranking and for mending typos."""

    text: str
    meaning: Condition
    position: int = field(compare=False)


EVERYTHING, NOTHING = All(()), AnyOf(())


def all_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(part for condition in conditions for part in conjuncts(condition)))
    return parts[0] if len(parts) == 1 else All(parts)


def any_of(conditions: Iterable[Condition]) -> Condition:
    parts = tuple(dict.fromkeys(conditions))
    return parts[0] if len(parts) == 1 else AnyOf(parts)


def conjuncts(condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, All) else (condition,)


def leaves(condition: Condition, negated_too: bool = True) -> Iterator[Condition]:
    match condition:
        case All(parts) | AnyOf(parts):
            for part in parts:
                yield from leaves(part, negated_too)
        case Not(part):
            if negated_too:
                yield from leaves(part)
        case _:
            yield condition


def free_texts(condition: Condition) -> list[FreeText]:
    """The free text that is sought, as opposed to excluded."""
    return [leaf for leaf in leaves(condition, negated_too=False) if isinstance(leaf, FreeText)]


def factor(conditions: list[Condition]) -> tuple[Condition, list[Condition]]:
    """What the conditions share and what each adds, so that one pass can count them all."""
    shared = [part for part in conjuncts(conditions[0]) if all(part in conjuncts(c) for c in conditions)]
    return all_of(shared), [all_of(p for p in conjuncts(c) if p not in shared) for c in conditions]
