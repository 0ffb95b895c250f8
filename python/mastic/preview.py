"""Ends the script of a preview."""

from __future__ import annotations

from typing import Any

from mastic.errors import MasticError


def show(result: Any) -> None:
    """Hands over a node's DynamicFrame, or each of its DynamicFrameCollection."""
    from awsglue.dynamicframe import DynamicFrame, DynamicFrameCollection

    if isinstance(result, DynamicFrame):
        result._frame.send_preview("")
    elif isinstance(result, DynamicFrameCollection):
        for name in list(result.keys()):
            result[name]._frame.send_preview(name)
    else:
        raise MasticError(f"The node gave {type(result).__name__}, not a DynamicFrameCollection.")
