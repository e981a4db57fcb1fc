"""Picks the fields that a query selects out of an answer, which is plain JSON data."""

import asyncio
from collections.abc import AsyncIterator
from functools import cache
from types import NoneType
from typing import Any

from graphql import GraphQLObjectType, get_nullable_type, is_nullable_type
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from roundkeeper.shapes import LARGEST_INT

# A longer list gives way to other requests between its items.
_LIGHT_LIST = 25
_SCALARS = {"String": str, "Boolean": bool, "Int": int}


def member(data: dict[str, Any], name: str) -> Any:
    value = data.get(name.removesuffix("_"))
    if type(value) is list and len(value) > _LIGHT_LIST and name in ("results", "entries", "rows", "distribution"):
        return _gently(value)
    return value


async def _gently(items: list[Any]) -> AsyncIterator[Any]:
    for item in items:
        await asyncio.sleep(0)
        yield item


class Picker(StrawberryGraphQLCoreExecutionContext):
    """Takes a value that already has its GraphQL form as it is. The usual way costs more than resolving an attack."""

    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, field_details_list: Any, path: Path, position_context: Any
    ) -> Any:
        if path.prev and type(source) is dict:
            name = field_details_list[0].node.name.value
            value = source.get(name)
            if type(value) in _ready_kinds(parent_type, name) and (type(value) is not int or abs(value) <= LARGEST_INT):
                return value
        return super().execute_field(parent_type, source, field_details_list, path, position_context)


@cache
def _ready_kinds(parent: GraphQLObjectType, name: str) -> tuple[type, ...]:
    # `__typename` is no field of the type's own.
    if name not in parent.fields:
        return ()
    kind = parent.fields[name].type
    scalar = _SCALARS.get(str(get_nullable_type(kind)))
    return ((scalar,) if scalar else ()) + ((NoneType,) if is_nullable_type(kind) else ())
