from django.urls import path

from locdb.pages.views import about, advanced, browse, downloads, home, protein, proteomes, results

app_name = "pages"
urlpatterns = [
    path("", home.home, name="home"),
    path("search", results.results, name="search"),
    path("search/advanced", advanced.advanced, name="advanced"),
    path("search/suggestions", results.suggestions, name="suggestions"),
    path("proteins/<path:accession>", protein.protein, name="protein"),
    path("compartments", browse.compartments, name="compartments"),
    path("compartments/<slug:slug>", results.compartment, name="compartment"),
    path("organisms", browse.organisms, name="organisms"),
    path("organisms/<int:taxon_id>", browse.organisms, name="organism"),
    path("proteomes", proteomes.proteomes, name="proteomes"),
    path("proteomes/<proteome_id>", proteomes.proteome, name="proteome"),
    path("compare", proteomes.compare, name="compare"),
    path("downloads", downloads.downloads, name="downloads"),
    path("downloads/<release_name>/<name>", downloads.file, name="file"),
    path("downloads/<release_name>/<proteome_id>/<name>", downloads.file, name="file"),
    path("releases", about.releases, name="releases"),
    path("methods", about.methods, name="methods"),
    path("api", about.api, name="api"),
    path("cite", about.cite, name="cite"),
]
