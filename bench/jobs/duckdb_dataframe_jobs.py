"""The jobs of dataframe_jobs.py, written directly for DuckDB."""

import json
import sys

import duckdb

from peer import sync_tree

job, file_format, source, target, schemas = sys.argv[1:6]


def read(name: str) -> str:
    typed = f"columns={json.loads(schemas)[name]}"
    options = {
        "json": f", {typed}, format='nd'",
        "csv": f", {typed}, header=true, auto_detect=false",
    }
    return f"read_{file_format}('{source}/{name}/*'{options.get(file_format, '')})"


QUERIES = {
    "clean": f"""
        SELECT * REPLACE (
            try_cast(regexp_replace(user, '^user_', '') AS BIGINT) AS user,
            upper(trim(status)) AS status,
            price::DECIMAL(10, 2) AS price, try_cast(created AS TIMESTAMP) AS created,
            try_strptime(ymd, '%Y%m%d')::DATE AS ymd),
            CASE WHEN units < 100 THEN 'small' WHEN units < 500 THEN 'medium' ELSE 'large' END size
        FROM {read("orders")} WHERE units > 0 AND status != 'lost'""",
    "join": f"""
        SELECT segment, status, ymd, count(*) orders, sum(units)::BIGINT units,
            max(price) dearest, avg(age) age
        FROM {read("orders")} o JOIN {read("users")} u USING (user) WHERE active GROUP BY ALL""",
    "dedupe": f"""
        FROM {read("orders")}
        QUALIFY row_number() OVER (PARTITION BY user ORDER BY created DESC, id) = 1""",
}
duckdb.sql("SET preserve_insertion_order = false")
duckdb.sql(f"COPY ({QUERIES[job]}) TO '{target}' (FORMAT parquet, PER_THREAD_OUTPUT)")
sync_tree(target)
