"""Queries that are turned into SQL once. Django does that at every call, at several times the cost of running it.

Use this only for what is asked for every participant, or in nearly all their requests. It relies on Django's SQL
compiler, which is not documented, so Django's minor version is pinned and `test_compiled.py` compares the two ways.
"""

import inspect
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, wraps
from typing import Any, Generic, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Expression, Field, QuerySet

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")


class _Placeholder(Expression):
    """Stands for the argument with this index, both in the SQL and among its parameters."""

    def __init__(self, index: int) -> None:
        super().__init__(output_field=Field())
        self.index = index
        self.mark = f"(argument {index})"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return self.mark, (self,)


class _Query(Generic[Row]):
    """The SQL of a query set that was built with placeholders."""

    def __init__(self, query_set: QuerySet[Any, Row]) -> None:
        self._query_set = query_set
        self._compiler = query_set.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()
        self._converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])

    def _filled(self, arguments: Sequence[object]) -> tuple[str, list[object]]:
        """Return the SQL and its parameters for these arguments."""
        sql = self._sql
        parameters: list[object] = []
        for parameter in self._parameters:
            if isinstance(parameter, _Placeholder):
                argument = arguments[parameter.index]
                values = argument if isinstance(argument, list) else [argument]
                sql = sql.replace(parameter.mark, f"({', '.join('%s' for _ in values)})")
                parameters += values
            else:
                parameters.append(parameter)
        return sql, parameters

    def rows(self, arguments: Sequence[object]) -> list[Row]:
        # Threads share this object, and each has a connection of its own.
        compiler: Any = copy(self._compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: self._filled(arguments)
        compiler.get_converters = lambda columns: self._converters
        query_set: Any = self._query_set.all()
        query_set.query.get_compiler = lambda using: compiler
        return list(query_set)


def compiled(build: Callable[[*Arguments], QuerySet[Any, Row]]) -> Callable[[*Arguments], list[Row]]:
    """Make a function that builds a query set return its rows instead, from SQL that is kept between calls.

    The arguments are positional. Each is a text, a whole number, or a list of those for an `__in` lookup, and an empty
    list gives no rows. `build` is called with placeholders, so it may only pass its arguments to lookups.
    """

    @cache
    def query_for(vendor: str) -> _Query[Row]:
        placeholders: Any = map(_Placeholder, range(len(inspect.signature(build).parameters)))
        return _Query(build(*placeholders))

    @wraps(build)
    def rows(*arguments: *Arguments) -> list[Row]:
        if [] in arguments:
            return []
        return query_for(connection.vendor).rows(arguments)

    return rows


def first(rows: Sequence[Row]) -> Row | None:
    """Return the first of a compiled query's rows, or None if it found none."""
    return rows[0] if rows else None
