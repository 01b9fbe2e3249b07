from django.urls import path

from locdb.lists import api

urlpatterns = [
    path("lookup", api.Lookup.as_view(), name="lookup"),
    path("enrichment", api.Enrich.as_view(), name="enrichment"),
]
