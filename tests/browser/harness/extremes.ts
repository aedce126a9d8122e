// Inputs that are deep, long or wide. Each maps the type of one innermost field to a version.

export interface Extreme {
  version(type: "string" | "boolean"): { text: string; files?: Record<string, string> };
  /** Set if the input is past a limit, which the refusal must name. */
  limit?: RegExp;
}

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function nested<T>(depth: number, innermost: T, wrap: (inner: T, level: number) => T): T {
  return times(depth, (level) => level).reduce(wrap, innermost);
}

const json = (schema: unknown) => ({ text: JSON.stringify(schema) });
const record = (name: string, fields: unknown[]) => ({ type: "record", name, fields });
const leaf = (type: string, more = {}) => record("T0", [{ name: "value", type, ...more }]);

/** Types that each use the one before, declared side by side so that the text stays shallow. */
function avroChain(first: unknown, length: number, fields: (previous: string) => unknown[]) {
  const types = [first, ...times(length, (index) => record(`T${index + 1}`, fields(`T${index}`)))];
  return json(record("Root", [{ name: "declared", type: ["null", ...types] }, { name: "last", type: `T${length}` }]));
}

const avro: Record<string, Extreme> = {
  "10,000 fields": {
    version: (type) => json(record("Wide", times(10_000, (index) => ({ name: `f${index}`, type: index ? "int" : type })))),
  },
  "5,000 symbols": {
    version: (type) => json({ type: "enum", name: "Code", symbols: [type, ...times(4999, (index) => `S${index}`)] }),
  },
  "5,000 union branches": {
    version: (type) => json([leaf(type), ...times(4999, (index) => record(`B${index}`, []))]),
  },
  "42 nested records": {
    version: (type) => json(nested(41, leaf(type), (inner, level) => record(`R${level}`, [{ name: "in", type: inner }]))),
  },
  "a chain of 3,000 references": { version: (type) => avroChain(leaf(type), 3000, (it) => [{ name: "next", type: it }]) },
  "30 types that each use the last twice": {
    version: (type) => avroChain(leaf(type), 30, (it) => ["a", "b"].map((name) => ({ name, type: ["null", it] }))),
  },
  "30 types whose defaults triple": {
    version: (type) =>
      avroChain(leaf(type, { default: type === "string" ? "" : false }), 30, (it) =>
        ["a", "b", "c"].map((name) => ({ name, type: it, default: {} })),
      ),
  },
  "10,000 nested arrays": {
    version: (type) => ({ text: nested(10_000, `"${type}"`, (inner) => `{"type":"array","items":${inner}}`) }),
    limit: /128/,
  },
  "a version over 2 MB": { version: (type) => json({ ...leaf(type), doc: "x".repeat(2 ** 21) }), limit: /2 MB/ },
};

const idl: Record<string, Extreme> = {
  "10,000 fields": {
    version: (type) => ({ text: `schema Wide; record Wide { ${type} value; ${times(10_000, (it) => `int f${it};`).join("\n")} }` }),
  },
  "10,000 nested arrays": {
    version: (type) => ({ text: `schema R; record R { ${nested<string>(10_000, type, (inner) => `array<${inner}>`)} value; }` }),
    limit: /\d+ levels|limit/,
  },
};

const proto = (body: string) => ({ text: `syntax = "proto3";\n${body}` });
const protoLeaf = (type: string) => `message T0 { ${type === "string" ? type : "bool"} value = 1; }\n`;
const protoChain = (type: string, length: number, fields: (previous: string) => string) =>
  proto(protoLeaf(type) + times(length, (index) => `message T${index + 1} { ${fields(`T${index}`)} }`).join("\n"));

const protobuf: Record<string, Extreme> = {
  "10,000 fields": {
    version: (type) => protoChain(type, 1, (it) => `${it} a = 1;` + times(10_000, (n) => `int32 f${n} = ${n + 2};`).join("\n")),
  },
  "5,000 enum values": {
    version: (type) => proto(`${protoLeaf(type)} enum Code { ${times(5000, (index) => `S${index} = ${index};`).join("\n")} }`),
  },
  "a oneof of 5,000": {
    version: (type) => protoChain(type, 1, (it) => `oneof any { ${times(5000, (n) => `${it} f${n} = ${n + 1};`).join("\n")} }`),
  },
  "a chain of 3,000 references": { version: (type) => protoChain(type, 3000, (it) => `${it} next = 1;`) },
  "30 types that each use the last twice": { version: (type) => protoChain(type, 30, (it) => `${it} a = 1; ${it} b = 2;`) },
  "2,000 nested messages": {
    version: (type) => proto(nested(2000, protoLeaf(type), (inner) => `message M { ${inner} }`)),
    limit: /\d+ levels|limit/,
  },
  "2,000 nested option braces": {
    version: (type) => proto(`${protoLeaf(type)} option (deep) = ${nested(2000, "1", (inner) => `{ a: ${inner} }`)};`),
    limit: /\d+ levels|limit/,
  },
  "1,000 chained imports": {
    version: (type) => ({
      ...proto(`import "0.proto"; ${protoLeaf(type)}`),
      files: Object.fromEntries(times(1000, (n) => [`${n}.proto`, proto(n < 999 ? `import "${n + 1}.proto";` : "").text])),
    }),
  },
};

const object = (properties: object) => ({ type: "object", properties });
const $schema = "http://json-schema.org/draft-07/schema#";

function refChain(type: string, length: number, link: (previous: object) => object) {
  const links = times(length, (index) => [`T${index + 1}`, link({ $ref: `#/definitions/T${index}` })] as const);
  const definitions = { T0: { type }, ...Object.fromEntries(links) };
  return json({ $schema, ...object({ last: { $ref: `#/definitions/T${length}` } }), definitions });
}

const jsonSchema: Record<string, Extreme> = {
  "10,000 properties": {
    version: (type) => json(object(Object.fromEntries(times(10_000, (n) => [`f${n}`, { type: n ? "integer" : type }])))),
  },
  "an enum of 5,000": { version: (type) => json({ $schema, enum: [type, ...times(4999, (index) => `S${index}`)] }) },
  "5,000 alternatives": {
    version: (type) => json({ $schema, anyOf: [{ type }, ...times(4999, (n) => ({ const: n }))] }),
  },
  "63 nested objects": { version: (type) => json(nested<object>(63, { type }, (inner) => object({ in: inner }))) },
  "a chain of 3,000 allOf references": { version: (type) => refChain(type, 3000, (it) => ({ allOf: [it] })) },
  "30 objects that each use the last twice": { version: (type) => refChain(type, 30, (it) => object({ a: it, b: it })) },
  "30 doubled anyOf references": { version: (type) => refChain(type, 30, (it) => ({ anyOf: [it, it] })) },
  "30 doubled allOf references": { version: (type) => refChain(type, 30, (it) => ({ allOf: [it, it] })) },
  "10,000 nested schemas": {
    version: (type) => ({ text: nested(10_000, `{"type":"${type}"}`, (inner) => `{"$schema":"${$schema}","not":${inner}}`) }),
    limit: /128/,
  },
};

/** By engine, then by name. */
export const EXTREMES = { avro, "avro-idl": idl, protobuf, "json-schema": jsonSchema };
