"""A standalone Spark master with two workers, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support.servers import BIN, free_port, wait_until

PREFIX = BIN.parent
ENVIRONMENT = {"JAVA_HOME": str(PREFIX / "lib/jvm"), "SPARK_LOCAL_IP": "127.0.0.1"}
# Tests are over before the JVM's slower compiler would pay.
_QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto"


class Cluster:
    def __init__(self, cores_each=2):
        self.folder = Path(tempfile.mkdtemp(prefix="mastic-spark-"))
        port = free_port()
        self.url = f"spark://127.0.0.1:{port}"
        self._processes = []
        self._start("master", "127.0.0.1", "Master", "--port", port)
        self._wait_for("master", "I have been elected leader", 1)
        # Spark speculates only on another host.
        for name, host in (("one", "127.0.0.1"), ("two", "127.0.0.2")):
            work = ("--work-dir", self.folder / name, "--cores", cores_each, "--memory", "4g")
            self._start(name, host, "Worker", *work, self.url)
        self._wait_for("master", "Registering worker", 2)

    def _start(self, name, host, role, *arguments):
        home = next(PREFIX.glob("lib/python3.*/site-packages/pyspark"))
        command = [home / "bin/spark-class", f"org.apache.spark.deploy.{role.lower()}.{role}"]
        command += ["--host", host, "--webui-port", 0, *arguments]
        environment = os.environ | ENVIRONMENT | {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": host}
        environment["SPARK_DAEMON_JAVA_OPTS"] = f"{_QUICK_JVM} -Dspark.master.rest.enabled=false"
        environment["SPARK_LOCAL_DIRS"] = str(self.folder)
        with open(self.folder / f"{name}.log", "w") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True}
            self._processes.append(subprocess.Popen(map(str, command), env=environment, **options))

    def _wait_for(self, name, text, times):
        log = self.folder / f"{name}.log"
        wait_until(lambda: log.read_text().count(text) >= times, f"Spark's {text!r}")

    def arguments(self, **settings):
        """For a run with one core of each worker. Underscores in a setting stand for dots."""
        settings = {
            "spark.cores.max": 2,
            "spark.executor.cores": 1,
            "spark.default.parallelism": 2,
            "spark.sql.shuffle.partitions": 2,
            "spark.ui.enabled": "false",
            "spark.locality.wait": 0,
            "spark.driver.extraJavaOptions": _QUICK_JVM,
            "spark.executor.extraJavaOptions": _QUICK_JVM,
            # Functions of the tests' modules are pickled by name.
            "spark.executorEnv.PYTHONPATH": PREFIX.parent,
        } | {key.replace("_", "."): value for key, value in settings.items()}
        conf = " --conf ".join(f"{key}={value}" for key, value in settings.items())
        return ["--engine", "spark", "--master", self.url, "--conf", conf]

    def close(self):
        for process in self._processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
