"""The text of a query, in UniProt's style, becomes conditions. luqum does the grammar."""

import re
from functools import lru_cache

from luqum import thread, tree
from luqum.exceptions import ParseError

from locdb.catalogue.words import words_of
from locdb.search import fields
from locdb.search.conditions import EVERYTHING, NOTHING, Condition, FreeText, Not, all_of, any_of, leaves
from locdb.search.errors import QueryError, unknown
from locdb.search.fields import ALIASES, FIELDS

MAX_LENGTH, MAX_TERMS, MAX_DEPTH = 3000, 200, 20

_TYPOGRAPHY = str.maketrans("“”„", '"""') | dict.fromkeys([*range(32), 0x200B, 0xFEFF], " ")
_QUOTED = r'"(?:[^\\"]|\\.)*"'


@lru_cache(1024)
def parse(query: str) -> Condition:
    if len(query) > MAX_LENGTH:
        raise QueryError(f"A query may have at most {MAX_LENGTH} characters.", position=MAX_LENGTH)
    text = _tidy(query)
    if not text.strip():
        return EVERYTHING
    _check_brackets(text)
    try:
        condition = _condition(_syntax_tree(text), None, 0)
    except QueryError:
        if re.search(r':|"|\b(AND|OR|NOT|TO)\b', text):
            raise
        # A pasted name, such as Superoxide dismutase [Cu-Zn], is no attempt at the syntax.
        pieces = re.finditer(r"[^\s*?]+", text)
        condition = all_of([_free_text(m[0], m.start()) for m in pieces if words_of(m[0])] or [NOTHING])
    if sum(1 for _ in leaves(condition)) > MAX_TERMS:
        raise QueryError(f"A query may have at most {MAX_TERMS} terms. Use the list look-up for more ids.")
    return condition


def _tidy(query: str) -> str:
    """Undo what word processors and habit do to a query. Every character keeps its position."""
    text = re.sub(r"(?<=\s)-(?=\s)", " ", query.translate(_TYPOGRAPHY))
    operators = (
        "and|or|not|to" if ":" in text else "and"
    )  # in plain text, "or" and "not" may be part of a name
    pattern = rf"{_QUOTED}|(?<![^\s()])({operators})(?=[\s(])"
    return re.sub(pattern, lambda match: match[0].upper() if match[1] else match[0], text, flags=re.I | re.A)


def _check_brackets(text: str) -> None:
    """The grammar would notice these faults only at the end, far from their cause."""
    opened: list[int] = []
    for match in re.finditer(rf'\\.|{_QUOTED}|["()\[\]{{}}]', text):
        if match[0] == '"':
            raise QueryError("This quotation mark is never closed.", position=match.start())
        if match[0] in "([{":
            opened.append(match.start())
        elif match[0] in ")]}":
            if not opened:
                raise QueryError("This bracket closes nothing.", position=match.start())
            opened.pop()
        if len(opened) > MAX_DEPTH:
            raise QueryError(f"Brackets may be nested at most {MAX_DEPTH} deep.", position=match.start())
    if opened:
        raise QueryError("This bracket is never closed.", position=opened[-1])


def _syntax_tree(text: str) -> tree.Item:
    try:
        return thread.parse(text)
    except (ParseError, ValueError, ArithmeticError) as error:  # the last two from numbers after ~ and ^
        if not (match := re.search(r"position (\d+)!?$", str(error))):
            raise QueryError("The query is incomplete here.", position=len(text.rstrip())) from None
        position = int(match[1])
        raise QueryError(f"“{text[position:].split()[0][:60]}” is out of place.", position=position) from None


def _condition(node: tree.Item, field: str | None, depth: int) -> Condition:
    if depth > 4 * MAX_DEPTH:  # a bracket holds up to four levels of the tree
        raise QueryError("The query is nested too deeply.", position=node.pos)
    inner = (_condition(child, field, depth + 1) for child in node.children)
    match node:
        case tree.OrOperation():
            return any_of(inner)
        case tree.BaseOperation() | tree.BaseGroup() | tree.Plus():
            return all_of(inner)
        case tree.Not() | tree.Prohibit():
            return Not(all_of(inner))
        case tree.SearchField() if field is None:
            name = ALIASES.get(node.name.lower(), node.name.lower())
            if name not in FIELDS:
                message = unknown("field", node.name, FIELDS)
                raise QueryError(f"{message} Put text with a colon in quotation marks.", position=node.pos)
            return _condition(node.expr, name, depth + 1)
    try:
        return _term(node, field)
    except ValueError as error:
        raise QueryError(str(error), position=node.pos) from None


def _term(node: tree.Item, name: str | None) -> Condition:
    if name is None:
        return _free_text(_value(node), node.pos)
    field = FIELDS[name]
    if field.read:
        return field.read(_value(node))
    assert field.read_range
    return field.read_range(*_range(node, *field.limits))


def _free_text(text: str, position: int) -> Condition:
    if not text.strip("*"):
        return EVERYTHING
    if not words_of(text):  # stray punctuation, as in "DNA & RNA"
        raise ValueError(f"“{text[:60]}” holds no letter or digit.")
    return FreeText(text, fields.anywhere(text), position)


def _value(node: tree.Item) -> str:
    match node:
        case tree.Phrase():
            return node.unescaped_value[1:-1]
        case tree.Word():
            return node.unescaped_value
        case tree.SearchField(expr=tree.Word()):  # an id with a colon of its own, as in go:GO:0005634
            return f"{node.name}:{_value(node.expr)}"
        case tree.Range() | tree.OpenRange():
            raise ValueError("Only ri: and length: take a range.")
    raise ValueError("A word or a quoted phrase is needed here; ~, ^ and /…/ are not supported.")


def _range(node: tree.Item, lowest: int, highest: int) -> tuple[int, int]:
    def bound(end: tree.Item, open_end: int, step: int) -> int:
        return open_end if _value(end) == "*" else fields.number(_value(end), 0, highest) + step

    match node:
        case tree.Range():
            low, high = (
                bound(node.low, lowest, 1 - node.include_low),
                bound(node.high, highest, node.include_high - 1),
            )
        case tree.From():
            low, high = bound(node.a, lowest, 1 - node.include), highest
        case tree.To():
            low, high = lowest, bound(node.a, highest, node.include - 1)
        case _:
            low, high = bound(node, lowest, 0), bound(node, highest, 0)
    if max(low, lowest) > high:
        raise ValueError(f"This range holds no number from {lowest} to {highest}.")
    return max(low, lowest), high
