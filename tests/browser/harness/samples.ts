// A small history in each format. In each, the second version cannot read the first's data.

export function record(fields: object[], name = "Order"): string {
  return JSON.stringify({ type: "record", name, fields }, null, 2);
}

export function reviewOf(texts: readonly string[]): { skew: 1; versions: { text: string }[] } {
  return { skew: 1, versions: texts.map((text) => ({ text })) };
}

const ID = { name: "id", type: "string" };

export const AVRO = [record([ID]), record([ID, { name: "quantity", type: "int" }])] as const;

export const IDL = [
  "schema Order;\nrecord Order { string id; }",
  "schema Order;\nrecord Order { string id; int quantity; }",
] as const;

export const PROTOBUF = [
  'syntax = "proto3";\nmessage Order { string id = 1; }',
  'syntax = "proto3";\nmessage Order { int32 id = 1; }',
] as const;

export const JSON_SCHEMA = [
  '{"type": "object", "properties": {"id": {"type": "string"}}}',
  '{"type": "object", "properties": {"id": {"type": "integer"}}}',
] as const;

export const HISTORIES = { avro: AVRO, "avro-idl": IDL, protobuf: PROTOBUF, "json-schema": JSON_SCHEMA };
