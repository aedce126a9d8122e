"""Compiles each schema on standard input with protoc, and reads its messages as `test.M0` with Google's runtime.

Prints the descriptor set, or null if protoc rejects the schema. For each message it prints what was read, encoded
again without unknown fields, or null if it was rejected.
"""

import base64
import json
import sys
import tempfile
from pathlib import Path

from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory
from grpc_tools import protoc

WELL_KNOWN = Path(protoc.__file__).parent / "_proto"


def compile_schema(text: str) -> bytes | None:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "main.proto"), Path(folder, "set.pb")
        source.write_text(text, "utf-8")
        flags = [f"-I{folder}", f"-I{WELL_KNOWN}", "--include_imports", f"--descriptor_set_out={out}"]
        return out.read_bytes() if protoc.main(["protoc", *flags, str(source)]) == 0 else None


def read(descriptors: bytes, payload: str) -> str | None:
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
        pool.Add(file)
    try:
        value = message_factory.GetMessageClass(pool.FindMessageTypeByName("test.M0")).FromString(bytes.fromhex(payload))
    except message.DecodeError:
        return None
    value.DiscardUnknownFields()
    return value.SerializeToString().hex() if value.IsInitialized() else None


def answer(case: dict) -> dict | None:
    descriptors = compile_schema(case["schema"])
    if descriptors is None:
        return None
    return {"descriptors": base64.b64encode(descriptors).decode(), "reads": [read(descriptors, it) for it in case["messages"]]}


json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
