// Reads the messages of each schema on standard input as `test.M0` with protobufjs. For each message it prints what was
// read, encoded again without unknown fields, or null if it was rejected.
const { readFileSync } = require("node:fs");
const protobuf = require("protobufjs");

function read(type, payload) {
  const reader = protobuf.Reader.create(Buffer.from(payload, "hex"));
  reader.discardUnknown = true;
  let message;
  try {
    message = type.decode(reader);
  } catch {
    return null;
  }
  return Buffer.from(type.encode(message).finish()).toString("hex");
}

const answers = JSON.parse(readFileSync(0, "utf8")).map(({ schema, messages }) => {
  const type = protobuf.parse(schema, { keepCase: true }).root.resolveAll().lookupType("test.M0");
  return { reads: messages.map((payload) => read(type, payload)) };
});
process.stdout.write(JSON.stringify(answers));
