"""The taxonomy of a release, cut down to the nodes that help somebody find an organism."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import QuerySet, Sum

from locdb.catalogue.models import BuildCount, Taxon

ROOTS = (1, 131567)  # "root" and "cellular organisms"
# Shown even with one branch below them: the domains, animals, fungi, green plants and mammals.
LANDMARKS = (2759, 2, 2157, 10239, 33208, 4751, 33090, 40674)
MOST_LEAVES = 60  # past this, a page shows one level at a time


@dataclass
class Node:
    id: int
    name: str = ""
    proteins: int = 0
    children: list["Node"] = field(default_factory=list)


def branches(counts: QuerySet[BuildCount], top: Taxon | None) -> list[Node]:
    """The nodes under `top`, given the counts of its descendants."""
    own = dict(counts.filter(compartment="").values_list("taxon_id").annotate(Sum("proteins")))
    totals: dict[int, int] = defaultdict(int)
    children: dict[int | None, set[int]] = defaultdict(set)
    for taxon, lineage in Taxon.objects.filter(pk__in=own).values_list("pk", "lineage"):
        path = [each for each in lineage if each not in ROOTS]
        for parent, child in zip([None, *path], path, strict=False):
            children[parent].add(child)
            totals[child] += own[taxon]
    nodes: dict[int, Node] = {}

    def grow(taxon: int) -> Node:
        while len(children[taxon]) == 1 and taxon not in own and taxon not in LANDMARKS:
            (taxon,) = children[taxon]
        nodes[taxon] = Node(
            taxon, proteins=totals[taxon], children=under(taxon) if len(own) <= MOST_LEAVES else []
        )
        return nodes[taxon]

    def under(taxon: int | None) -> list[Node]:
        return [grow(child) for child in sorted(children[taxon], key=lambda child: (-totals[child], child))]

    tree = under(None if top is None or top.pk in ROOTS else top.pk)
    for taxon, name in Taxon.objects.filter(pk__in=nodes).values_list("pk", "name"):
        nodes[taxon].name = name
    return tree
