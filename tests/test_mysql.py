"""MySQL as source and sink. They share one server, and so one process."""

import itertools
import subprocess
from contextlib import closing

import pytest

from tests.support.lake import parquet_bytes
from tests.support.mysql import MyDatabase, MySql
from tests.support.samples import TYPED
from tests.support.servers import BIN, PASSWORD
from tests.support.two_sinks import COMMIT_MOMENTS, TwoSinks, lose_connection
from tests.support.world import ENABLE, PAUSE, numbered, run_id, shown

pytestmark = [pytest.mark.mysql, pytest.mark.xdist_group("mysql")]


@pytest.fixture(scope="session")
def mysql():
    with closing(MySql()) as server:
        yield server


@pytest.fixture
def db(mysql, world):
    database = MyDatabase(mysql)
    world.environment["URL"] = database.url()
    return database


def test_types(world, db):
    columns = {
        "b bit(1)": ("1", True),
        "flag tinyint(1)": ("0", False),
        "bits bit(9)": ("257", 257),
        "u int unsigned": ("4294967295", 4294967295),
        "big bigint unsigned": ("18446744073709551615", 18446744073709551615),
        "f float": ("1.2345678", 1.2345678),
        "d double": ("0.1e0 + 0.2e0", 0.30000000000000004),
        "n decimal(5,2)": ("-1.25", -1.25),
        "wide decimal(65,1)": ("1.5", "1.5"),
        "t varchar(9) character set latin1": ("'é'", "é"),
        "e enum('a', '😀')": ("'a'", "a"),
        "j json": ("'[1]'", "[1]"),
        "raw blob": ("x'00ff'", "AP8="),
        "day date": ("'0001-01-01'", "0001-01-01"),
        "at datetime(6)": ("'9999-12-31 23:59:59.999999'", "9999-12-31 23:59:59.999999"),
        "ts timestamp": ("from_unixtime(1)", "1970-01-01 00:00:01.0"),
        "span time": ("'-100:00:00'", "-100:00:00"),
    }
    values = ", ".join(value for value, _ in columns.values())
    db.sql(f"""CREATE TABLE origin ({", ".join(columns)}); CREATE TABLE target LIKE origin;
               INSERT INTO origin VALUES ({values}); INSERT INTO origin VALUES ()""")
    expected = {name.split()[0]: value for name, (_, value) in columns.items()}
    assert shown(world.run("select().show(); load(select())")) == [
        expected,
        dict.fromkeys(expected),
    ]
    assert db.sql("TABLE origin EXCEPT TABLE target") == []


def test_a_zero_date_is_a_bad_record_unless_the_url_says_otherwise(world, db):
    db.sql("SET sql_mode = ''; CREATE TABLE origin AS SELECT DATE '0000-00-00' d")
    world.run("write(select())", fails="The column d holds 0000-00-00")
    url = db.url() + "&zeroDateTimeBehavior=convertToNull"
    assert shown(world.run("select().show()", env={"URL": url})) == [{"d": None}]


def test_a_missing_table_is_created_and_keeps_every_value(world, lake, db):
    lake.put("in/a.parquet", parquet_bytes(TYPED))
    script = """
        typed = read(format="parquet")
        load(typed)
        for frame in (typed, select("target")):
            frame.drop_fields(["tags", "counts", "owner"]).show()
    """
    rows = shown(world.run(script))
    assert rows[:3] == rows[3:]
    assert db.sql("SELECT owner->>'$.pets[0].legs', tags FROM target")[0] == ("4", '["a", null]')


def test_text_and_names_stay_text(world, lake, db):
    text = "'); DROP TABLE x; -- \\ \0 \n 😀 \\'"
    lake.put_rows("in/a.json", [{"order": text, "a`b": 1}])
    world.run("load(read(), '`my.``table`')")
    assert db.sql("SELECT `order`, `a``b` FROM `my.``table`") == [(text, 1)]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ({"id": 1.5}, "a.json, line 3: The column id is int, and cannot hold"),
        ({"id": 2**40}, "Out of range value for column 'id'"),
        ({"id": 1}, "Duplicate entry"),
        ({"id": 3, "t": "long"}, "Data too long for column 't'"),
        ({"id": 3, "other": 1}, "lacks the columns other"),
    ],
)
def test_a_failed_load_changes_nothing(world, lake, db, row, fault):
    db.sql("CREATE TABLE target (id int PRIMARY KEY, t char(2)); INSERT INTO target VALUES (9, '')")
    lake.put_rows("in/a.json", [*numbered(1, 2), row])
    world.run("load(read(), preactions='TRUNCATE TABLE target')", fails=fault)
    assert db.ids() == [9]


def test_a_table_that_a_failed_load_created_is_dropped(world, lake, db):
    lake.put_rows("in/a.json", numbered(1, 2))
    world.run("load(read(), postactions='SELECT * FROM missing')", fails="postactions")
    assert db.sql("SHOW TABLES") == []


def test_what_would_commit_early_is_refused(world, lake, db):
    lake.put_rows("in/a.json", numbered(1, 2))
    world.run("load(read(), preactions='DROP TABLE x')", fails="would end the write's transaction")
    db.sql("CREATE TABLE plain (id int) ENGINE MyISAM")
    world.run("load(read(), 'plain')", fails="cannot undo a failed write")
    world.run("""load(read(), preactions="CREATE TABLE target (id int); # it's new\\n"
                                         "INSERT INTO target VALUES (length('\\\\';'))",
                      postactions="BEGIN; DELETE FROM `target` WHERE id = 1; COMMIT")""")
    assert db.ids() == [2, 2]


def test_upserts(world, lake, db):
    lake.put_rows("in/a.json", [{"k": "a", "v": 1}, {"k": "A", "v": 2}, {"k": "a", "v": 3}])
    for _ in range(2):
        world.run("load(read(), upsertKeys=['k'])")
    assert db.sql("SELECT k, v FROM target ORDER BY v") == [("A", 2), ("a", 3)]
    world.run("load(read(), upsertKeys=['v'])", fails="no unique index on v")
    db.sql("CREATE UNIQUE INDEX other ON target (v)")
    lake.put_rows("in/a.json", [{"k": "new", "v": 2}])
    world.run("load(read())", "--upsert", fails="not the upsert's key")


def test_a_dataframe_replaces_the_table_that_it_reads(world, db):
    db.sql("CREATE TABLE target AS SELECT 1 id")
    world.run("""
        frame = glue.spark_session.read.jdbc(URL, "target")
        frame.join(frame, "id").selectExpr("id + 1 id", "'x' more").write.jdbc(URL, "target", "overwrite")
    """)
    assert (db.sql("TABLE target"), db.sql("SHOW TABLES")) == ([(2, "x")], [("target",)])


def test_a_frame_is_one_snapshot_and_holds_no_lock(world, lake, db):
    db.sql("CREATE TABLE origin (id int, pad text)")
    lake.put_rows("in/a.json", numbered(1, 30_000, pad="x" * 100))
    script = f"""
        import pymysql
        other = pymysql.connect(host="127.0.0.1", port={db.server.port}, user="admin",
                                password="{PASSWORD}", database="{db.name}", autocommit=True)
        load(read(), "origin")
        frame = select()
        other.cursor().execute("DELETE FROM origin WHERE id > 5")
        write(frame)
        other.cursor().execute("DROP TABLE origin")
    """
    world.run(script)
    assert lake.ids("out/") == list(range(1, 30_001))


def test_the_catalog_and_its_connections(world, lake, db):
    db.sql("CREATE TABLE Origin AS SELECT 7 id")
    add = ("connection", "add", "my", db.address(), "--user", "admin", "--ask-password")
    world.mastic(*add, stdin=PASSWORD)
    world.create_table("db.t", f"{db.name}.origin", classification="mysql", connectionName="my")
    script = f"""
        frame = glue.create_dynamic_frame.from_catalog("db", "t", push_down_predicate="id > 0")
        glue.write_dynamic_frame.from_jdbc_conf(frame, "my", {{"dbtable": "target", "database": "{db.name}"}})
        glue.write_dynamic_frame.from_catalog(frame, "db", "t")
        options = {{"useConnectionProperties": "true", "connectionName": "my", "dbtable": "target"}}
        glue.create_dynamic_frame.from_options("mysql", options).show()
        assert glue.extract_jdbc_conf("my")["vendor"] == "mysql"
    """
    assert shown(world.run(script)) == [{"id": 7}]
    assert world.query("SELECT sum(id) s FROM db.t") == [{"s": 14}]


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("id bigint PRIMARY KEY, at datetime(3)", ""),
        ("id bigint PRIMARY KEY, at datetime(3)", "jobBookmarkKeys='at'"),
        (
            "id bigint, at varchar(20)",
            "jobBookmarkKeys=['at', 'id'], jobBookmarkKeysSortOrder='desc'",
        ),
    ],
)
def test_rows_that_tie_or_commit_late_arrive_once(world, lake, db, table, keys):
    big = 2**60
    db.sql(f"CREATE TABLE origin ({table}); INSERT INTO origin VALUES ({big}, '2024-01-05')")
    script = f"f = select({keys}); write(f); crash_if_asked(); load(f); job.commit()"
    with closing(db.connect()) as slow:
        slow.cursor().execute("INSERT INTO origin VALUES (2, '2024-01-01')")
        first = run_id(world.run(script, *ENABLE))
        slow.commit()
    db.sql(f"INSERT INTO origin VALUES (3, '2024-01-05'), (4, NULL), ({big + 1}, '2024-01-06')")
    world.run(script, *ENABLE, "--crash", fails="")
    db.sql("INSERT INTO origin VALUES (5, '2024-01-05')")
    for _ in range(2):
        world.run(script, *ENABLE)
        assert lake.ids("out/") == db.ids() == [2, 3, 4, 5, big, big + 1]
    replay = world.run(f"select({keys}).show()", *PAUSE, "--job-bookmark-to", first)
    assert [row["id"] for row in shown(replay)] == [big]


def test_a_key_that_does_not_compare_as_it_sorts_is_refused(world, db):
    db.sql("CREATE TABLE origin (e enum('z', 'a') PRIMARY KEY)")
    world.run("select()", *ENABLE, fails="not supported for a bookmark key")


def test_tls(world, db, tmp_path):
    def cipher(tls, fails=False):
        query = "SELECT 1"
        script = f"select(query={query!r}).count()"
        world.run(script, env={"URL": db.url(tls=tls).replace("admin", "strict")}, fails=fails)

    db.sql(f"""CREATE USER IF NOT EXISTS strict IDENTIFIED BY '{PASSWORD}' REQUIRE SSL;
               GRANT SELECT ON *.* TO strict""")
    authority = db.server.folder / "data" / "ca.pem"
    stranger = tmp_path / "stranger.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=other -keyout /dev/null -out"
    subprocess.run([BIN / "openssl", *request.split(), stranger], check=True, capture_output=True)
    for tls in ("", "useSSL=true&requireSSL=true", f"sslMode=VERIFY_CA&sslCa={authority}"):
        cipher(tls)
    cipher("sslMode=DISABLED", fails="Access denied")
    cipher("verifyServerCertificate=true", fails="certificate is not trusted")
    cipher(f"sslMode=VERIFY_CA&sslCa={stranger}", fails="certificate is not trusted")
    cipher(f"sslMode=VERIFY_IDENTITY&sslCa={authority}", fails="for another host")
    cipher("trustCertificateKeyStoreUrl=file:/x.jks", fails="key stores are not supported")
    db.sql("SET GLOBAL ssl_cert = '', ssl_key = ''; ALTER INSTANCE RELOAD TLS NO ROLLBACK ON ERROR")
    try:
        world.run("select()", env={"URL": db.url(tls="sslMode=REQUIRED")}, fails="SSL is required")
    finally:
        db.sql("""SET GLOBAL ssl_cert = 'server-cert.pem', ssl_key = 'server-key.pem';
                  ALTER INSTANCE RELOAD TLS""")


def test_a_user_who_may_only_insert(world, lake, db):
    db.sql(f"""CREATE TABLE target (id int); CREATE USER {db.name} IDENTIFIED BY '{PASSWORD}';
               GRANT INSERT ON target TO {db.name}""")
    lake.put_rows("in/a.json", numbered(1, 2))
    url = db.url().replace("admin", db.name)
    world.run("load(read()); job.commit()", *ENABLE, env={"URL": url})
    assert db.ids() == [1, 2]


def test_a_stop_ends_a_wait_for_the_server(world, db):
    db.sql("CREATE TABLE origin AS SELECT 50 id")
    script = world.script(
        "f = select(query='SELECT sleep(id) FROM origin'); print(flush=True); f.show()"
    )
    run = world.start("run", script)
    run.stdout.readline()
    run.terminate()
    assert "STOPPED" in run.communicate(timeout=10)[1]


@pytest.mark.faults
def test_a_kill_at_each_durable_step(tmp_path, new_lake, db):
    for step in itertools.count(1):
        folder = tmp_path / f"step{step}"
        job = TwoSinks(folder, new_lake(folder), db)
        job.add_input()
        struck = job.run_with_fault(step)
        job.add_input()
        job.run()
        job.check()
        if not struck:
            break
    assert step > 20


@pytest.mark.parametrize("commit_moment", COMMIT_MOMENTS)
def test_a_connection_lost_around_commit(tmp_path, lake, db, commit_moment):
    lose_connection(tmp_path, lake, db, commit_moment)


@pytest.mark.faults
@pytest.mark.parametrize("step", [1, 2], ids=["before COMMIT", "after COMMIT"])
def test_a_crash_of_the_server_and_the_job(tmp_path, lake, db, step):
    job = TwoSinks(tmp_path, lake, db)
    job.add_input()
    assert job.run_with_fault(step, text="COMMIT")
    db.server.crash()
    db.server.start()
    job.add_input()
    job.run()
    job.check()


def test_a_crawl(world, db):
    db.sql(
        "CREATE TABLE `Odd Name` (id int, price decimal(7, 2)); INSERT INTO `Odd Name` VALUES (1, 2.5)"
    )
    world.mastic("connection", "add", "my", db.url())
    world.mastic("crawl", f"{db.name}/%", "--connection", "my", "--database", "db")
    assert world.columns(f"{db.name}_odd_name") == {"id": "int", "price": "decimal(7,2)"}
    assert world.query(f"SELECT id FROM db.{db.name}_odd_name") == [{"id": 1}]
