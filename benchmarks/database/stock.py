"""The baseline: a stock ModelViewSet on the same tables, served by `locdb serve` beside the product's routes.

It has every advantage that stock parts allow: cursor pages with no count, only the columns that it sends,
and evidence left as the stored text.
"""

from typing import Any

from django.urls import include, path
from rest_framework import pagination, renderers, routers, serializers, viewsets

from locdb.catalogue.models import Protein, ProteinDetail

UNSENT = ("words", "go_terms", "reliabilities", "predicted", "sequence_digest")


class RowSerializer(serializers.ModelSerializer):
    class Meta:
        model = Protein
        exclude = UNSENT


class DetailSerializer(serializers.ModelSerializer):
    class Meta:
        model = ProteinDetail
        exclude = ("protein",)


class ProteinSerializer(RowSerializer):
    detail = DetailSerializer()


class Pages(pagination.CursorPagination):
    ordering = "id"
    page_size = 500


class ProteinViewSet(viewsets.ModelViewSet):
    http_method_names = ["get"]
    lookup_field = "accession"
    pagination_class = Pages
    renderer_classes = [renderers.JSONRenderer]
    throttle_classes = []

    def get_queryset(self) -> Any:
        proteins = Protein.objects.defer(*UNSENT)
        return proteins if self.action == "list" else proteins.select_related("detail")

    def get_serializer_class(self) -> Any:
        return RowSerializer if self.action == "list" else ProteinSerializer


router = routers.SimpleRouter(trailing_slash=False)
router.register("stock/proteins", ProteinViewSet, basename="stock")
urlpatterns = [*router.urls, path("", include("locdb.urls"))]
