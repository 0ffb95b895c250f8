"""The Row. The engine makes these without calling the constructor."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Row(tuple):  # type: ignore[type-arg]
    """Values with names; or, made without names, a maker of Rows whose names are its values."""

    __fields__: list[str]

    def __new__(cls, *args: object, **kwargs: object) -> Row:
        if args and kwargs:
            raise ValueError("A Row takes values either all by name or all by place")
        row = tuple.__new__(cls, args or kwargs.values())
        if kwargs:
            row.__fields__ = list(kwargs)
        return row

    def __call__(self, *args: object) -> Row:
        if len(args) > len(self):
            raise ValueError(f"The Row has {len(self)} fields, but is given {len(args)} values")
        return _named_row(list(self), args)

    def _names(self) -> list[str]:
        return vars(self).get("__fields__", [])  # type: ignore[no-any-return]

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if self and not self._names():
            raise TypeError("A Row without names cannot become a dict")
        return dict(zip(self._names(), map(_plain, self) if recursive else self, strict=False))

    def __contains__(self, item: object) -> bool:
        return item in self._names() if self._names() else super().__contains__(item)

    def __getitem__(self, item: Any) -> Any:
        if not isinstance(item, str):
            return tuple.__getitem__(self, item)
        if item not in self._names():
            raise ValueError(f"The Row has no field {item}")
        return tuple.__getitem__(self, self.__fields__.index(item))

    def __getattr__(self, item: str) -> Any:
        if item not in self._names():
            raise AttributeError(f"The Row has no field {item}")
        return tuple.__getitem__(self, self.__fields__.index(item))

    def __setattr__(self, key: str, value: object) -> None:
        if key != "__fields__":
            raise RuntimeError("A Row cannot be changed")
        vars(self)[key] = value

    def __reduce__(self) -> tuple[object, ...]:
        return (_named_row, (self._names(), tuple(self))) if self._names() else (Row, tuple(self))

    def __repr__(self) -> str:
        if "__fields__" not in vars(self):
            return f"<Row({', '.join(map(repr, self))})>"
        pairs = zip(self.__fields__, self, strict=False)
        return f"Row({', '.join(f'{name}={value!r}' for name, value in pairs)})"


def _named_row(names: list[str], values: tuple[object, ...]) -> Row:
    row = Row(*values)
    row.__fields__ = names
    return row


def _plain(value: object) -> object:
    if isinstance(value, Row):
        return value.asDict(True)
    if isinstance(value, dict):
        return {key: _plain(member) for key, member in value.items()}
    return [_plain(element) for element in value] if isinstance(value, list) else value
