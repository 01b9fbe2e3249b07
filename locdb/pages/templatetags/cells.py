"""The tags that cell drawings are written in. They read `parts`, a mapping from slug to `Part`.

A compartment that the cell cannot have is not in `parts`, and is left out of the drawing.
"""

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from locdb.pages.drawing import Part
from predictors.compartments import COMPARTMENTS

register = template.Library()

# The edge of the picture, where a label's line ends, and the baselines of its name and value.
LABEL_ROWS = {"top": (-5, -12, -31), "bottom": (379, 396, 415)}


@register.simple_block_tag(takes_context=True)
def part(context: Context, content: SafeString, slug: str) -> str:
    """The shapes of one compartment."""
    shown: Part | None = context["parts"].get(slug)
    if shown is None:
        return ""
    shapes = format_html(
        '<g class="part c-{0}" fill="{1}" color="{1}" stroke="{2}"><title>{3} {4}</title>{5}</g>',
        *(slug, shown.fill, shown.outline, COMPARTMENTS[slug].name, shown.value, content),
    )
    if not shown.url:
        return shapes
    # The label is the same link, and the one that keyboards and screen readers get.
    return format_html('<a href="{}" tabindex="-1" aria-hidden="true">{}</a>', shown.url, shapes)


@register.simple_tag
def tube(path: str, width: float) -> str:
    """An outlined line, such as a membrane. Where its strokes cross, they merge."""
    return format_html(
        '<path d="{0}" fill="none" stroke-width="{1}"/>'
        '<path d="{0}" fill="none" stroke="currentColor" stroke-width="{2}"/>',
        *(path, width + 2.6, width),
    )


@register.inclusion_tag("pages/cells/label.svg", takes_context=True)
def label(context: Context, slug: str, row: str, x: int, y: int, name: str = "") -> dict[str, object]:
    """A name above or below the picture, with a line to the point (x, y)."""
    edge, name_y, value_y = LABEL_ROWS[row]
    return {
        "part": context["parts"].get(slug),
        "slug": slug,
        "name": name or COMPARTMENTS[slug].name,
        "x": x,
        "y": y,
        "edge": edge,
        "name_y": name_y,
        "value_y": value_y,
    }
