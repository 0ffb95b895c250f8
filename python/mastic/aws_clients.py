"""Gives a script's own AWS clients the catalog and the storage that its frames have."""

from __future__ import annotations

import os
import sys

from mastic import _native
from mastic.errors import MasticError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

# No server can listen on port 0.
NOWHERE = "http://127.0.0.1:0"
IN_PROCESS = f"{NOWHERE}/mastic"
REFUSAL = (
    "Under --s3-root, a script's clients cannot reach AWS. Give the client a local endpoint "
    "(endpoint_url, or AWS_ENDPOINT_URL_<SERVICE>), or run without --s3-root."
)

_run: _native.Run


def redirect(run: _native.Run) -> None:
    """Sets the variables that clients read, and has boto3 call Glue and Athena in this process.

    An `endpoint_url` that the script gives a client stays as it is.
    """
    global _run
    is_first = "_run" not in globals()
    _run = run
    if run.s3_root:
        _keep_away_from_aws()
        url, key_id, secret = run.serve_s3_root(os.path.dirname(sys.executable))
        os.environ.update(
            AWS_ENDPOINT_URL_S3=url, AWS_ACCESS_KEY_ID=key_id, AWS_SECRET_ACCESS_KEY=secret
        )
    if not is_first:
        return
    for name, change in _CHANGES.items():
        if name in sys.modules:
            change(sys.modules[name])
    sys.meta_path.insert(0, _ImportHook())


def _keep_away_from_aws() -> None:
    """Takes the real credentials away, also from child processes.

    An endpoint that the user names, and that is not Amazon's, stays reachable.
    """
    for name, value in list(os.environ.items()):
        is_own_endpoint = name.startswith("AWS_ENDPOINT_URL") and not _native.is_aws_url(value)
        is_harmless = name in ("AWS_REGION", "AWS_DEFAULT_REGION", "AWS_CA_BUNDLE")
        if name.startswith("AWS_") and not is_own_endpoint and not is_harmless:
            del os.environ[name]
    os.environ.setdefault("AWS_ENDPOINT_URL", NOWHERE)
    os.environ.setdefault("AWS_DEFAULT_REGION", os.environ.get("AWS_REGION", "us-east-1"))
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    )


def _change_clients(module: ModuleType) -> None:
    create = module.Session.create_client

    def create_client(session: Any, service_name: str, *args: Any, **options: Any) -> Any:
        if service_name in ("glue", "athena") and _run.catalog != "aws":
            names = ("region_name", "api_version", "use_ssl", "verify", "endpoint_url")
            options |= dict(zip(names, args, strict=False))
            args = ()
            if not options.get("endpoint_url"):
                region = options.get("region_name") or session.get_config_variable("region")
                options.update(endpoint_url=IN_PROCESS, region_name=region or "us-east-1")
                options.update(aws_access_key_id="unused", aws_secret_access_key="unused")
        return create(session, service_name, *args, **options)

    module.Session.create_client = create_client


def _change_sending(module: ModuleType) -> None:
    """Every request of botocore's goes through this one method, whatever endpoint it was given."""
    send = module.URLLib3Session.send

    def guarded_send(session: object, request: Any) -> object:
        if request.url.startswith(IN_PROCESS):
            return _answer(request)
        if _run.s3_root and (request.url.startswith(NOWHERE) or _native.is_aws_url(request.url)):
            raise MasticError(REFUSAL)
        return send(session, request)

    module.URLLib3Session.send = guarded_send


def _answer(request: Any) -> object:
    from types import SimpleNamespace

    from botocore.awsrequest import AWSResponse

    target, operation = request.headers["X-Amz-Target"].decode().split(".")
    service = "glue" if target == "AWSGlue" else "athena"
    status, body = _run.call_api(service, operation, request.body.decode())
    return AWSResponse(request.url, status, {}, SimpleNamespace(stream=lambda: [body.encode()]))


def _change_arrow(module: ModuleType) -> None:
    """PyArrow reads the endpoint's variable for a URI, but not when a file system is made."""
    if not _run.s3_root or "S3FileSystem" not in vars(module):
        return

    class S3FileSystem(module.S3FileSystem):  # type: ignore[name-defined,misc]
        def __init__(self, **options: Any) -> None:
            endpoint = options.pop("endpoint_override", None) or os.environ["AWS_ENDPOINT_URL_S3"]
            if _native.is_aws_url(endpoint if "://" in endpoint else f"//{endpoint}"):
                raise MasticError(REFUSAL)
            super().__init__(**options, endpoint_override=endpoint)

    vars(module)["S3FileSystem"] = S3FileSystem


_CHANGES: dict[str, Callable[[ModuleType], None]] = {
    "botocore.session": _change_clients,
    "botocore.httpsession": _change_sending,
    "pyarrow.fs": _change_arrow,
}


class _ImportHook:
    """Changes a module once a script imports it; importing it ourselves would slow every run."""

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        if name not in _CHANGES:
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def execute_and_change(module: ModuleType) -> None:
            execute(module)
            _CHANGES[name](module)

        spec.loader.exec_module = execute_and_change
        return spec  # type: ignore[no-any-return]
