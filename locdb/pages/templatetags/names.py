"""How organisms and files are named on a page."""

import re

from django import template

from locdb.exports import FORMATS

register = template.Library()


@register.filter
def species(organism: str) -> str:
    """Without the strain or the common name, which UniProt puts in brackets."""
    return organism.partition(" (")[0]


@register.filter
def strain(organism: str) -> str:
    return organism.removeprefix(species(organism)).strip()


@register.filter
def abbreviated(name: str) -> str:
    """H. sapiens, for a name that is a plain binomial."""
    return re.sub(r"^([A-Z])[a-z]+ ([a-z]{3,})$", r"\1. \2", name)


@register.filter
def format_title(name: str) -> str:
    return FORMATS[name].title if name in FORMATS else name.capitalize()


@register.filter
def short_title(title: str) -> str:
    """A format's title, up to its version or its description."""
    return re.split(r" (?=\d|with )", title)[0]
