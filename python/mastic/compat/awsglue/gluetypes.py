"""The types of DynamicFrame.schema(), and their JSON."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    Json = dict[str, Any]


class _Described:
    def __init__(self, properties: Json | None = None) -> None:
        self.properties = properties or {}

    def jsonValue(self) -> Json:
        return {"properties": self.properties}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.jsonValue() == other.jsonValue()

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        shown = [value for name, value in vars(self).items() if name != "properties"]
        return f"{type(self).__name__}({', '.join(map(str, [*shown, self.properties]))})"


class DataType(_Described):
    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    def jsonValue(self) -> Json:
        return {"dataType": self.typeName(), **super().jsonValue()}


class AtomicType(DataType): ...


class BinaryType(AtomicType): ...


class BooleanType(AtomicType): ...


class ByteType(AtomicType): ...


class DateType(AtomicType): ...


class DoubleType(AtomicType): ...


class FloatType(AtomicType): ...


class LongType(AtomicType): ...


class NullType(AtomicType): ...


class ShortType(AtomicType): ...


class StringType(AtomicType): ...


class TimestampType(AtomicType): ...


class TimestampNTZType(AtomicType): ...


class UnknownType(AtomicType): ...


class IntegerType(AtomicType):
    @classmethod
    def typeName(cls) -> str:
        return "int"


class DecimalType(AtomicType):
    def __init__(self, precision: int = 10, scale: int = 2, properties: Json | None = None) -> None:
        super().__init__(properties)
        self.precision = precision
        self.scale = scale

    def jsonValue(self) -> Json:
        return {**super().jsonValue(), "precision": self.precision, "scale": self.scale}


class ArrayType(DataType):
    def __init__(self, elementType: DataType | None = None, properties: Json | None = None) -> None:
        super().__init__(properties)
        self.elementType = elementType or UnknownType()

    def jsonValue(self) -> Json:
        return {**super().jsonValue(), "elementType": self.elementType.jsonValue()}


class MapType(DataType):
    def __init__(self, valueType: DataType | None = None, properties: Json | None = None) -> None:
        super().__init__(properties)
        self.valueType = valueType or UnknownType()

    def jsonValue(self) -> Json:
        return {**super().jsonValue(), "valueType": self.valueType.jsonValue()}


class ChoiceType(DataType):
    def __init__(self, choices: Iterable[DataType] = (), properties: Json | None = None) -> None:
        super().__init__(properties)
        self.choices = {choice.typeName(): choice for choice in choices}

    def jsonValue(self) -> Json:
        return {**super().jsonValue(), "choices": [c.jsonValue() for c in self.choices.values()]}


class Field(_Described):
    def __init__(self, name: str, dataType: DataType, properties: Json | None = None) -> None:
        super().__init__(properties)
        self.name = name
        self.dataType = dataType

    def jsonValue(self) -> Json:
        return {"name": self.name, "container": self.dataType.jsonValue(), **super().jsonValue()}


class StructType(DataType):
    def __init__(self, fields: Iterable[Field] = (), properties: Json | None = None) -> None:
        super().__init__(properties)
        self.fields = list(fields)

    @property
    def field_map(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    def hasField(self, field: str | Field) -> bool:
        return (field if isinstance(field, str) else field.name) in self.field_map

    def getField(self, field: str | Field) -> Field:
        return self.field_map[field if isinstance(field, str) else field.name]

    def jsonValue(self) -> Json:
        return {**super().jsonValue(), "fields": [field.jsonValue() for field in self.fields]}


def _from_json(json: Json) -> DataType:
    match json["dataType"]:
        case "struct":
            return StructType(Field(f["name"], _from_json(f["container"])) for f in json["fields"])
        case "choice":
            return ChoiceType(map(_from_json, json["choices"]))
        case "array":
            return ArrayType(_from_json(json["elementType"]))
        case "map":
            return MapType(_from_json(json["valueType"]))
        case "decimal":
            return DecimalType(json["precision"], json["scale"])
    return next(t for t in AtomicType.__subclasses__() if t.typeName() == json["dataType"])()
