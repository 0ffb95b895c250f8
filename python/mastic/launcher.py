"""The `mastic` command, and the running of a script inside it."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes milliseconds to import.
import os
import sys
from types import ModuleType

from mastic import _native, runtime
from mastic.errors import MasticError, Stopped


def main() -> None:
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.exit(_native.main(sys.argv[1:], _run_script))


def _run_script(run: _native.Run) -> int:
    _set_signals(_stop)
    _native.stop_on_signals()
    process = os.getpid()
    cause = None
    try:
        try:
            runtime.enter(run)
            _execute(run.argv)
        finally:
            # A signal that stopped the engine is still pending in Python, and may strike here.
            _set_signals(_signal.SIG_IGN)
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            cause = f"The script exited with: {leaving.code}"
    except BaseException as error:
        cause = _report(error, run)
    if os.getpid() != process:
        return int(cause is not None)
    sys.stdout.flush()
    sys.stderr.flush()
    code = run.finish(cause)
    _set_signals(_signal.SIG_DFL)
    return code


def _set_signals(handler: object) -> None:
    for number in (_signal.SIGINT, _signal.SIGTERM):
        _signal.signal(number, handler)


def _stop(_number: int, _frame: object) -> None:
    raise Stopped("The run was stopped by a signal")


def _execute(argv: list[str]) -> None:
    """Runs the script as Python itself would, and waits for its threads."""
    path = runtime.local_file(argv[0])
    sys.argv = argv
    sys.path.insert(1, os.path.dirname(path))
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = path
    with open(path, "rb") as script:
        code = compile(script.read(), path, "exec", dont_inherit=True)
    exec(code, module.__dict__)
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()


def _report(error: BaseException, run: _native.Run) -> str:
    """Prints the script's part of the traceback, and returns the cause in one line."""
    import traceback

    summary = traceback.TracebackException.from_exception(error)
    ours = os.path.dirname(__file__) + os.sep
    link: traceback.TracebackException | None = summary
    while link is not None:
        link.stack[:] = [frame for frame in link.stack if not frame.filename.startswith(ours)]
        link = link.__cause__ or link.__context__
    sys.stdout.flush()
    if summary.stack or isinstance(error, SyntaxError):
        sys.stderr.write(run.redact(_printable("".join(summary.format()))))
    text = " ".join(_printable(str(error)).splitlines())
    return text if isinstance(error, MasticError | Stopped) else f"{type(error).__name__}: {text}"


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
