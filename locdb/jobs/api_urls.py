from django.urls import path

from locdb.jobs import api

urlpatterns = [
    path("jobs", api.Jobs.as_view(), name="jobs"),
    path("jobs/<slug:id>", api.JobEntry.as_view(), name="job"),
    path("similar", api.Similar.as_view(), name="similar"),
]
