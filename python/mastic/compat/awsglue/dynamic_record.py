"""The argument of the functions of Filter and Map, and which of its fields a function uses."""

from __future__ import annotations

import dis
import types

FieldUse = tuple[list[str], list[str]]

# With these, a function can reach its argument without naming it.
_REFLECTION = {"locals", "vars", "eval", "exec", "_getframe", "currentframe", "breakpoint"}
_HAS_VARARGS = 4
_Step = tuple[str, object]


class DynamicRecord(dict[str, object]):
    """A dict whose keys are also attributes. The engine makes these without calling it."""

    __slots__ = ()

    def __getattr__(self, name: str) -> object:
        # copy and pickle probe for special methods, and expect this error.
        if name.startswith("__"):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value


def _steps(code: types.CodeType) -> list[_Step]:
    """The instructions, with those that join two split again, and a mark where a jump lands."""
    steps: list[_Step] = []
    for instruction in dis.get_instructions(code):
        if instruction.is_jump_target:
            steps.append(("LANDING", None))
        name = instruction.opname
        if "_FAST_" in name and isinstance(instruction.argval, tuple):
            first, _, second = name.partition("_FAST_")
            steps += zip((first + "_FAST", second), instruction.argval, strict=True)
        elif name != "EXTENDED_ARG":
            steps.append((name, instruction.argval))
    return steps


def field_use(function: object, may_return_it: bool) -> FieldUse | None:
    """The fields that `function` uses, and those that it changes.

    None unless its code shows that it uses its argument only by constant keys.
    """
    if not isinstance(function, types.FunctionType):
        return None
    code = function.__code__
    if code.co_argcount == 0 or code.co_flags & _HAS_VARARGS or _REFLECTION & {*code.co_names}:
        return None
    record = code.co_varnames[0]
    if record in code.co_cellvars:
        return None
    used: list[str] = []
    changed: list[str] = []
    steps = _steps(code)
    for at, (name, argument) in enumerate(steps):
        if "_FAST" not in name or argument != record:
            continue
        if name != "LOAD_FAST":
            return None
        match steps[at - 1 : at + 5]:
            case [_, _, ("RETURN_VALUE", _), *_] if may_return_it:
                continue
            case [_, _, ("LOAD_CONST", str(key)), ("STORE_SUBSCR" | "DELETE_SUBSCR", _), *_]:
                changed.append(key)
            case (
                [_, _, ("LOAD_CONST", str(key)), ("BINARY_SUBSCR", _), *_]
                | [("LOAD_CONST", str(key)), _, ("CONTAINS_OP", _), *_]
                | [_, _, ("LOAD_ATTR", "get"), ("LOAD_CONST", str(key)), ("CALL", 1), *_]
                | [
                    _,
                    _,
                    ("LOAD_ATTR", "get"),
                    ("LOAD_CONST", str(key)),
                    ("LOAD_CONST", _),
                    ("CALL", 2),
                ]
            ):
                pass
            case [_, _, ("LOAD_ATTR", str(key)), *_] if not hasattr(DynamicRecord, key):
                pass
            case _:
                return None
        used.append(key)
    return used, changed
