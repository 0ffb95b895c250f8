"""A real MySQL server on loopback."""

import contextlib
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pymysql

from tests.support.servers import BIN, PASSWORD, free_port, wait_until

SERVER = BIN.parents[1] / ".conda-mysql" / "bin" / "mysqld"


class MySql:
    def __init__(self, *settings):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="mastic-mysql-"))
        self._command = [SERVER, "--no-defaults", "--user=root", f"--datadir={self.folder}/data"]
        self._command += ["--innodb-redo-log-capacity=64M", "--innodb-doublewrite=OFF"]
        self._command += ["--skip-log-bin", "--performance-schema=OFF", "--mysqlx=OFF", *settings]
        setup = self.folder / "setup.sql"
        setup.write_text(
            f"CREATE USER admin IDENTIFIED BY '{PASSWORD}';\n"
            "GRANT ALL ON *.* TO admin WITH GRANT OPTION;\n"
        )
        initialize = [*self._command, "--initialize", f"--init-file={setup}"]
        subprocess.run(initialize, check=True, capture_output=True)
        self.start()

    def start(self):
        place = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder}/s"]
        with open(self.folder / "log", "a") as log:
            self._process = subprocess.Popen([*self._command, *place], stderr=log)
        wait_until(self._is_ready, "MySQL")

    def _is_ready(self):
        try:
            self.connect().close()
        except pymysql.OperationalError:
            return False
        return True

    def connect(self, database=None):
        login = {"host": "127.0.0.1", "port": self.port, "user": "admin", "password": PASSWORD}
        flags = pymysql.constants.CLIENT.MULTI_STATEMENTS
        return pymysql.connect(**login, database=database, client_flag=flags)

    def crash(self):
        self._process.kill()
        self._process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self.folder)


class MyDatabase:
    """A database of its own on the server, with the methods of PostgreSQL's `Database`."""

    def __init__(self, server):
        self.server, self.name = server, None
        name = f"test_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE DATABASE {name}")
        self.name = name

    def connect(self):
        return self.server.connect(self.name)

    def sql(self, text):
        with contextlib.closing(self.connect()) as connection, connection.cursor() as cursor:
            connection.autocommit(True)
            cursor.execute(text)
            rows = list(cursor.fetchall())
            while cursor.nextset():
                rows = list(cursor.fetchall())
            return rows

    def ids(self, table="target"):
        return [row[0] for row in self.sql(f"SELECT id FROM {table} ORDER BY id")]

    def address(self, port=None):
        return f"jdbc:mysql://127.0.0.1:{port or self.server.port}/{self.name}"

    def url(self, port=None, tls="useSSL=false"):
        """Without TLS by default, so that the faults of the tests can see a COMMIT."""
        return f"{self.address(port)}?user=admin&password={PASSWORD}&{tls}"
