"""Parses and validates a GraphQL document once, within the limits."""

from collections import OrderedDict
from typing import NamedTuple

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    GraphQLSchema,
    OperationDefinitionNode,
    SelectionSetNode,
    parse,
    validate,
)

from roundkeeper.campaigns.service import Service
from roundkeeper.limits import Limits

# Checking that fields can merge takes time that grows with the square of their number.
_MOST_FIELDS = 5_000
_MOST_REPEATS = 100
_MOST_TOKENS = 100_000
_KEPT, _LONGEST_KEPT = 200, 20_000


class Document(NamedTuple):
    node: DocumentNode | None
    errors: list[GraphQLError]
    introspects: bool = False


class _Size(NamedTuple):
    depth: int = 0
    aliases: int = 0
    fields: int = 0


class Documents:
    def __init__(self, schema: GraphQLSchema, service: Service) -> None:
        self._schema, self._service = schema, service
        self._recent: OrderedDict[str, Document] = OrderedDict()

    async def checked(self, text: str) -> Document:
        if text in self._recent:
            self._recent.move_to_end(text)
            return self._recent[text]
        document = await self._service.aside(lambda: self._check(text))
        if len(text) <= _LONGEST_KEPT and not document.errors:
            self._recent[text] = document
            if len(self._recent) > _KEPT:
                self._recent.popitem(last=False)
        return document

    def _check(self, text: str) -> Document:
        try:
            node = parse(text, max_tokens=_MOST_TOKENS)
            measure = _Measure(node, self._service.limits)
            for definition in node.definitions:
                if isinstance(definition, OperationDefinitionNode | FragmentDefinitionNode):
                    measure.check(definition.selection_set)
            return Document(node, validate(self._schema, node, max_errors=10), measure.introspects)
        except GraphQLError as error:
            return Document(None, [error])
        except RecursionError:
            return Document(None, [GraphQLError("The document is nested too deeply.")])


class _Measure:
    """Counts a fragment wherever it is spread, but walks it only once."""

    def __init__(self, document: DocumentNode, limits: Limits) -> None:
        self._limits = limits
        self._fragments = {d.name.value: d for d in document.definitions if isinstance(d, FragmentDefinitionNode)}
        self._sizes: dict[str, _Size] = {}
        self.introspects = False

    def check(self, selections: SelectionSetNode) -> None:
        depth, aliases, fields = self._size(selections)
        # An introspection query's own fragments go deeper. graphql-core bounds them.
        if depth > self._limits.graphql_depth and not self.introspects:
            raise GraphQLError(f"A query may be {self._limits.graphql_depth} fields deep, not {depth}.")
        if aliases > self._limits.graphql_aliases:
            raise GraphQLError(f"A query may have {self._limits.graphql_aliases} aliases, not {aliases:,}.")
        if fields > _MOST_FIELDS:
            raise GraphQLError(f"A query may select {_MOST_FIELDS:,} fields, not {fields:,}.")

    def _size(self, selections: SelectionSetNode | None) -> _Size:
        sizes, names = [], []
        for selection in selections.selections if selections else ():
            if isinstance(selection, FieldNode):
                self.introspects |= selection.name.value in ("__schema", "__type")
                inner = self._size(selection.selection_set)
                sizes.append(_Size(inner.depth + 1, inner.aliases + bool(selection.alias), inner.fields + 1))
                names.append((selection.alias or selection.name).value)
            elif isinstance(selection, FragmentSpreadNode):
                sizes.append(self._fragment(selection.name.value))
            else:
                sizes.append(self._size(getattr(selection, "selection_set", None)))
        if len(names) - len(set(names)) > _MOST_REPEATS:
            raise GraphQLError(f"A selection may repeat its fields {_MOST_REPEATS} times.")
        return _Size(
            max((size.depth for size in sizes), default=0),
            sum(size.aliases for size in sizes),
            sum(size.fields for size in sizes),
        )

    def _fragment(self, name: str) -> _Size:
        if name not in self._sizes:
            # A cycle or an unknown name counts as nothing here. Validation refuses both.
            self._sizes[name] = _Size()
            if name in self._fragments:
                self._sizes[name] = self._size(self._fragments[name].selection_set)
        return self._sizes[name]
