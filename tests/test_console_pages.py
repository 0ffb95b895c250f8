"""The console's other pages in a browser."""

from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.browser import Console
from tests.support.world import PREAMBLE, numbered

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"


def test_only_this_server_s_link_logs_in(browser, console, server):
    console.sees("No jobs yet")
    assert "key" not in console.page.url
    for link in [server.url + "/", server.url + "/#key=wrong.key"]:
        stranger = Console(browser, link)
        stranger.sees("Open the link to log in")
        stranger.close()
    server.close()
    console.open("catalog")
    console.sees("The server does not answer")


def test_a_script_is_edited_run_watched_and_stopped(console, server):
    console.open("jobs")
    console.create("job", {"Name": "slow", "Editor": "Script: write Python"})
    expect(console.field("Script")).to_contain_text("job.commit()")
    console.fill({"Script": "import sys, time\nprint('day', sys.argv[sys.argv.index('--day') + 1])\ntime.sleep(60)"})  # fmt: skip
    console.follow("Details")
    console.press("Add parameter")
    console.fill({"Name of the parameter": "day", "Value of the parameter": "9", "Retries": "2"})
    console.create("schedule", {"Schedule": "cron(0 2 1 1 ? 2099)"})
    console.run("Running")
    console.sees("day 9")
    console.press("Stop")
    console.sees_fact("State", "Stopped")
    assert server.glue.get_job(JobName="slow")["Job"]["MaxRetries"] == 2
    assert server.glue.get_trigger(Name="slow-schedule")["Trigger"]["State"] == "ACTIVATED"


def test_a_script_that_changed_elsewhere_is_not_overwritten(console, server, tmp_path):
    (script := tmp_path / "job.py").write_text("print(1)\n")
    server.glue.create_job(Name="job", Role="r", Command={"ScriptLocation": str(script)})
    console.open("jobs/job")
    expect(console.field("Script")).to_have_text("print(1)")
    console.fill({"Script": "print(2)"})
    script.write_text("print('theirs')\n")
    console.press("Save")
    console.sees("has changed since it was read")
    assert script.read_text() == "print('theirs')\n"


def test_runs_show_their_rows_and_bad_records(console, world, lake):
    lake.put_rows("in/a.json", numbered(1, 5))
    world.run("write(read())")
    lake.put("in/b.json", '{"id": 6}\n{"id": oops}\n')
    world.run("write(read())", "--bad-records", "keep")
    console.open("jobs/job/runs")
    for chart in ["Duration", "Rows"]:
        expect(console.page.get_by_role("region", name=chart).get_by_role("link")).to_have_count(2)
    console.page.locator("tbody a").first.click()
    console.sees_fact("Rows in", "6")
    console.sees_fact("Bad records", "1")
    console.sees_column(3, ['{"id": oops}'], console.page.get_by_role("region", name="Bad records"))


def test_a_crawler_makes_a_table_with_versions_samples_and_completion(console, world, lake):
    world.mastic("database", "create", "db")
    for number in range(60):
        lake.put_rows(f"orders/n={number:02}/a.json", [{"amount": number}])
    console.open("crawlers")
    console.create("crawler", {"Name": "orders", "Path": "s3://lake/orders", "Database": "db"})
    console.press("Run")
    console.sees("Succeeded")
    world.query("ALTER TABLE db.orders ADD COLUMNS (note string)")
    console.open("catalog/db/orders/versions")
    console.sees("note")
    console.follow("Sample")
    expect(console.page.locator("tbody tr")).to_have_count(60)
    console.follow("Partitions")
    console.press("Next")
    console.sees_column(1, [str(number) for number in range(50, 60)])
    console.fill({"Filter": "n = '07'"})
    console.sees_column(1, ["07"])

    console.open("query")
    console.field("SQL").press_sequentially("SELECT max(amount) FROM ord")
    console.page.get_by_role("option", name="orders").click()
    console.press("Run")
    console.sees_column(1, ["59"])
    console.query("SELECT nothing FROM orders")
    expect(console.page.get_by_role("alert")).to_contain_text("nothing")
    console.page.get_by_role("tab", name="History").click()
    console.page.get_by_text("SELECT max(amount) FROM orders").click()
    console.sees_column(1, ["59"])


def test_markup_is_shown_as_text(console, server, world, lake):
    def shows_text(route=None):
        if route:
            console.open(route)
        expect(console.page.get_by_role("main")).to_contain_text(MARKUP)
        assert console.page.locator("main img, main b").count() == 0

    name = quote(MARKUP, safe="")
    lake.put("in/a.json", f'{{"{MARKUP}": "{MARKUP}"}}\n{{{MARKUP}\n')
    lake.put_rows("good/a.json", [{MARKUP: MARKUP}])
    server.glue.create_database(DatabaseInput={"Name": MARKUP})
    columns = [{"Name": MARKUP, "Type": "string", "Comment": MARKUP}]
    table = {"Name": "t", "Parameters": {"classification": "json", MARKUP: MARKUP}}
    table["StorageDescriptor"] = {"Location": lake.uri("good"), "Columns": columns}
    server.glue.create_table(DatabaseName=MARKUP, TableInput=table)
    lake.put(
        "job.py", PREAMBLE + f"read().count()\nprint('{MARKUP}')\nraise ValueError('{MARKUP}')"
    )
    command = {"ScriptLocation": lake.uri("job.py")}
    server.glue.create_job(Name="job", Role="r", Command=command)
    run = server.run("job", Arguments={"--bad-records": "keep", "--x": MARKUP})

    for route in ["catalog", f"catalog/{name}/t", f"catalog/{name}/t/sample", "jobs/job"]:
        shows_text(route)
    console.open(f"jobs/job/runs/{run['Id']}")
    for part in ["Bad records", "Log"]:
        expect(console.page.get_by_role("region", name=part)).to_contain_text(MARKUP)
    shows_text()
    console.query("SELECT * FROM t")
    console.sees_column(1, [MARKUP])
    shows_text()
    console.new_job(MARKUP)
    console.add_node("S3 files", {"Path": lake.uri("good"), "Name": MARKUP})
    console.sees_column(1, [MARKUP], console.preview)
    console.add_node("Change schema")
    expect(console.form).to_contain_text(MARKUP)
    shows_text()
