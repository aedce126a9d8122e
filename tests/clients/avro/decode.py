"""Reads messages with fastavro or avro. Each line in is a case, and each line out is what became of its messages."""

import datetime
import decimal
import io
import json
import math
import sys
import uuid
import warnings
from collections.abc import Callable
from typing import Any

import avro.io
import avro.schema
import fastavro

Decoder = Callable[[io.BytesIO], Any]


def with_fastavro(writer: str, reader: str) -> Decoder:
    return lambda message: fastavro.schemaless_reader(message, json.loads(writer), json.loads(reader))


def with_avro(writer: str, reader: str) -> Decoder:
    datum_reader = avro.io.DatumReader(avro.schema.parse(writer), avro.schema.parse(reader))
    return lambda message: datum_reader.read(avro.io.BinaryDecoder(message))


def shown(value: Any) -> Any:
    """A value as Skew shows it."""
    if isinstance(value, dict):
        return {key: shown(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [shown(inner) for inner in value]
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, (datetime.datetime, datetime.time)):
        digits = "microseconds" if value.microsecond % 1000 else "milliseconds" if value.microsecond else "seconds"
        return value.isoformat(timespec=digits).replace("+00:00", "Z")
    if isinstance(value, (datetime.date, uuid.UUID)):
        return str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    return value


def outcome(library: Callable[[str, str], Decoder], case: dict[str, Any], message: str) -> dict[str, Any]:
    try:
        return {"read": shown(library(case["writer"], case["reader"])(io.BytesIO(bytes.fromhex(message))))}
    except Exception as error:  # noqa: BLE001 - whatever a library raises is its answer
        return {"error": repr(error)[:200]}


def main() -> None:
    warnings.simplefilter("ignore")
    library = {"fastavro": with_fastavro, "python-avro": with_avro}[sys.argv[1]]
    for case in map(json.loads, sys.stdin):
        print(json.dumps([outcome(library, case, message) for message in case["messages"]]))


if __name__ == "__main__":
    main()
