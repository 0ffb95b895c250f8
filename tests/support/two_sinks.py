"""A job with two sinks, and the check that each has every row once."""

from contextlib import closing

from tests.support.proxies import DatabaseProxy
from tests.support.world import ENABLE, ROOT, World

SCRIPT = """
    frame = read()
    write(frame, format="parquet", table="t", partitionKeys=["day"], ctx="files")
    load(frame, os.environ["TABLE"], ctx="database")
    job.commit()
"""


class TwoSinks:
    def __init__(self, folder, lake, db, port=None):
        folder.mkdir(exist_ok=True)
        self.world, self.lake, self.db = World(folder, lake), lake, db
        self.table = f"t_{folder.name[-20:]}".replace("-", "_").lower()
        self.world.environment |= {"URL": db.url(port), "TABLE": self.table}
        self.world.mastic("database", "create", "db")
        self.command = ("run", self.world.script(SCRIPT), *ENABLE)
        self.count, self._growing = 0, []

    def add_input(self, rows=4):
        """Half of the rows lengthen a file, and half make a new one. Each time adds a partition."""
        numbers = range(self.count, self.count + rows)
        added = [{"id": n, "day": f"d{self.count if n % 2 else 0}"} for n in numbers]
        self._growing += added[: rows // 2]
        self.lake.put_rows("in/growing.json", self._growing)
        self.lake.put_rows(f"in/{self.count}.json", added[rows // 2 :])
        self.count += rows

    def run(self, **options):
        return self.world.mastic(*self.command, **options)

    def run_with_fault(self, step, kind="kill", text=""):
        """Returns whether the job got as far as that step."""
        mark = self.world.folder / "struck"
        mark.unlink(missing_ok=True)
        fault = {"FAULT_STEP": step, "FAULT_KIND": kind, "FAULT_TEXT": text, "FAULT_MARK": mark}
        fault["LD_PRELOAD"] = ROOT / "build" / "tests" / "libfault_shim.so"
        result = self.run(env={name: str(value) for name, value in fault.items()}, fails=None)
        if not mark.exists():
            assert result.returncode == 0, result.stderr
        elif kind == "full":
            assert result.returncode in (0, 1), result.stderr
        return mark.exists()

    def check(self):
        assert self.lake.ids("out/") == list(range(self.count))
        assert self.db.ids(self.table) == list(range(self.count))
        locations = [self.lake.uri(f"out/{folder}") for folder in self.lake.folders("out/")]
        assert sorted(self.world.partitions("t").values()) == locations
        assert not self.lake.leftovers(), self.lake.leftovers()
        assert list((self.world.home / "scratch").iterdir()) == []


COMMIT_MOMENTS = ["before", "hang", "after"]


def lose_connection(folder, lake, db, moment):
    """Cuts the connection around COMMIT, and checks that every row still arrives once."""
    with closing(DatabaseProxy(db.server.port)) as proxy:
        job = TwoSinks(folder, lake, db, proxy.port)
        job.add_input()
        proxy.at_commit = moment
        job.run(fails=False if moment == "after" else "")
        job.add_input()
        job.run()
        job.check()
