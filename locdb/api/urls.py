from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView

from locdb.api import listings, proteins, routing

app_name = "api"
urlpatterns = [
    path("proteins", proteins.ProteinList.as_view(), name="proteins"),
    path("proteins/stream", proteins.ProteinStream.as_view(), name="proteins-stream"),
    path("proteins/<path:accession>", proteins.ProteinEntry.as_view(), name="protein"),
    path("compartments", listings.CompartmentList.as_view(), name="compartments"),
    path("proteomes", listings.ProteomeList.as_view(), name="proteomes"),
    path("releases", listings.ReleaseList.as_view(), name="releases"),
    path("", include("locdb.lists.api_urls")),
    path("", include("locdb.jobs.api_urls")),
    path("schema", routing.Schema.as_view(), name="schema"),
    path("docs", TemplateView.as_view(template_name="api/viewer.html"), name="docs"),
    path("", RedirectView.as_view(pattern_name="api:docs")),
    re_path("", routing.elsewhere),
]
