"""Real servers on loopback, for the tests and the benchmarks."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

BIN = Path(__file__).parents[2] / ".conda" / "bin"
PASSWORD = "s3cr3t-Pa55"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.01)


def _without_root():
    """PostgreSQL refuses root. Another user may be unable to reach a checkout in root's home."""
    if os.geteuid() != 0:
        return []
    as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    if subprocess.run([*as_nobody, "test", "-x", BIN / "initdb"], check=False).returncode == 0:
        return as_nobody
    return ["unshare", "--user"]


class Postgres:
    def __init__(self, settings=(), parent=None):
        self.port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="mastic-postgres-", dir=parent))
        self._folder.chmod(0o777)
        self._prefix = _without_root()
        self._settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", *settings]
        (self._folder / "password").write_text(PASSWORD)
        options = "-D data -U postgres -A password --pwfile=password -E UTF8 --no-locale --no-sync"
        command = [*self._prefix, BIN / "initdb", *options.split()]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
        self.start()

    def start(self):
        options = [word for setting in self._settings for word in ("-c", setting)]
        command = [*self._prefix, BIN / "postgres", "-D", "data", "-p", str(self.port), *options]
        with open(self._folder / "log", "a") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stderr=log)
        ready = [BIN / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_until(lambda: subprocess.run(ready, check=False).returncode == 0, "PostgreSQL")

    def crash(self):
        """Ends every server process at once, without writing out the log's buffers."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)

    def uri(self, database="postgres"):
        return f"postgresql://postgres:{PASSWORD}@127.0.0.1:{self.port}/{database}"


class S3Server:
    ACCESS_KEY = "loopback"

    def __init__(self, parent=None):
        self.port = free_port()
        self._folder = tempfile.mkdtemp(prefix="mastic-s3-", dir=parent)
        environment = {
            "HOME": self._folder,
            "MINIO_ROOT_USER": self.ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": PASSWORD,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_DRIVE_SYNC": "off",
            "_MINIO_DRIVE_ACTIVE_MONITORING": "off",
            "CI": "true",
        }
        address = f"127.0.0.1:{self.port}"
        command = [BIN / "minio", "server", "--quiet", "--address", address, f"{self._folder}/data"]
        self._process = subprocess.Popen(
            command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_until(self._is_ready, "the S3 server")

    def _is_ready(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(b"GET /minio/health/cluster HTTP/1.0\r\n\r\n")
                return b" 200 " in connection.recv(20)
        except ConnectionError:
            return False

    def environment(self, port=None):
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port or self.port}",
            "AWS_ACCESS_KEY_ID": self.ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
        }

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
