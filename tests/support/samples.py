"""Small data that has every kind of value."""

import datetime
from decimal import Decimal

import pyarrow as pa

UTC = datetime.UTC

TYPED = pa.table(
    {
        "id": pa.array([1, 2, 3], pa.int32()),
        "flag": [True, None, False],
        "big": [2**63 - 1, -(2**63), None],
        "ratio": pa.array([1.5, None, -0.25], pa.float32()),
        "amount": [0.1, 1e300, None],
        "price": pa.array([Decimal("-1.28"), None, Decimal("99999.99")], pa.decimal128(7, 2)),
        "vast": pa.array([Decimal("1" * 30 + ".5"), Decimal(-128), None], pa.decimal128(38, 1)),
        "day": [datetime.date(1, 1, 1), datetime.date(9999, 12, 31), None],
        "at": pa.array(
            [
                datetime.datetime(2024, 5, 6, 7, 8, 9, 123456, UTC),
                datetime.datetime(1950, 1, 2, 3, 4, 5, 500000, UTC),
                None,
            ],
            pa.timestamp("us", "UTC"),
        ),
        "text": ['é,"\n<&>', "", None],
        "raw": [b"\x00\xff", b"", None],
        "tags": [["a", None], [], None],
        "counts": pa.array([[("x", 1), ("y", None)], [], None], pa.map_(pa.string(), pa.int64())),
        "owner": [{"name": "Ann", "pets": [{"legs": 4}]}, None, {"name": None, "pets": None}],
    }
)

POINT = {"type": "record", "name": "geo.Point", "fields": [{"name": "x", "type": "double"}]}
AVRO_SCHEMA = {
    "type": "record",
    "name": "Order",
    "namespace": "shop",
    "fields": [
        {"name": "a", "type": "int"},
        {"name": "b", "type": ["string", "null"]},
        {"name": "mixed", "type": ["null", "long", "string"]},
        {"name": "size", "type": {"type": "enum", "name": "Size", "symbols": ["S", "L"]}},
        {"name": "sizes", "type": {"type": "array", "items": "Size"}},
        {"name": "code", "type": {"type": "fixed", "name": "Code", "size": 2}},
        {"name": "start", "type": POINT},
        {"name": "stops", "type": {"type": "map", "values": ["null", "geo.Point"]}},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}},
        {"name": "millis", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "micros", "type": {"type": "long", "logicalType": "timestamp-micros"}},
        {
            "name": "price",
            "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2},
        },
    ],
}
_FIRST = {
    "a": -1,
    "b": "é",
    "mixed": 7,
    "size": "L",
    "sizes": ["S", "L"],
    "code": b"ab",
    "start": {"x": 1.5},
    "stops": {"p": {"x": 2.0}, "q": None},
    "day": datetime.date(1970, 1, 3),
    "millis": datetime.datetime(1970, 1, 1, 0, 0, 1, 5000, UTC),
    "micros": datetime.datetime(1970, 1, 1, 0, 0, 1, 5, UTC),
    "price": Decimal("-0.01"),
}
AVRO_ROWS = [_FIRST, _FIRST | {"a": 2, "b": None, "mixed": "n/a", "sizes": [], "stops": {}}]

XML = """<?xml version="1.0"?>
<!DOCTYPE orders SYSTEM "orders.dtd">
<orders>
  <!-- <row>not a record</row> -->
  <note>a &gt; b</note>
  <row id="1" when='a>b'>
    <zip>007</zip><total unit="EUR">1.50</total><paid>true</paid>
    <item>a &amp; b</item><gap/><item><![CDATA[</row>]]></item>
  </row>
  <row id="5000000000"><item>é</item><address><city>Oslo</city></address></row>
  <row id="3"/>
</orders>
"""
