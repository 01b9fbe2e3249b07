"""What a cell drawing shows of each compartment. The shapes are in templates/pages/cells/."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from locdb.pages.wording import percent
from predictors.compartments import Group, with_children
from predictors.prediction import Prediction

SHAPES = {Group.PLANT: "plant", Group.FUNGUS: "fungus"}
FILLS = ((255, 255, 255), (24, 156, 158))
OUTLINES = ((134, 150, 155), (6, 62, 70))


@dataclass(frozen=True)
class Part:
    """One compartment in a drawing. With no `probability` it takes its own colour from the stylesheet."""

    probability: float | None = None
    value: str = ""
    url: str = ""
    called: bool = False
    curated: bool = False

    @property
    def fill(self) -> str:
        return _blend(*FILLS, self.probability or 0)

    @property
    def outline(self) -> str:
        return _blend(*OUTLINES, self.probability or 0)


def _blend(low: tuple[int, ...], high: tuple[int, ...], share: float) -> str:
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in zip(low, high, strict=True))


def template_of(group: Group) -> str:
    """The drawing of such a cell. Protists borrow the animal's, with a plastid if they can have one."""
    shape = "prokaryote" if group.is_prokaryote else SHAPES.get(group, "animal")
    return f"pages/cells/{shape}.svg"


def shaded_parts(prediction: Prediction, curated: Collection[str]) -> dict[str, Part]:
    """Each compartment that the cell can have, shaded by the prediction."""
    scores = prediction.probabilities
    called = {call.compartment for call in prediction.calls + prediction.subnuclear_calls}
    parts = {}
    for slug in Group(prediction.group).compartments:
        family = with_children(slug)
        # Some methods score lysosome and vacuole but not their parent, which is what gets drawn.
        score = scores.get(slug, max((scores[child] for child in family if child in scores), default=None))
        parts[slug] = Part(
            probability=score or 0,
            value="" if score is None else percent(score),
            called=slug in called or (slug not in scores and not called.isdisjoint(family)),
            curated=not family.isdisjoint(curated),
        )
    return parts


def counted_parts(group: Group, counts: Mapping[str, int], url_of: Callable[[str], str]) -> dict[str, Part]:
    """Each compartment as a link to its proteins."""
    return {
        slug: Part(value=f"{counts[slug]:,}" if slug in counts else "", url=url_of(slug))
        for slug in group.compartments
        if slug != "plastid" or slug in counts
    }
