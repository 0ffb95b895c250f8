"""The run that this process's `awsglue` and `pyspark` calls belong to."""

from __future__ import annotations

import atexit
import os
import sys

from mastic import _native, aws_clients
from mastic.errors import MasticError, NotFoundError
from mastic.unsupported import MissingModuleFinder

COMPAT_FOLDER = os.path.join(os.path.dirname(__file__), "compat")

_run: _native.Run | None = None


def current_run() -> _native.Run:
    if _run is None:
        raise MasticError("No run is active. Use `mastic run`, or call mastic.activate() first.")
    return _run


def enter(run: _native.Run) -> None:
    """Makes `run` the current one, and `awsglue` and `pyspark` importable as ours."""
    global _run
    _run = run
    aws_clients.redirect(run)
    if run.on_spark:
        from mastic.spark import startup

        # Once imported, the real `pyspark` and `py4j` are not shadowed by ours.
        startup.prepare(run)
    if COMPAT_FOLDER not in sys.path:
        sys.path.insert(0, COMPAT_FOLDER)
        sys.meta_path.append(MissingModuleFinder)
    run.recover()
    for path in files_of(run, "--extra-py-files"):
        add_modules(path)


def files_of(run: _native.Run, flag: str) -> list[str]:
    """Those of an argument that lists them with commas between, each on this machine."""
    return [local_file(path.strip()) for path in (run.argument(flag) or "").split(",") if path]


def local_file(path: str) -> str:
    """The file itself if it is on this machine, else a copy that lasts as long as the process."""
    local = current_run().local_path(path)
    if local is None:
        import shutil
        import tempfile

        content = current_run().fetch(path)
        folder = tempfile.mkdtemp(prefix="mastic-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        with open(local := os.path.join(folder, os.path.basename(path)), "wb") as copy:
            copy.write(content)
    if not os.path.isfile(local):
        raise NotFoundError(f"There is no file at {path}")
    return local


def add_modules(path: str) -> None:
    """Makes a module, or a zip or wheel of modules, importable."""
    local = local_file(path)
    sys.path.insert(1, os.path.dirname(local) if local.endswith(".py") else local)


def activate(*arguments: str) -> None:
    """Lets this process import `awsglue` and `pyspark`, and starts a run for them.

    `arguments` are those of `mastic run`, such as `"--s3-root", "data"`. A second call ends the
    earlier run. Inside `mastic run` it does nothing.
    """
    runs_a_script = _run is not None and _run.argv[0] != ""
    if runs_a_script:
        return
    _finish_interactive_run()
    run = _native.Run.interactive([str(argument) for argument in arguments])
    for name, is_ours in {"awsglue": True, "pyspark": not run.on_spark}.items():
        path = getattr(sys.modules.get(name), "__file__", None)
        if path is not None and path.startswith(COMPAT_FOLDER) != is_ours:
            run.finish(
                cause := f"Another {name} is already imported. Call mastic.activate() first."
            )
            raise MasticError(cause)
    atexit.unregister(_finish_interactive_run)
    atexit.register(_finish_interactive_run)
    enter(run)


def _finish_interactive_run() -> None:
    global _run
    if _run is None:
        return
    # Python keeps the exception that ended the program; what it delivered must stay known.
    error = getattr(sys, "last_exc", None)
    _run.finish(None if error is None else repr(error))
    _run = None
