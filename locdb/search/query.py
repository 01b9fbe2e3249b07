"""A search as a URL states it. Pages and the API read their parameters through this one class."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any, Self

from locdb.search import fields as values
from locdb.search.conditions import Condition, Equals, InProteome, InTaxon, all_of, any_of, free_texts
from locdb.search.errors import QueryError
from locdb.search.locations import CHANNELS, Evidence, InCompartment, Reliability, bind
from locdb.search.ordering import SORTS, Order, ranking
from locdb.search.parser import MAX_TERMS, parse

__all__ = ["QueryError", "Search"]

_LISTS: dict[str, Callable[[str], Any]] = {
    "compartment": values.compartment,
    "taxon": values.number,
    "proteome": str,
}
_SINGLES: dict[str, Callable[[str], Any]] = {
    "q": str,
    "min_ri": partial(values.number, lowest=1, highest=10),
    "evidence": partial(values.choice, "evidence", CHANNELS),
    "multiple": values.truth,
    "sort": partial(values.choice, "sort", SORTS),
}


@dataclass(frozen=True)
class Search:
    """Every parameter narrows the result. The values of one parameter are alternatives."""

    q: str = ""
    compartment: tuple[str, ...] = ()
    taxon: tuple[int, ...] = ()
    proteome: tuple[str, ...] = ()
    min_ri: int | None = None
    evidence: str = "predicted"
    multiple: bool | None = None
    sort: str = ""

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        """Read a QueryDict or a dict. An empty parameter, as a form sends it, counts as absent."""
        found: dict[str, Any] = {}
        for name in (name for name in (*_LISTS, *_SINGLES) if name in params):
            given = params.getlist(name) if hasattr(params, "getlist") else [params[name]]
            try:
                found |= _read(name, [str(each).replace("\0", " ").strip() for each in given])
            except ValueError as error:
                raise QueryError(str(error), name) from None
        search = cls(**found)
        parse(search.q)
        return search

    def params(self) -> dict[str, str]:
        """The parameters that differ from their defaults, for URLs."""
        given = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        return {name: as_parameter(value) for name, value in given.items()}

    @cached_property
    def condition(self) -> Condition:
        filters: list[list[Condition]] = [
            [*map(InCompartment, self.compartment)],
            [*map(InTaxon, self.taxon)],
            [*map(InProteome, self.proteome)],
        ]
        parts = [parse(self.q), *(any_of(chosen) for chosen in filters if chosen)]
        if self.min_ri:
            parts.append(Reliability(self.min_ri))
        if self.evidence != "predicted":
            parts.append(Evidence(self.evidence))
        if self.multiple is not None:
            parts.append(Equals("multiple", self.multiple))
        return bind(all_of(parts))

    @cached_property
    def order(self) -> Order:
        column = self.sort.removeprefix("-") or "relevance"
        if column != "relevance":
            return Order(column, descending=self.sort.startswith("-"))
        texts = free_texts(parse(self.q))
        return Order("relevance", ranking=ranking(texts)) if texts else Order("proteome")


def as_parameter(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read(name: str, given: list[str]) -> dict[str, Any]:
    if name in _LISTS:
        given = [piece.strip() for each in given for piece in re.split(r"[,;|]", each)]
    read = _LISTS.get(name) or _SINGLES[name]
    distinct = tuple(dict.fromkeys(read(each) for each in given if each))
    if len(distinct) > (most := MAX_TERMS if name in _LISTS else 1):
        raise ValueError(f"This parameter takes at most {most} value{'s' * (most > 1)}.")
    return {name: distinct if name in _LISTS else distinct[0]} if distinct else {}
