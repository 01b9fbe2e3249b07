"""The pages of a list: its form, its annotation and its enrichment."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.cache import add_never_cache_headers

from loaders.errors import LocdbError
from loaders.id_lists import MAX_IDS, IdList
from locdb.api.errors import Problem, Refusal
from locdb.catalogue.models import Protein, Release
from locdb.lists import enrichment, lookup
from locdb.lists.annotation import write_answers
from locdb.lists.api import Enrich, as_download, enrichment_file
from locdb.lists.forms import ListForm, OptionsForm
from locdb.lists.inputs import id_list_of
from locdb.lists.limits import limited, refused
from locdb.lists.models import SavedList
from locdb.lists.plot import PLOT_FORMATS, probability
from locdb.lists.scope import CHANNEL, ORGANISM, builds_within, filters
from locdb.lists.sheets import SHEET_FORMATS
from locdb.pages.reading import not_found, page_url, with_release

ROWS_PER_PAGE = 100
MATCHES_SHOWN = 20  # of one identifier
EXAMPLE = (
    "NPM1 FBL NCL NOP56 NOP58 DKC1 POLR1A UBTF RPL5 RPL11 P04637-2 LMNA_HUMAN sp|P38398|BRCA1_HUMAN 2-Sep"
)


@limited
@with_release
def annotate(request: HttpRequest, release: Release) -> HttpResponseBase:
    example = {"ids": EXAMPLE.replace(" ", "\n")} if "example" in request.GET else {}
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ListForm(release, *posted, initial=example)
    context = {"form": form, "most": MAX_IDS}
    if not form.is_valid():
        return TemplateResponse(request, "lists/form.html", context, status=400 if posted else 200)
    given = form.cleaned_data
    try:
        builds_within(release, scope := filters(given, ORGANISM))
        background = id_list_of(given["background"], "The background") if given["background"] else None
        if not (saved := SavedList.keep(id_list_of(given["ids"], "The list"), background)):
            message = "This site has no room for more lists now. Try again later, or use the API."
            raise Refusal(Problem(503, "full", message), 3600)
    except (LocdbError, Refusal) as error:
        return refused(request, "lists/form.html", error, **context)
    name = "lists:enrichment" if "enrich" in request.POST else "lists:list"
    return redirect(page_url(request, name, saved.token, **scope.params()))


def of_saved_list(template: str) -> Callable[[Callable[..., Any]], Any]:
    """The view gives a file, or its template's context. A refusal is shown under the page's options."""

    def decorate(view: Callable[..., Any]) -> Any:
        @wraps(view)
        def reader(request: HttpRequest, release: Release, token: str) -> HttpResponseBase:
            if not (saved := SavedList.objects.current().filter(token=token).first()):
                return not_found(request, "There is no such list. It may have expired, or been deleted.")
            if request.method == "POST":
                saved.delete()
                return redirect("lists:annotate")
            given = IdList(saved.table, _column(request, saved))
            form = OptionsForm(release, initial=request.GET.dict() | {"column": given.column})
            form.fields["column"].choices = [  # type: ignore[attr-defined]
                (number, heading[:60] or f"column {number + 1}")
                for number, heading in enumerate(saved.table.header)
            ]
            context = {"saved": saved, "form": form, "heading": saved.table.header[given.column]}
            try:
                made = view(request, release, given, saved)
            except LocdbError as error:
                return refused(request, template, error, **context)
            response = TemplateResponse(request, template, context | made) if isinstance(made, dict) else made
            add_never_cache_headers(response)
            return response

        return limited(with_release(reader))

    return decorate


def _column(request: HttpRequest, saved: SavedList) -> int:
    with suppress(ValueError):
        return range(len(saved.table.header)).index(int(request.GET.get("column", "")))
    return saved.column


class Shown(NamedTuple):
    answer: lookup.Answer
    title: str
    proteins: list[tuple[Protein, str]]
    more: int


@of_saved_list("lists/list.html")
def saved_list(request: HttpRequest, release: Release, given: IdList, saved: SavedList) -> Any:
    answers = lookup.look_up(release, given.ids, filters(request.GET, ORGANISM))
    if (format := request.GET.get("format", "")) in SHEET_FORMATS:
        pieces, kind = write_answers(format, release, given.table, answers), SHEET_FORMATS[format]
        response = StreamingHttpResponse(pieces, content_type=kind.media_type)
        return as_download(response, f"locdb-annotated{kind.suffix}")
    status = request.GET.get("status")
    chosen = [answer for answer in answers if answer.status == status] if status else answers
    page = Paginator(chosen, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    proteins = Protein.objects.in_bulk([m.protein for answer in page for m in answer.matches[:MATCHES_SHOWN]])
    return {
        "total": len(answers),
        "counts": [(name, lookup.STATUSES[name], count) for name, count in lookup.tally(answers).items()],
        "rows": page,
        "shown": [
            Shown(
                answer,
                lookup.STATUSES[answer.status],
                [(proteins[match.protein], match.matched_as) for match in answer.matches[:MATCHES_SHOWN]],
                max(0, len(answer.matches) - MATCHES_SHOWN),
            )
            for answer in page
        ],
        "formats": SHEET_FORMATS,
    }


@of_saved_list("lists/enrichment.html")
def saved_enrichment(request: HttpRequest, release: Release, given: IdList, saved: SavedList) -> Any:
    scope, channel = filters(request.GET, ORGANISM), filters(request.GET, CHANNEL)
    found = enrichment.enrich(release, given.ids, saved.background, scope, channel)
    if (format := request.GET.get("format", "")) in Enrich.formats[1:]:
        return as_download(enrichment_file(found, format), f"locdb-enrichment.{format}")
    return {
        "found": found,
        "tests": [(test, probability(test.p_value), probability(test.q_value)) for test in found.results],
        "left_out": lookup.described(found.left_out),
        "background_left_out": lookup.described(found.background_left_out),
        "plots": PLOT_FORMATS,
    }
