from django.http import HttpRequest
from django.template.response import TemplateResponse

from locdb.catalogue.models import Protein, Release
from locdb.pages.reading import with_release
from locdb.pages.tallies import Tally, tally
from locdb.pages.views.browse import cell_map, common_group

# Textbook proteins of the usual model organisms: p53, insulin, fibrillarin, nucleophosmin, OmpA and RuBisCO.
FAVOURITES = ("P04637", "P01308", "P15646", "P06748", "P0A910", "P10795")


@with_release
def home(request: HttpRequest, release: Release) -> TemplateResponse:
    builds = list(release.builds.order_by("-protein_count", "proteome")[:6])
    tallies = tally(release.counts.all())
    # An example must find something, whichever proteomes this site holds.
    examples = list(release.proteins().filter(accession__in=FAVOURITES).order_by("accession")[:4])
    if builds and not examples:
        examples = list(Protein.objects.filter(pk__range=builds[0].id_range).order_by("pk")[:3])
    context = {
        "builds": builds,
        "overall": tallies.get("", Tally()),
        "examples": examples,
        "example_query": next(
            (
                f"compartment:{slug} AND ri:[8 TO *]"
                for slug in ("mitochondrion", "cytoplasm")
                if slug in tallies
            ),
            "",
        ),
        **cell_map(request, common_group(release), tallies),
    }
    return TemplateResponse(request, "pages/home.html", context)
