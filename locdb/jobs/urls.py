from django.urls import path

from locdb.jobs import views

app_name = "jobs"
urlpatterns = [
    path("predict", views.predict, name="predict"),
    path("jobs/<slug:token>", views.job, name="job"),
    path("jobs/<slug:token>/<int:number>", views.sequence, name="sequence"),
    path("similar", views.similar, name="similar"),
]
