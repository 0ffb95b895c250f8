"""The shapes of data that the benchmarks use. Every value is a function of the row's number."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import duckdb

# "int", "long", "double", "boolean" or "string"; a list of one type; or a struct's fields.
type Type = str | list[Type] | dict[str, Type]

SQL_TYPES = {"long": "BIGINT", "string": "VARCHAR"}
PARTITION_KEY = "ymd"


def sql_type(kind: Type) -> str:
    if isinstance(kind, list):
        return f"{sql_type(kind[0])}[]"
    if isinstance(kind, dict):
        return f"STRUCT({', '.join(f'"{n}" {sql_type(t)}' for n, t in kind.items())})"
    return SQL_TYPES.get(kind, kind.upper())


def _below(limit: int, salt: str) -> str:
    return f"(hash(i::VARCHAR || '{salt}') % {limit})::BIGINT"


def _one_of(words: str, salt: str) -> str:
    return f"{words.split()}[{_below(len(words.split()), salt)} + 1]"


def _value(kind: str, name: str) -> tuple[Type, str]:
    """A column of some usual sort."""
    return {
        "count": ("int", _below(1000, name)),
        "key": ("long", f"3000000000 + {_below(10**9, name)}"),
        "money": ("double", f"{_below(10**6, name)} / 100"),
        "ratio": ("double", f"{_below(10**12, name)} / 999999999989"),
        "flag": ("boolean", f"{_below(2, name)} = 0"),
        "label": ("string", _one_of("new paid packed shipped returned cancelled lost", name)),
        "name": ("string", f"'user_' || {_below(10**6, name)}"),
        "token": ("string", f"left(md5(i || '{name}'), 12 + {_below(20, name)})"),
        "time": ("string", f"(TIMESTAMP '2023-06-01' + to_seconds({_below(2592000, name)}))::TEXT"),
    }[kind]


def _sometimes(column: tuple[Type, str], name: str) -> tuple[Type, str]:
    return column[0], f"CASE WHEN {_below(5, f'has {name}')} > 0 THEN {column[1]} END"


def _struct(prefix: str, kinds: str) -> tuple[Type, str]:
    names = {f"{kind}_{n}": kind for n, kind in enumerate(kinds.split())}
    fields = {
        name: _sometimes(_value(k, prefix + name), prefix + name) for name, k in names.items()
    }
    members = ", ".join(f"'{name}': {sql}" for name, (_, sql) in fields.items())
    return {name: kind for name, (kind, _) in fields.items()}, f"{{{members}}}"


def _nested_columns() -> dict[str, tuple[Type, str]]:
    kinds = "count key money flag label name label count money time".split() * 3
    names = {f"{kind}_{n}": kind for n, kind in enumerate(kinds)}
    columns = {name: _sometimes(_value(kind, name), name) for name, kind in names.items()}
    item = "{'sku': 'sku-' || hash(i + n) % 5000, 'units': n + 1, 'price': hash(i, n) % 9999 / 100}"
    return columns | {
        "customer": _struct("customer", "key name label token"),
        "device": _struct("device", "label count flag"),
        "tags": _sometimes(
            (["string"], f"['tag' || hash(i - n) % 50 FOR n IN range({_below(5, 'tags')})]"), "tags"
        ),
        "items": (
            [{"sku": "string", "units": "int", "price": "double"}],
            f"[{item} FOR n IN range(1 + {_below(3, 'items')})]",
        ),
    }


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    columns: dict[str, tuple[Type, str]]
    missing_keys: bool = False

    @property
    def schema(self) -> dict[str, Type]:
        return {name: kind for name, (kind, _) in self.columns.items()}

    def query(self, rows: int) -> str:
        parts = (f'({sql})::{sql_type(t)} AS "{name}"' for name, (t, sql) in self.columns.items())
        return f"SELECT {', '.join(parts)} FROM range({rows}) AS numbers(i)"

    def write_json(self, path: Path, query: str) -> None:
        line = "json_merge_patch('{}', to_json(t))" if self.missing_keys else "to_json(t)"
        plain = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER '\x01'"
        duckdb.sql(f"COPY (SELECT {line} FROM ({query}) t) TO '{path}' ({plain})")


_ID = {"id": ("int", "i")}
_DAY = {PARTITION_KEY: ("string", f"(20230601 + {_below(30, 'day')})::VARCHAR")}
_MIXED = {"user": "name", "status": "label", "units": "count", "account": "key", "price": "money"}
_MIXED |= {"active": "flag", "created": "time", "note": "token"}

NARROW = Shape("narrow", 12_000_000, {**_ID, "group": _value("label", "group"), **_DAY})
MIXED = Shape("mixed", 4_000_000, {**_ID, **{n: _value(k, n) for n, k in _MIXED.items()}, **_DAY})
NESTED = Shape("nested", 1_000_000, {**_ID, **_nested_columns(), **_DAY}, missing_keys=True)
SHAPES = (NARROW, MIXED, NESTED)

_USER = {"user": ("string", "'user_' || i"), "segment": _value("label", "segment")}
USERS = Shape("users", 1_000_000, {**_USER, "age": _value("count", "age")})

_BOX = ", ".join(f"'{name}': {sql}" for name, (_, sql) in MIXED.columns.items())
BOXED = Shape("boxed", MIXED.rows, {**_ID, "box": ("string", f"to_json({{{_BOX}}})")})


def _deep(levels: int) -> tuple[Type, str]:
    """Structs and arrays of them in turn, with a few values at each level."""
    kinds, sql = _struct(f"level{levels}", "count label money")
    if levels == 1:
        return kinds, sql
    inner, inner_sql = _deep(levels - 1)
    if levels % 3 == 0:
        inner, inner_sql = [inner], f"[{inner_sql}]"
    return {**kinds, "within": inner}, f"{sql[:-1]}, 'within': {inner_sql}}}"


def _numbered(kinds: list[str]) -> dict[str, tuple[Type, str]]:
    return {f"{kind}_{n}": _value(kind, f"{kind}_{n}") for n, kind in enumerate(kinds)}


_WORDS = "Größe приложение 東京都 données 데이터베이스 ελληνικά مرحبا 🙂 naïve दिल्ली".split()
_TEXT = f"array_to_string([{_WORDS}[(hash(i * 999 + n) % 10)::INT + 1] FOR n IN range(200)], ' ')"
_HOT_DAY = f"CASE WHEN {_below(100, 'hot')} < 95 THEN 0 ELSE {_below(300, 'day')} END"

_KINDS = "count key money flag label name ratio count label time".split()
WIDE = Shape("wide", 40_000, {**_ID, **_numbered((_KINDS * 50)[2:]), **_DAY})
DEEP = Shape("deep", 200_000, {**_ID, "tree": _deep(12), **_DAY})
PROSE = Shape("prose", 150_000, {**_ID, "text": ("string", _TEXT), **_DAY})
UNTYPED = Shape(
    "untyped",
    3_000_000,
    {**_ID, **{f"code{n}": ("string", _below(10**6, f"code{n}")) for n in range(6)}, **_DAY},
)
SCATTERED = Shape(
    "scattered", 2_000_000, {**MIXED.columns, PARTITION_KEY: ("string", _below(10_000, "day"))}
)
SKEWED = Shape("skewed", 2_000_000, {**MIXED.columns, PARTITION_KEY: ("string", _HOT_DAY)})
