"""The DynamicFrame: records that carry their own types."""

from __future__ import annotations

from mastic import _native
from mastic.errors import UnsupportedError
from mastic.unsupported import NamesWhatIsMissing, placeholder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from awsglue.context import GlueContext
    from pyspark.sql.dataframe import DataFrame

Options = dict[str, object]
Mapping = tuple[str, ...]


def _refuse_thresholds(stage: int, total: int) -> None:
    if stage or total:
        raise UnsupportedError(
            "stageThreshold and totalThreshold are not supported. To go on past bad records, "
            "remove them and run with --bad-records keep."
        )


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

    def toDF(self, options: object = None) -> DataFrame:
        """A choice becomes the struct of its alternatives."""
        if options:
            raise UnsupportedError(
                "The options of toDF are not supported. Use apply_mapping first."
            )
        return self.glue_ctx.sparkSession._frame(_native.Relation.from_frame(self._frame))

    def count(self) -> int:
        return self._frame.count()

    def getNumPartitions(self) -> int:
        return self._frame.partition_count()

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
        transformation_ctx: str = "",
        info: str = "",
        stageThreshold: int = 0,
        totalThreshold: int = 0,
    ) -> DynamicFrame:
        _refuse_thresholds(stageThreshold, totalThreshold)
        is_lone = isinstance(mappings, tuple) and isinstance(next(iter(mappings), None), str)
        entries = [_spell_out(entry) for entry in ([mappings] if is_lone else mappings)]  # type: ignore[arg-type]
        return self._derive(self._frame.apply_mapping(entries, bool(case_sensitive)))

    applyMapping = apply_mapping

    def coalesce(
        self,
        num_partitions: int,
        shuffle: bool = False,
        transformation_ctx: str = "",
        info: str = "",
        stageThreshold: int = 0,
        totalThreshold: int = 0,
    ) -> DynamicFrame:
        _refuse_thresholds(stageThreshold, totalThreshold)
        return self._derive(self._frame.with_file_count(num_partitions, bool(shuffle)))

    def repartition(
        self,
        num_partitions: int,
        transformation_ctx: str = "",
        info: str = "",
        stageThreshold: int = 0,
        totalThreshold: int = 0,
    ) -> DynamicFrame:
        return self.coalesce(
            num_partitions, True, transformation_ctx, info, stageThreshold, totalThreshold
        )

    def write(
        self,
        connection_type: str,
        connection_options: Options | None = None,
        format: str | None = None,
        format_options: Options | None = None,
        accumulator_size: int = 0,
    ) -> DynamicFrame:
        return self.glue_ctx.write_dynamic_frame.from_options(
            self, connection_type, connection_options, format, format_options
        )

    def _derive(self, frame: _native.Frame) -> DynamicFrame:
        return DynamicFrame(frame, self.glue_ctx, self.name)


DynamicFrameCollection = placeholder("DynamicFrameCollection")
