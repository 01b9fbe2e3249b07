from django.urls import path

from locdb.lists import views

app_name = "lists"
urlpatterns = [
    path("lists", views.annotate, name="annotate"),
    path("lists/<slug:token>", views.saved_list, name="list"),
    path("lists/<slug:token>/enrichment", views.saved_enrichment, name="enrichment"),
]
