"""Writing frames."""

from __future__ import annotations

from awsglue.data_source import Endpoint, catalog_names
from awsglue.dynamicframe import DynamicFrame, DynamicFrameCollection, Options
from mastic.runtime import current_run
from mastic.unsupported import NamesWhatIsMissing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from awsglue.context import GlueContext
    from pyspark.sql.dataframe import DataFrame


class DataSink(Endpoint):
    def setCatalogInfo(
        self, catalogDatabase: str, catalogTableName: str, catalogId: str = ""
    ) -> None:
        self._request.update(database=catalogDatabase, table=catalogTableName)

    def writeFrame(self, dynamic_frame: DynamicFrame, info: str = "") -> DynamicFrame:
        """Returns the records that were not written: none, since a write is all or nothing."""
        if not isinstance(dynamic_frame, DynamicFrame):
            raise TypeError(f"Expected a DynamicFrame, not {type(dynamic_frame).__name__}")
        dynamic_frame._frame.write(self._full_request())
        name = f"{dynamic_frame.name}_errors"
        return DynamicFrame(current_run().empty_frame(), self._context, name)

    def write(self, dynamic_frame_or_dfc: Any, info: str = "") -> Any:
        """Each frame of a collection goes to a folder or table of its own name."""
        if not isinstance(dynamic_frame_or_dfc, DynamicFrameCollection):
            return self.writeFrame(dynamic_frame_or_dfc, info)
        errors = []
        for name in dynamic_frame_or_dfc.keys():  # noqa: SIM118
            sink = DataSink(self._context, None, **self._request, frame_name=name)
            sink._options = self._options
            if self._request.get("context"):
                sink._request["context"] += f":{name}"
            errors.append(sink.writeFrame(dynamic_frame_or_dfc[name], info))
        return DynamicFrameCollection(errors, self._context)

    writeFrames = write


class DynamicFrameWriter(NamesWhatIsMissing):
    def __init__(self, glue_context: GlueContext) -> None:
        self._context = glue_context

    def from_options(
        self,
        frame: DynamicFrame,
        connection_type: str,
        connection_options: Options | None = None,
        format: str | None = None,
        format_options: Options | None = None,
        transformation_ctx: str = "",
    ) -> Any:
        sink = DataSink(
            self._context,
            connection_options,
            connection_type=connection_type,
            context=transformation_ctx,
        )
        sink._set_format(format, format_options)
        return sink.write(frame)

    def from_catalog(
        self,
        frame: DynamicFrame,
        database: str | None = None,
        table_name: str | None = None,
        redshift_tmp_dir: str = "",
        transformation_ctx: str = "",
        additional_options: Options | None = None,
        catalog_id: str | None = None,
        **kwargs: object,
    ) -> DynamicFrame:
        names = catalog_names(database, table_name, kwargs)
        sink = DataSink(self._context, additional_options, context=transformation_ctx, **names)
        return sink.writeFrame(frame)

    def from_jdbc_conf(
        self,
        frame: DynamicFrame,
        catalog_connection: str,
        connection_options: Options | None = None,
        redshift_tmp_dir: str = "",
        transformation_ctx: str = "",
        catalog_id: str | None = None,
    ) -> None:
        options = {**(connection_options or {}), "connectionName": catalog_connection}
        self.from_options(frame, "jdbc", options, transformation_ctx=transformation_ctx)


class DataFrameWriter(NamesWhatIsMissing):
    def __init__(self, glue_context: GlueContext) -> None:
        self._context = glue_context

    def from_catalog(self, frame: DataFrame, *args: Any, **kwargs: Any) -> DataFrame:
        records = DynamicFrame.fromDF(frame, self._context)
        return DynamicFrameWriter(self._context).from_catalog(records, *args, **kwargs).toDF()
