"""Links to our own pages, and to other resources."""

import re
from urllib.parse import quote

from django import template
from django.template import Context
from django.utils.html import format_html

from loaders.identifiers import ACCESSION
from locdb.catalogue.models import Protein
from locdb.pages.reading import page_url, protein_url

register = template.Library()

ADDRESSES = {
    "uniprot": "https://www.uniprot.org/uniprotkb/{}/entry",
    "quickgo": "https://www.ebi.ac.uk/QuickGO/annotations?geneProductId={}",
    "alphafold": "https://alphafold.ebi.ac.uk/entry/{}",
    "go": "https://www.ebi.ac.uk/QuickGO/term/{}",
    "location": "https://www.uniprot.org/locations/{}",
    "taxonomy": "https://www.uniprot.org/taxonomy/{}",
    "proteome": "https://www.uniprot.org/proteomes/{}",
    "pubmed": "https://pubmed.ncbi.nlm.nih.gov/{}/",
}


@register.simple_tag(takes_context=True)
def page(context: Context, name: str, *arguments: str | int, **query: object) -> str:
    return page_url(context["request"], name, *arguments, **query)


@register.simple_tag(takes_context=True)
def protein_page(context: Context, protein: Protein) -> str:
    return protein_url(context["request"], protein)


@register.filter
def is_uniprot(accession: str) -> bool:
    return bool(re.fullmatch(ACCESSION, accession.partition("-")[0]))


@register.simple_tag
def outside(resource: str, identifier: str | int, text: str = "") -> str:
    address = ADDRESSES[resource].format(quote(str(identifier), safe=":"))
    return format_html('<a href="{}" rel="external">{}</a>', address, text or identifier)


@register.simple_tag
def citation(reference: str) -> str:
    """A link for a paper in PubMed; any other reference as it is."""
    database, _, number = reference.partition(":")
    if database in ("PMID", "PubMed"):
        return outside("pubmed", number, f"PMID {number}")
    return format_html("{}", reference)
