"""The GlueContext, a script's way to its sources and sinks."""

from __future__ import annotations

from awsglue.data_sink import DataFrameWriter, DataSink, DynamicFrameWriter
from awsglue.data_source import DataFrameReader, DataSource, DynamicFrameReader
from awsglue.dynamicframe import DynamicFrame
from mastic.logger import Logger
from mastic.runtime import current_run
from pyspark.context import SparkContext
from pyspark.sql import SparkSession, SQLContext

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
