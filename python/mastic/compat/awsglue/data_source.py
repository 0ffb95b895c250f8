"""Reading frames. A request's members are described in src/engine/connectors.h."""

from __future__ import annotations

from awsglue.dynamicframe import DynamicFrame, Options
from mastic.runtime import current_run
from mastic.unsupported import NamesWhatIsMissing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from awsglue.context import GlueContext
    from pyspark.sql.dataframe import DataFrame


class Endpoint(NamesWhatIsMissing):
    """What sources and sinks share: a request that is filled in step by step."""

    def __init__(
        self, context: GlueContext, options: Options | None, /, **request: str | None
    ) -> None:
        self._context = context
        self._options = [options]
        self._request = {key: value for key, value in request.items() if value is not None}

    def setFormat(self, format: str, **options: object) -> None:
        self._set_format(format, options)

    def _set_format(self, format: str | None, options: Options | None) -> None:
        if format is not None:
            self._request["format"] = format
        self._options.append(options)

    def _full_request(self) -> Options:
        return {**self._request, "options": self._options}


def catalog_names(database: str | None, table: str | None, extra: Options) -> dict[str, str]:
    """`name_space` is an older name for `database`."""
    alias = extra.get("name_space")
    if (database is None) == (alias is None) or table is None:
        raise ValueError("Give table_name, and either database or name_space")
    return {"database": str(database or alias), "table": table}


class DataSource(Endpoint):
    def getFrame(self, **options: object) -> DynamicFrame:
        self._options.append(options)
        name = self._request.get("table", "")
        return DynamicFrame(current_run().read(self._full_request()), self._context, name)


class DynamicFrameReader(NamesWhatIsMissing):
    def __init__(self, glue_context: GlueContext) -> None:
        self._context = glue_context

    def from_options(
        self,
        connection_type: str,
        connection_options: Options | None = None,
        format: str | None = None,
        format_options: Options | None = None,
        transformation_ctx: str = "",
        push_down_predicate: str = "",
        **kwargs: object,
    ) -> DynamicFrame:
        source = DataSource(
            self._context,
            connection_options,
            connection_type=connection_type,
            context=transformation_ctx,
            predicate=push_down_predicate,
        )
        source._set_format(format, format_options)
        return source.getFrame()

    def from_catalog(
        self,
        database: str | None = None,
        table_name: str | None = None,
        redshift_tmp_dir: str = "",
        transformation_ctx: str = "",
        push_down_predicate: str = "",
        additional_options: Options | None = None,
        catalog_id: str | None = None,
        **kwargs: object,
    ) -> DynamicFrame:
        return DataSource(
            self._context,
            additional_options,
            context=transformation_ctx,
            predicate=push_down_predicate,
            **catalog_names(database, table_name, kwargs),
        ).getFrame()


class DataFrameReader(NamesWhatIsMissing):
    def __init__(self, glue_context: GlueContext) -> None:
        self._reader = DynamicFrameReader(glue_context)

    def from_options(self, *args: Any, **kwargs: Any) -> DataFrame:
        return self._reader.from_options(*args, **kwargs).toDF()

    def from_catalog(self, *args: Any, **kwargs: Any) -> DataFrame:
        return self._reader.from_catalog(*args, **kwargs).toDF()
