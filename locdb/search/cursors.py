"""A cursor names a release and a place in an order. It holds no server state, so it never expires."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated

import msgspec

from locdb.search.errors import QueryError
from locdb.search.ordering import TEXT_COLUMNS, Hit, Order

Text = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]


class Cursor(msgspec.Struct, array_like=True):
    release: Text
    column: str
    descending: bool
    backwards: bool
    value: Text | Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]
    id: Annotated[int, msgspec.Meta(ge=0, le=2**62)]


def encode(release: str, order: Order, hit: Hit, backwards: bool = False) -> str:
    cursor = Cursor(release, order.column, order.descending, backwards, *hit)
    return urlsafe_b64encode(msgspec.msgpack.encode(cursor)).decode().rstrip("=")


def decode(text: str) -> Cursor:
    try:
        return msgspec.msgpack.decode(urlsafe_b64decode(text + "=="), type=Cursor)
    except (ValueError, msgspec.DecodeError):
        raise QueryError("This is not a cursor that a page of results gave.", "cursor") from None


def release_of(text: str) -> str:
    return decode(text).release


def resume(text: str, release: str, order: Order) -> tuple[Order, Hit]:
    """The direction to walk in, and the place to start after."""
    cursor = decode(text)
    if cursor.release != release:
        raise QueryError(f"This cursor belongs to the release {cursor.release}.", "cursor")
    same_order = (cursor.column, cursor.descending) == (order.column, order.descending)
    if not same_order or isinstance(cursor.value, str) != (order.column in TEXT_COLUMNS):
        raise QueryError("This cursor belongs to another sort order.", "cursor")
    return order.turned() if cursor.backwards else order, Hit(cursor.value, cursor.id)
