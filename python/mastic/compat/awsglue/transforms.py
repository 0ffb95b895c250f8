"""The transform classes, each of which forwards to a method of a frame or a collection."""

from __future__ import annotations

from awsglue.dynamicframe import DynamicFrame, DynamicFrameCollection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class GlueTransform:
    __call__: Any

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        return cls()(*args, **kwargs)


def _forwarding(name: str, method: str) -> type[GlueTransform]:
    def call(self: GlueTransform, frame: DynamicFrame, *args: Any, **kwargs: Any) -> Any:
        return getattr(frame, method)(*args, **kwargs)

    return type(name, (GlueTransform,), {"__call__": call})


ApplyMapping = _forwarding("ApplyMapping", "apply_mapping")
Coalesce = _forwarding("Coalesce", "coalesce")
DropFields = _forwarding("DropFields", "drop_fields")
ErrorsAsDynamicFrame = _forwarding("ErrorsAsDynamicFrame", "errorsAsDynamicFrame")
Filter = _forwarding("Filter", "filter")
Map = _forwarding("Map", "map")
Repartition = _forwarding("Repartition", "repartition")
ResolveChoice = _forwarding("ResolveChoice", "resolveChoice")
SelectFields = _forwarding("SelectFields", "select_fields")
Spigot = _forwarding("Spigot", "spigot")
Unbox = _forwarding("Unbox", "unbox")
UnnestFrame = _forwarding("UnnestFrame", "unnest")


class DropNullFields(GlueTransform):
    def __call__(self, frame: DynamicFrame, *args: Any, **kwargs: Any) -> DynamicFrame:
        paths = frame._frame.null_fields()
        print("null_fields", paths)
        return frame.drop_fields(paths, *args, **kwargs)


class RenameField(GlueTransform):
    def __call__(
        self, frame: DynamicFrame, old_name: str, new_name: str, *args: Any, **kwargs: Any
    ) -> DynamicFrame:
        return frame.rename_field(old_name, new_name, *args, **kwargs)


class Join(GlueTransform):
    def __call__(
        self,
        frame1: DynamicFrame,
        frame2: DynamicFrame,
        keys1: str | list[str],
        keys2: str | list[str],
        transformation_ctx: str = "",
    ) -> DynamicFrame:
        return frame1.join(keys1, keys2, frame2)


class Union(GlueTransform):
    def __call__(
        self, frame1: DynamicFrame, frame2: DynamicFrame, *args: Any, **kwargs: Any
    ) -> DynamicFrame:
        return frame1.union(frame2, *args, **kwargs)


class SplitFields(GlueTransform):
    def __call__(
        self,
        frame: DynamicFrame,
        paths: str | list[str],
        name1: str | None = None,
        name2: str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> DynamicFrameCollection:
        stem = frame.name or "frame"
        return frame.split_fields(paths, name1 or stem + "1", name2 or stem + "2", *args, **kwargs)


class SplitRows(GlueTransform):
    def __call__(
        self,
        frame: DynamicFrame,
        comparison_dict: dict[str, dict[str, object]],
        name1: str = "frame1",
        name2: str = "frame2",
        *args: Any,
        **kwargs: Any,
    ) -> DynamicFrameCollection:
        return frame.split_rows(comparison_dict, name1, name2, *args, **kwargs)


class Relationalize(GlueTransform):
    def __call__(
        self,
        frame: DynamicFrame,
        staging_path: str | None = None,
        name: str = "roottable",
        *args: Any,
        **kwargs: Any,
    ) -> DynamicFrameCollection:
        return frame.relationalize(name, staging_path, *args, **kwargs)


class SelectFromCollection(GlueTransform):
    def __call__(
        self, dfc: DynamicFrameCollection, key: str, transformation_ctx: str = ""
    ) -> DynamicFrame:
        return dfc.select(key)


class MapToCollection(GlueTransform):
    def __call__(
        self, dfc: DynamicFrameCollection, callable: Any, transformation_ctx: str = ""
    ) -> DynamicFrameCollection:
        return dfc.map(callable, transformation_ctx)


class FlatMap(GlueTransform):
    def __call__(
        self,
        dfc: DynamicFrameCollection,
        BaseTransform: type[GlueTransform],
        frame_name: str,
        transformation_ctx: str = "",
        **base_kwargs: Any,
    ) -> DynamicFrameCollection:
        def apply(frame: DynamicFrame, context: str) -> DynamicFrameCollection:
            made = BaseTransform.apply(**{frame_name: frame}, **base_kwargs)
            if isinstance(made, DynamicFrameCollection):
                return made
            return DynamicFrameCollection([made], frame.glue_ctx)

        return dfc.flatmap(apply, transformation_ctx)


__all__ = [
    name
    for name, value in list(globals().items())
    if isinstance(value, type) and issubclass(value, GlueTransform)
]
