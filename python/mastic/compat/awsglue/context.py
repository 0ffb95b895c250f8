"""The GlueContext, a script's way to its sources and sinks."""

from __future__ import annotations

from awsglue.data_sink import DataFrameWriter, DataSink, DynamicFrameWriter
from awsglue.data_source import DataFrameReader, DataSource, DynamicFrameReader, catalog_names
from awsglue.dynamicframe import DynamicFrame, Options
from mastic.logger import Logger
from mastic.runtime import current_run
from pyspark.context import SparkContext
from pyspark.sql import SparkSession, SQLContext

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DynamicFrame", "GlueContext"]


class GlueContext(SQLContext):
    def __init__(
        self, sparkContext: SparkContext | SparkSession | None = None, **options: object
    ) -> None:
        super().__init__(sparkContext)
        self.spark_session = self.sparkSession
        self.create_data_frame = DataFrameReader(self)
        self.write_data_frame = DataFrameWriter(self)
        self.create_data_frame_from_options = self.create_data_frame.from_options
        self.create_data_frame_from_catalog = self.create_data_frame.from_catalog
        self.create_dynamic_frame = DynamicFrameReader(self)
        self.write_dynamic_frame = DynamicFrameWriter(self)
        self.create_dynamic_frame_from_options = self.create_dynamic_frame.from_options
        self.create_dynamic_frame_from_catalog = self.create_dynamic_frame.from_catalog
        self.write_dynamic_frame_from_options = self.write_dynamic_frame.from_options
        self.write_dynamic_frame_from_catalog = self.write_dynamic_frame.from_catalog
        self.write_dynamic_frame_from_jdbc_conf = self.write_dynamic_frame.from_jdbc_conf

    def extract_jdbc_conf(
        self, connection_name: str, catalog_id: str | None = None
    ) -> dict[str, str]:
        return current_run().jdbc_conf(connection_name)

    def purge_s3_path(
        self, s3_path: str, options: Options | None = None, transformation_ctx: str = ""
    ) -> None:
        current_run().purge(str(s3_path), "", options or {})

    def purge_table(
        self,
        database: str,
        table_name: str,
        options: Options | None = None,
        transformation_ctx: str = "",
        catalog_id: str | None = None,
    ) -> None:
        names = catalog_names(database, table_name or None, {})
        current_run().purge(names["database"], names["table"], options or {})

    def write_from_options(self, frame_or_dfc: Any, *args: Any, **kwargs: Any) -> Any:
        return self.write_dynamic_frame.from_options(frame_or_dfc, *args, **kwargs)

    def write_from_jdbc_conf(self, frame_or_dfc: Any, *args: Any, **kwargs: Any) -> None:
        self.write_dynamic_frame.from_jdbc_conf(frame_or_dfc, *args, **kwargs)

    def get_logger(self) -> Logger:
        return Logger()

    def _empty_frame(self, name: str, reason: str) -> DynamicFrame:
        run = current_run()
        run.note(reason)
        return DynamicFrame(run.empty_frame(), self, name)

    def getSource(
        self,
        connection_type: str,
        format: str | None = None,
        transformation_ctx: str = "",
        push_down_predicate: str = "",
        **options: object,
    ) -> DataSource:
        return DataSource(
            self,
            options,
            connection_type=connection_type,
            format=format,
            context=transformation_ctx,
            predicate=push_down_predicate,
        )

    def getSink(
        self,
        connection_type: str,
        format: str | None = None,
        transformation_ctx: str = "",
        **options: object,
    ) -> DataSink:
        return DataSink(
            self,
            options,
            connection_type=connection_type,
            format=format,
            context=transformation_ctx,
        )
