"""Frames by name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, KeysView, ValuesView

    from awsglue.context import GlueContext
    from awsglue.dynamicframe import DynamicFrame


class DynamicFrameCollection:
    def __init__(
        self,
        dynamic_frames: dict[str, DynamicFrame] | Iterable[DynamicFrame],
        glue_ctx: GlueContext,
    ) -> None:
        self._glue_ctx = glue_ctx
        self._frames = (
            dynamic_frames
            if isinstance(dynamic_frames, dict)
            else {frame.name: frame for frame in dynamic_frames}
        )

    def __getitem__(self, key: str) -> DynamicFrame:
        return self._frames[key]

    def __len__(self) -> int:
        return len(self._frames)

    def keys(self) -> KeysView[str]:
        return self._frames.keys()

    def values(self) -> ValuesView[DynamicFrame]:
        return self._frames.values()

    def select(self, key: str, transformation_ctx: str = "") -> DynamicFrame:
        """A key that is not there gives an empty frame, and a note in the report."""
        if key in self._frames:
            return self._frames[key]
        return self._glue_ctx._empty_frame(
            key, f"The collection has no frame {key}, so it is empty."
        )

    def map(
        self, callable: Callable[[DynamicFrame, str], DynamicFrame], transformation_ctx: str = ""
    ) -> DynamicFrameCollection:
        frames = {
            key: callable(frame, f"{transformation_ctx}:{key}")
            for key, frame in self._frames.items()
        }
        return DynamicFrameCollection(frames, self._glue_ctx)

    def flatmap(
        self, f: Callable[[DynamicFrame, str], DynamicFrameCollection], transformation_ctx: str = ""
    ) -> DynamicFrameCollection:
        frames: dict[str, DynamicFrame] = {}
        for frame in self.values():
            made = f(frame, f"{transformation_ctx}:{frame.name}")._frames
            if clashes := frames.keys() & made.keys():
                raise ValueError(f"flatmap gives two frames the name {min(clashes)}")
            frames.update(made)
        return DynamicFrameCollection(frames, self._glue_ctx)
