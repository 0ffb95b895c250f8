"""`mastic query`: Athena's SQL and DDL on the catalog."""

import csv
import io
import re
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.spark import cases
from tests.support.lake import parquet_bytes
from tests.support.marks import on_both_stores
from tests.support.world import ROOT, numbered

SALES = """CREATE EXTERNAL TABLE sales (id int COMMENT 'the key', note string) PARTITIONED BY (day string)
    ROW FORMAT SERDE 'org.openx.data.jsonserde.JsonSerDe' LOCATION '{}'"""


def cells(world, sql):
    return list(csv.reader(io.StringIO(world.mastic("query", "--format", "csv", sql).stdout)))[1:]


def scanned(world, sql):
    number, unit = re.search(r"([\d.]+) (\w+) scanned", world.mastic("query", sql).stderr).groups()
    return float(number) * 1000 ** "BKMG".index(unit[0].upper())


@pytest.fixture
def sales(world, lake):
    for day in ("01", "02", "03"):
        lake.put_rows(f"sales/day={day}/a.json", [{"ID": int(day), "note": "x"}])
    world.query(SALES.format(lake.uri("sales/")))


def test_the_dialect(world):
    for case in cases.load(ROOT / "tests/athena_cases.sql"):
        if case.refusal:
            world.mastic("query", case.text, fails=case.refusal)
        else:
            assert " | ".join(map(",".join, cells(world, case.text))) == case.answer, case.text


def test_tpch_gives_sparks_answers(glue, world):
    """Athena keeps fewer digits of decimal averages and quotients than Spark."""
    tables, *queries = cases.load(cases.FOLDER / "tpch.sql")
    assert cases.answer(glue.spark_session, tables.text, is_sql=True)[0] == tables.answer
    assert len(queries) == 22
    for query in queries:
        expected, found = glue.sql(query.text).collect(), cells(world, query.text)
        assert len(found) == len(expected) > 0, query.comments
        for value, text in zip(sum(expected, ()), sum(found, []), strict=True):  # noqa: RUF017
            if isinstance(value, Decimal):
                assert (
                    abs(value - Decimal(text)) <= Decimal(10) ** Decimal(text).as_tuple().exponent
                )
            else:
                assert str(value) == text, query.comments


def test_output_formats(world):
    sql = """SELECT 1 AS "a b", 'x"y' s, NULL n, ARRAY[1.5] l, DATE '2024-01-02' d"""
    assert world.query(sql) == [{"a b": 1, "s": 'x"y', "n": None, "l": [1.5], "d": "2024-01-02"}]
    as_csv = world.mastic("query", "--format", "csv", "-", stdin="\ufeff" + sql + ";\r\n").stdout
    assert as_csv == '"a b","s","n","l","d"\n"1","x""y",,"[1.5]","2024-01-02"\n'
    assert world.mastic("query", sql).stdout.split()[-4:] == ['x"y', "NULL", "[1.5]", "2024-01-02"]


@on_both_stores
def test_only_registered_partitions_are_seen(world, lake, sales):
    assert world.query("SELECT * FROM sales") == []
    world.query("ALTER TABLE sales ADD PARTITION (day = '02')")
    found = world.query('SELECT *, "$path" FROM sales')
    assert found == [{"id": 2, "note": "x", "day": "02", "$path": lake.uri("sales/day=02/a.json")}]
    assert cells(world, "MSCK REPAIR TABLE sales") == [["day=01"], ["day=03"]]
    world.query("ALTER TABLE sales DROP PARTITION (day = '01')")
    assert cells(world, "SHOW PARTITIONS sales") == [["day=02"], ["day=03"]]
    assert cells(world, 'SELECT max(day) FROM "sales$partitions"') == [["03"]]
    assert len(lake.keys("sales/")) == 3


def test_partitions_are_pruned_before_their_files_are_opened(world, lake, sales):
    world.query("MSCK REPAIR TABLE sales")
    lake.put("sales/day=03/b.json", "not JSON\n")
    for test in (
        "day < '03'",
        "day IN ('01', '02')",
        "CAST(day AS int) + 1 < 4",
        "day LIKE '_1' OR day = '02'",
    ):
        assert cells(world, f"SELECT sum(id) FROM sales WHERE {test} ") == [["3"]]
    world.mastic("query", "SELECT sum(id) FROM sales", fails="b.json, line 1")


def test_parquet_statistics_and_columns_spare_reading(world, lake):
    rows = pa.table({"id": range(100_000), "text": [f"{n * 7919:020}" for n in range(100_000)]})
    lake.put("t/a.parquet", parquet_bytes(rows, row_group_size=10_000, compression="none"))
    world.query(
        f"CREATE EXTERNAL TABLE t (id bigint, text string) STORED AS PARQUET LOCATION '{lake.uri('t')}'"
    )
    whole = scanned(world, "SELECT max(id), max(text) FROM t")
    assert whole == pytest.approx(len(lake.get("t/a.parquet")), rel=0.05)
    assert scanned(world, "SELECT max(id) FROM t") < whole / 2
    few = "SELECT count(text) FROM t WHERE id BETWEEN 19999 AND 20000"
    assert scanned(world, few) < whole / 4 and cells(world, few) == [["2"]]


@on_both_stores
@pytest.mark.parametrize("stored_as", ["PARQUET", "JSON", "TEXTFILE"])
def test_tables_from_queries(world, lake, stored_as):
    rows = "(VALUES (1, 'é,x', TIMESTAMP '2024-01-02 03:04:05.678', 1.50, 'a/b'), (2, NULL, NULL, NULL, NULL))"
    create = f"""CREATE TABLE t WITH (format = '{stored_as}', external_location = '{lake.uri("t/")}',
        partitioned_by = ARRAY['k']) AS SELECT * FROM {rows} v (id, s, at, price, k)"""
    assert "2 rows written" in world.mastic("query", create).stderr
    world.query("INSERT INTO t SELECT id + 2, s, at, price, 'new' FROM t WHERE id = 1")
    assert cells(world, "SELECT * FROM t ORDER BY id") == [
        ["1", "é,x", "2024-01-02 03:04:05.678", "1.50", "a/b"],
        ["2", "", "", "", ""],
        ["3", "é,x", "2024-01-02 03:04:05.678", "1.50", "new"],
    ]
    assert cells(world, "SELECT id FROM t WHERE s IS NULL AND k IS NULL") == [["2"]]
    world.mastic("query", create, fails="already exists")
    world.mastic("query", "INSERT INTO t (id) SELECT 1 / (id - 3) FROM t", fails="Division by zero")
    assert cells(world, "SELECT count(*) FROM t") == [["3"]] and not lake.leftovers()


def test_unload(world, lake):
    unload = f"UNLOAD (SELECT 1 id) TO '{lake.uri('out/')}' WITH (format = 'PARQUET')"
    world.query(unload)
    world.mastic("query", unload, fails="Name an empty folder")
    assert lake.rows("out/") == [{"id": 1}]


@pytest.mark.parametrize(
    ("clauses", "content", "empty"),
    [
        ("ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'", "1\ta,b\n2\t\\N\n", None),
        (
            "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
            '"1","a,b"\r\n2,\r\n',
            "",
        ),
    ],
)
def test_text_tables(world, lake, clauses, content, empty):
    lake.put("t/a.txt", "id,s\n" + content)
    world.query(
        f"CREATE EXTERNAL TABLE `t` (id int, s string) {clauses} LOCATION '{lake.uri('t')}'"
        " TBLPROPERTIES ('skip.header.line.count' = '1')"
    )
    assert world.query("SELECT * FROM t") == [{"id": 1, "s": "a,b"}, {"id": 2, "s": empty}]


def test_views_and_the_catalog_as_tables(world, sales):
    world.query("MSCK REPAIR TABLE sales")
    world.query("CREATE DATABASE marts")
    world.query("CREATE VIEW marts.late AS SELECT id / 2 half FROM sales WHERE day > '02'")
    assert world.query("SELECT * FROM late", "--database", "marts") == [{"half": 1}]
    assert world.run("print(glue.table('marts.late').first())").stdout == "Row(half=1)\n"
    tables = "SELECT table_schema, table_name, table_type FROM information_schema.tables ORDER BY 1"
    assert cells(world, tables) == [["default", "sales", "BASE TABLE"], ["marts", "late", "VIEW"]]
    columns = "SELECT data_type, comment, extra_info FROM information_schema.columns WHERE table_name = 'sales'"
    assert cells(world, columns) == [
        ["integer", "the key", ""],
        ["varchar", "", ""],
        ["varchar", "", "partition key"],
    ]
    world.mastic("query", "DROP DATABASE marts", fails="still has tables")
    world.query("DROP TABLE sales")
    world.mastic("query", "SELECT * FROM marts.late", fails="default.sales cannot be found")


def test_show_create_table_makes_the_table_again(world, lake, sales):
    world.query("ALTER TABLE sales ADD COLUMNS (tags array<struct<a:int>>)")
    world.query("ALTER TABLE sales SET TBLPROPERTIES ('note' = 'it\\'s')")
    described, lines = cells(world, "DESCRIBE sales"), cells(world, "SHOW CREATE TABLE sales")
    world.query("DROP TABLE sales")
    assert cells(world, "SHOW TABLES") == [] and len(lake.keys("sales/")) == 3
    world.query("\n".join(line for (line,) in lines))
    assert (cells(world, "DESCRIBE sales"), cells(world, "SHOW CREATE TABLE sales")) == (
        described,
        lines,
    )


@pytest.mark.parametrize("key_type", ["string", "int"])
def test_a_null_partition_value(world, lake, key_type):
    lake.put_rows("in/a.json", [{"id": 1, "k": 1}, {"id": 2, "k": 2}, {"id": 3, "k": None}])
    world.create_table("db.t", lake.uri("out/"), "id int", f"k {key_type}", classification="json")
    world.run('write(read(), table="t", partitionKeys=["k"])')
    assert cells(world, "SELECT id FROM db.t WHERE k IS NULL") == [["3"]]
    assert cells(world, "SELECT id FROM db.t WHERE k IS NOT NULL") == [["1"], ["2"]]


def test_a_day_with_only_nulls(world, lake):
    world.mastic("database", "create", "db")
    for day, cost in (("1", 1.5), ("2", None)):
        lake.put_rows("in/a.json", [{"id": 1, "cost": cost, "day": day}])
        world.run('write(read(), format="parquet", table="t", partitionKeys=["day"])')
    assert cells(world, "SELECT sum(cost), count(*) FROM db.t") == [["1.5", "2"]]


def test_far_timestamps(world, lake):
    times = pa.array([253402300799999999, 1623207757000000], pa.timestamp("us"))
    lake.put(
        "t/a.parquet", parquet_bytes(pa.table({"at": times}), use_deprecated_int96_timestamps=True)
    )
    world.create_table("db.t", lake.uri("t/"), "at timestamp", classification="parquet")
    assert cells(world, "SELECT at FROM db.t ORDER BY 1") == [
        ["2021-06-09 03:02:37.000"],
        ["9999-12-31 23:59:59.999999"],
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT " + "(" * 5000 + "1" + ")" * 5000,
        "SELECT 1" + " + 1" * 20_000,
        "SELECT * FROM " + "(SELECT * FROM " * 3000,
        "SELECT repeat(1, 2000000000)",
    ],
    ids=["parentheses", "chain", "subqueries", "value"],
)
def test_limits(world, sql):
    world.mastic("query", "-", stdin=sql, fails="limit of")


def test_text_stays_text(world, lake):
    texts = ["'); DROP TABLE t; --", "{0} @ \x01 \\", '"']
    lake.put_rows("t/a.json", [{"s": text} for text in texts])
    world.create_table("db.t", lake.uri("t/"), "s string", classification="json")
    for text in texts:
        literal = "'" + text.replace("'", "''") + "'"
        joined = f"SELECT max(a.s) s FROM db.t a JOIN db.t b ON a.s = {literal} OR b.s = a.s || 'x'"
        assert world.query(joined) == [{"s": text}]


class TestPredicates:
    @pytest.fixture(autouse=True)
    def table(self, world, lake):
        lake.put_rows(
            "in/a.json",
            [row | {"y": 2023 + row["id"] % 2, "m": f"{row['id']:02}"} for row in numbered(1, 12)],
        )
        world.create_table(
            "db.t", lake.uri("out/"), "id int", "y int; m string", classification="json"
        )
        world.run('write(read(), table="t", partitionKeys=["y", "m"])')

    def read(self, world, arguments, **options):
        script = f"print([r.id for r in glue.create_data_frame.from_catalog('db', 't', {arguments}).sort('id').collect()])"
        return world.run(script, **options).stdout.strip()

    def test_push_down_predicate(self, world):
        assert self.read(world, """push_down_predicate="(y == '2024' and m >= 9)" """) == "[9, 11]"
        assert (
            self.read(world, """push_down_predicate="concat(y, m) in ('202302', '202303')" """)
            == "[2]"
        )
        self.read(world, "push_down_predicate='id = 1'", fails="id")

    def test_catalog_partition_predicate(self, world):
        options = {"catalogPartitionPredicate": "y = 2023 and m between '03' and '08'"}
        assert (
            self.read(world, f"push_down_predicate='m != 6', additional_options={options}")
            == "[4, 8]"
        )

    def test_get_partitions(self, world):
        request = {"DatabaseName": "db", "TableName": "t", "Expression": "y > 2023 AND m LIKE '0%'"}
        first = world.api("GetPartitions", **request, MaxResults=3)
        rest = world.api("GetPartitions", **request, NextToken=first["NextToken"])
        months = [each["Values"][1] for each in first["Partitions"] + rest["Partitions"]]
        assert sorted(months) == ["01", "03", "05", "07", "09"]
