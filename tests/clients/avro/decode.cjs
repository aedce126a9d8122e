// Reads messages with avsc. Each line in is a case, and each line out is what became of its messages.
const { readFileSync } = require("node:fs");
const { Type } = require("avsc");

/** A value as Skew shows it. avsc wraps some branches of a union in an object that has `unwrap`. */
function shown(value) {
  if (Buffer.isBuffer(value)) return value.toString("latin1");
  if (Array.isArray(value)) return value.map(shown);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (value === null || typeof value !== "object") return value;
  if (typeof value.unwrap === "function") return shown(value.unwrap());
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shown(inner)]));
}

function outcome({ writer, reader }, message) {
  try {
    const [written, wanted] = [writer, reader].map((text) => Type.forSchema(JSON.parse(text)));
    const resolver = writer === reader ? undefined : wanted.createResolver(written);
    return { read: shown(wanted.fromBuffer(Buffer.from(message, "hex"), resolver)) };
  } catch (error) {
    return { error: String(error).slice(0, 200) };
  }
}

for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const given = JSON.parse(line);
  console.log(JSON.stringify(given.messages.map((message) => outcome(given, message))));
}
