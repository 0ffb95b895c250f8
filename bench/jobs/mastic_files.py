"""Maps every column as Glue Studio does: a struct leaf by leaf, an array as a whole."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from awsglue.context import GlueContext
from awsglue.job import Job
from awsglue.transforms import ApplyMapping
from awsglue.utils import getResolvedOptions


def mappings(schema: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, ...]]:
    for name, kind in schema.items():
        if isinstance(kind, dict):
            yield from mappings(kind, f"{prefix}{name}.")
        else:
            yield (prefix + name, kind if isinstance(kind, str) else "array") * 2


args = getResolvedOptions(sys.argv, ["JOB_NAME", "source", "target", "format", "schema"])
glue = GlueContext()
job = Job(glue)
job.init(args["JOB_NAME"], args)
source_format = Path(args["source"]).suffixes[0][1:]
source_options = {"withHeader": True} if source_format == "csv" else {}
frame = glue.create_dynamic_frame.from_options(
    "s3", {"paths": [args["source"]]}, source_format, source_options, transformation_ctx="source"
)
sink = glue.getSink("s3", path=args["target"], partitionKeys=["ymd"], enableUpdateCatalog=True)
sink.setCatalogInfo("bench", Path(args["target"]).name)
sink.setFormat(args["format"])
sink.writeFrame(ApplyMapping.apply(frame, list(mappings(json.loads(args["schema"])))))
job.commit()
