"""The DynamicFrame: records that carry their own types."""

from __future__ import annotations

from awsglue.collection import DynamicFrameCollection
from mastic import _native
from mastic.unsupported import NamesWhatIsMissing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from awsglue.context import GlueContext
    from awsglue.gluetypes import DataType
    from pyspark.sql.dataframe import DataFrame

__all__ = ["DynamicFrame", "DynamicFrameCollection", "ResolveOption"]

Options = dict[str, object]
Mapping = tuple[str, ...]
Paths = str | list[str]


class ResolveOption:
    """How toDF treats one choice: "KeepAsStruct", or "Project" or "Cast" to `target`."""

    def __init__(self, path: str, action: str, target: DataType | None = None) -> None:
        if action not in ("KeepAsStruct", "Project", "Cast"):
            raise ValueError(f"The action must be KeepAsStruct, Project or Cast, not {action!r}")
        if action != "KeepAsStruct" and target is None:
            raise ValueError(f"{action} needs a target type")
        self.path = path
        self.action = action
        self.target = target

    def _spec(self) -> tuple[str, str]:
        if self.action == "KeepAsStruct" or self.target is None:
            return self.path, "make_struct"
        digits = "({precision},{scale})" if self.target.typeName() == "decimal" else ""
        return (
            self.path,
            f"{self.action}:{self.target.typeName()}{digits.format_map(vars(self.target))}",
        )


def _listed(paths: str | Iterable[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else list(paths)


def _entries(given: Any) -> list[Any]:
    """A list of tuples, for which one tuple of strings may stand."""
    is_lone = isinstance(given, tuple) and isinstance(next(iter(given), None), str)
    return [given] if is_lone else list(given)


def _spell_out(mapping: Mapping) -> tuple[str, str, str, str]:
    match mapping:
        case tuple((source, source_type, target, target_type)):
            return source, source_type, target, target_type
        case tuple((source, target, target_type)):
            return source, "", target, target_type
        case tuple((source, target)):
            return source, "", target, ""
    raise TypeError(f"A mapping must be a tuple of 2, 3 or 4 strings, not {mapping!r}")


class DynamicFrame(NamesWhatIsMissing):
    """Most methods end with `tail`, the arguments of `_derive` from transformation_ctx on."""

    def __init__(self, frame: _native.Frame, glue_ctx: GlueContext, name: str = "") -> None:
        self._frame = frame
        self.glue_ctx = glue_ctx
        self.name = name

    @classmethod
    def fromDF(cls, dataframe: DataFrame, glue_ctx: GlueContext, name: str = "") -> DynamicFrame:
        from pyspark.sql.dataframe import DataFrame

        if not isinstance(dataframe, DataFrame):
            raise TypeError(f"Expected a DataFrame, not {type(dataframe).__name__}")
        return cls(dataframe._rows.to_frame(), glue_ctx, name)

    def toDF(self, options: list[ResolveOption] | None = None) -> DataFrame:
        """A choice becomes the struct of its alternatives."""
        if options:
            return self.resolveChoice([option._spec() for option in options]).toDF()
        return self.glue_ctx.sparkSession._frame(_native.Relation.from_frame(self._frame))

    def count(self) -> int:
        return self._frame.count()

    def getNumPartitions(self) -> int:
        return self._frame.partition_count()

    def schema(self) -> DataType:
        import json

        from awsglue.gluetypes import _from_json

        return _from_json(json.loads(self._frame.schema_json()))

    def with_frame_schema(self, schema: DataType) -> DynamicFrame:
        import json

        return self._derive(self._frame.with_schema(json.dumps(schema.jsonValue())))

    def printSchema(self) -> None:
        print(self._frame.schema_tree())

    def show(self, num_rows: int = 20) -> None:
        print(self._frame.show(num_rows), end="")

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Lets `pyarrow.table(frame)` and its like collect the rows."""
        return self._frame.arrow_stream()

    def apply_mapping(
        self,
        mappings: list[Mapping] | Mapping,
        case_sensitive: bool = False,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrame:
        entries = [_spell_out(entry) for entry in _entries(mappings)]
        return self._derive(
            self._frame.apply_mapping(entries, bool(case_sensitive)), *tail, **named
        )

    applyMapping = apply_mapping

    def resolveChoice(
        self,
        specs: list[tuple[str, str]] | tuple[str, str] | None = None,
        choice: str = "",
        database: str | None = None,
        table_name: str | None = None,
        *tail: Any,
        catalog_id: str | None = None,
        **named: Any,
    ) -> DynamicFrame:
        if (specs is None) == (not choice):
            raise ValueError("resolveChoice takes either specs or choice")
        if specs is not None:
            frame = self._frame.resolve_choices([tuple(spec) for spec in _entries(specs)])
        elif choice.lower() != "match_catalog":
            frame = self._frame.resolve_all_choices(choice)
        elif database and table_name:
            frame = self._frame.match_catalog(database, table_name)
        else:
            raise ValueError("match_catalog needs database and table_name")
        return self._derive(frame, *tail, **named)

    def select_fields(self, paths: Paths, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.select_fields(_listed(paths)), *tail, **named)

    def drop_fields(self, paths: Paths, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.drop_fields(_listed(paths)), *tail, **named)

    def rename_field(self, oldName: str, newName: str, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.rename_field(oldName, newName), *tail, **named)

    def filter(self, f: Callable[[Any], object], *tail: Any, **named: Any) -> DynamicFrame:
        from awsglue.dynamic_record import field_use

        return self._derive(self._frame.filter(f, field_use(f, False)), *tail, **named)

    def map(
        self,
        f: Callable[[Any], object],
        preservesPartitioning: bool = False,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrame:
        from awsglue.dynamic_record import field_use

        return self._derive(self._frame.map(f, field_use(f, True)), *tail, **named)

    def mapPartitions(
        self,
        f: Callable[[Iterator[Any]], Iterable[Any]],
        preservesPartitioning: bool = True,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrame:
        return self.mapPartitionsWithIndex(lambda _, items: f(items), False, *tail, **named)

    def mapPartitionsWithIndex(
        self,
        f: Callable[[int, Iterator[Any]], Iterable[Any]],
        preservesPartitioning: bool = False,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrame:
        def on_partition(index: int, read: Callable[[], list[object] | None]) -> Iterable[Any]:
            records = (record for chunk in iter(read, None) for record in chunk)
            return f(index, ({"record": record, "isError": False} for record in records))

        return self._derive(self._frame.map_partitions(on_partition), *tail, **named)

    def join(
        self, paths1: Paths, paths2: Paths, frame2: DynamicFrame, *tail: Any, **named: Any
    ) -> DynamicFrame:
        frame = self._frame.join(_listed(paths1), frame2._frame, _listed(paths2))
        return self._derive(frame, *tail, **named)._named(self.name + frame2.name)

    def union(self, other_frame: DynamicFrame, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.union(other_frame._frame), *tail, **named)

    def mergeDynamicFrame(
        self,
        stage_dynamic_frame: DynamicFrame,
        primary_keys: Paths,
        transformation_ctx: str = "",
        options: Options | None = None,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrame:
        frame = self._frame.merge(stage_dynamic_frame._frame, _listed(primary_keys))
        return self._derive(frame, transformation_ctx, *tail, **named)

    def split_fields(
        self, paths: Paths, name1: str, name2: str, *tail: Any, **named: Any
    ) -> DynamicFrameCollection:
        parts = self._frame.select_fields(_listed(paths)), self._frame.drop_fields(_listed(paths))
        return self._collect(zip((name1, name2), parts, strict=True), *tail, **named)

    def split_rows(
        self,
        comparison_dict: dict[str, dict[str, object]],
        name1: str,
        name2: str,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrameCollection:
        tests = [
            (path, *test) for path, of_path in comparison_dict.items() for test in of_path.items()
        ]
        parts = self._frame.split_rows(tests, True), self._frame.split_rows(tests, False)
        return self._collect(zip((name1, name2), parts, strict=True), *tail, **named)

    def unbox(
        self,
        path: str,
        format: str,
        transformation_ctx: str = "",
        info: str = "",
        stageThreshold: int = 0,
        totalThreshold: int = 0,
        **options: object,
    ) -> DynamicFrame:
        frame = self._frame.unbox(path, format, options)
        return self._derive(frame, transformation_ctx, info, stageThreshold, totalThreshold)

    def unnest(self, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.unnest(), *tail, **named)

    def unnest_ddb_json(self, *tail: Any, **named: Any) -> DynamicFrame:
        return self._derive(self._frame.unwrap_dynamo(False), *tail, **named)

    def simplify_ddb_json(self) -> DynamicFrame:
        return self._derive(self._frame.unwrap_dynamo(True))

    def relationalize(
        self,
        root_table_name: str,
        staging_path: str | None,
        options: Options | None = None,
        *tail: Any,
        **named: Any,
    ) -> DynamicFrameCollection:
        """Nothing is written to `staging_path`."""
        limited = self._derive(self._frame, *tail, **named)
        return self._collect(limited._frame.relationalize(root_table_name))

    def spigot(
        self, path: str, options: dict[str, Any] | None = None, *tail: Any, **named: Any
    ) -> DynamicFrame:
        options = options or {}
        limited = self._derive(self._frame, *tail, **named)
        sample = limited._frame.sample(int(options.get("topk", 100)), float(options.get("prob", 1)))
        self._derive(sample).write("s3", {"path": path}, "json")
        return limited

    def coalesce(
        self, num_partitions: int, shuffle: bool = False, *tail: Any, **named: Any
    ) -> DynamicFrame:
        return self._derive(
            self._frame.with_file_count(num_partitions, bool(shuffle)), *tail, **named
        )

    def repartition(self, num_partitions: int, *tail: Any, **named: Any) -> DynamicFrame:
        return self.coalesce(num_partitions, True, *tail, **named)

    def errorsAsDynamicFrame(self) -> DynamicFrame:
        return self._derive(self._frame.error_frame())

    def errorsCount(self) -> int:
        return self._frame.error_counts()[0]

    def stageErrorsCount(self) -> int:
        return self._frame.error_counts()[1]

    def assertErrorThreshold(self) -> None:
        self._frame.count()

    def write(
        self,
        connection_type: str,
        connection_options: Options | None = None,
        format: str | None = None,
        format_options: Options | None = None,
        accumulator_size: int = 0,
    ) -> Any:
        return self.glue_ctx.write_dynamic_frame.from_options(
            self, connection_type, connection_options, format, format_options
        )

    def _derive(
        self,
        frame: _native.Frame,
        transformation_ctx: str = "",
        info: str | None = "",
        stageThreshold: int = 0,
        totalThreshold: int = 0,
    ) -> DynamicFrame:
        if stageThreshold or totalThreshold:
            frame = frame.with_thresholds(stageThreshold, totalThreshold)
        return DynamicFrame(frame, self.glue_ctx, self.name)

    def _named(self, name: str) -> DynamicFrame:
        return DynamicFrame(self._frame, self.glue_ctx, name)

    def _collect(
        self, frames: Iterable[tuple[str, _native.Frame]], *tail: Any, **named: Any
    ) -> DynamicFrameCollection:
        parts = [self._derive(frame, *tail, **named)._named(name) for name, frame in frames]
        return DynamicFrameCollection(parts, self.glue_ctx)
