from django.urls import include, path

from locdb.servers import health

urlpatterns = [
    path("healthz", health.alive),
    path("readyz", health.ready),
    path("", include("locdb.lists.urls")),
    path("", include("locdb.jobs.urls")),
    path("api/v1/", include("locdb.api.urls")),
    path("", include("locdb.pages.urls")),
]
