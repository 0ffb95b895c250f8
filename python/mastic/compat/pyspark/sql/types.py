"""Spark's types. They reach the engine as the tuples of src/bindings/type_tuples.h."""

from __future__ import annotations

from mastic import _native
from mastic.unsupported import NamesWhatIsMissing, missing
from pyspark.sql.row import Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from mastic._native import TypeTuple


class DataType(NamesWhatIsMissing):
    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        return type_of(_native.parse_type(ddl))

    def simpleString(self) -> str:
        return _native.type_name(self._tuple())

    def jsonValue(self) -> Any:
        return self.simpleString() if vars(self) else self.typeName()

    def json(self) -> str:
        import json

        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def _tuple(self, name: str = "", nullable: bool = True) -> TypeTuple:
        precision, scale = self._digits()
        return name, self.typeName(), precision, scale, bool(nullable), self._children()

    def _digits(self) -> tuple[int, int]:
        return 0, 0

    def _children(self) -> list[TypeTuple]:
        return []

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(repr(self))


class AtomicType(DataType): ...


class NumericType(AtomicType): ...


class IntegralType(NumericType): ...


class FractionalType(NumericType): ...


class StringType(AtomicType): ...


class BinaryType(AtomicType): ...


class BooleanType(AtomicType): ...


class DateType(AtomicType): ...


class TimestampType(AtomicType): ...


class ByteType(IntegralType): ...


class ShortType(IntegralType): ...


class IntegerType(IntegralType): ...


class LongType(IntegralType): ...


class FloatType(FractionalType): ...


class DoubleType(FractionalType): ...


class NullType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "void"


class TimestampNTZType(AtomicType):
    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class VarcharType(AtomicType):
    """A string, as it is in Spark's casts."""

    def __init__(self, length: int) -> None:
        self.length = length

    def simpleString(self) -> str:
        return f"{self.typeName()}({self.length})"

    def _tuple(self, name: str = "", nullable: bool = True) -> TypeTuple:
        return StringType()._tuple(name, nullable)


class CharType(VarcharType): ...


class DecimalType(FractionalType):
    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def _digits(self) -> tuple[int, int]:
        return self.precision, self.scale

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class AnsiIntervalType(AtomicType):
    # The engine numbers the units from years to seconds in one row.
    _units: range

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        self.startField = startField or 0
        last = len(self._units) - 1 if startField is None else startField
        self.endField = last if endField is None else endField

    def _digits(self) -> tuple[int, int]:
        return self._units[self.startField], self._units[self.endField]


class YearMonthIntervalType(AnsiIntervalType):
    YEAR, MONTH = _units = range(2)


class DayTimeIntervalType(AnsiIntervalType):
    DAY, HOUR, MINUTE, SECOND = range(4)
    _units = range(2, 6)


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = _checked(elementType)
        self.containsNull = containsNull

    def _children(self) -> list[TypeTuple]:
        return [self.elementType._tuple("element", self.containsNull)]

    def jsonValue(self) -> Any:
        return {"type": "array", **vars(self), "elementType": self.elementType.jsonValue()}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> ArrayType:
        return cls(_from_json(json["elementType"]), json["containsNull"])


class MapType(DataType):
    def __init__(
        self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True
    ) -> None:
        self.keyType = _checked(keyType)
        self.valueType = _checked(valueType)
        self.valueContainsNull = valueContainsNull

    def _children(self) -> list[TypeTuple]:
        return [
            self.keyType._tuple("key", False),
            self.valueType._tuple("value", self.valueContainsNull),
        ]

    def jsonValue(self) -> Any:
        types = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {"type": "map", **vars(self), **types}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> MapType:
        return cls(
            _from_json(json["keyType"]), _from_json(json["valueType"]), json["valueContainsNull"]
        )


class StructField(DataType):
    def __init__(
        self,
        name: str,
        dataType: DataType,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        self.name = name
        self.dataType = _checked(dataType)
        self.nullable = nullable
        self.metadata = metadata or {}

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> Any:
        kind = self.dataType.jsonValue()
        return {
            "name": self.name,
            "type": kind,
            "nullable": self.nullable,
            "metadata": self.metadata,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructField:
        return cls(
            json["name"], _from_json(json["type"]), json.get("nullable", True), json.get("metadata")
        )

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"


class StructType(DataType):
    def __init__(self, fields: list[StructField] | None = None) -> None:
        self.fields = list(fields or [])

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> StructType:
        if not isinstance(field, StructField):
            field = StructField(field, as_type(data_type), nullable, metadata)
        self.fields.append(field)
        return self

    def fieldNames(self) -> list[str]:
        return [field.name for field in self.fields]

    names = property(fieldNames)

    def treeString(self, maxDepth: int = 0) -> str:
        return _native.schema_tree(self._tuple(), maxDepth)

    def jsonValue(self) -> Any:
        return {"type": "struct", "fields": [field.jsonValue() for field in self.fields]}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructType:
        return cls([StructField.fromJson(field) for field in json["fields"]])

    def _children(self) -> list[TypeTuple]:
        return [field.dataType._tuple(field.name, field.nullable) for field in self.fields]

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str) and key not in self.fieldNames():
            raise KeyError(f"There is no field {key}")
        return self.fields[self.fieldNames().index(key) if isinstance(key, str) else key]


__all__ = ["Row", "StructField", *(name for name in dir() if name.endswith("Type"))]  # noqa: PLE0604
_CLASSES = {globals()[name].typeName(): globals()[name] for name in __all__[2:]}


def _checked(given: object) -> DataType:
    if not isinstance(given, DataType):
        raise TypeError(f"Expected a type such as StringType(), not {given!r}")
    return given


def _from_json(value: Any) -> DataType:
    return as_type(value) if isinstance(value, str) else _CLASSES[value["type"]].fromJson(value)


def as_type(given: object) -> DataType:
    """A type, or its text."""
    return DataType.fromDDL(given) if isinstance(given, str) else _checked(given)


def type_of(described: TypeTuple) -> DataType:
    _, kind, precision, scale, _, children = described
    if kind == "struct":
        return StructType([StructField(child[0], type_of(child), child[4]) for child in children])
    made = _CLASSES[kind]
    if children:
        return made(*map(type_of, children), children[-1][4])  # type: ignore[no-any-return]
    if issubclass(made, AnsiIntervalType):
        return made(made._units.index(precision), made._units.index(scale))  # type: ignore[no-any-return]
    return DecimalType(precision, scale) if kind == "decimal" else made()


def __getattr__(name: str) -> object:
    raise missing(__name__, name)
