/** `EngineId` in Rust. */
export const ENGINES = ["avro", "avro-idl", "protobuf", "json-schema"] as const;

export type EngineId = (typeof ENGINES)[number];

/** The engine to ask first. If it is the wrong one, it names the right one. */
export function engineFor(format: string | undefined): EngineId {
  const word = format?.trim().toLowerCase();
  if (word === "protobuf") return "protobuf";
  return word === "json-schema" || word === "json-sample" ? "json-schema" : "avro";
}

/** Each address is spelled out so that an application's bundler can find the file. */
export function engineUrl(engine: string): URL {
  switch (engine) {
    case "avro":
      return new URL("./avro.wasm", import.meta.url);
    case "avro-idl":
      return new URL("./avro-idl.wasm", import.meta.url);
    case "protobuf":
      return new URL("./protobuf.wasm", import.meta.url);
    case "json-schema":
      return new URL("./json-schema.wasm", import.meta.url);
    default:
      throw new Error(`There is no engine called ${engine}.`);
  }
}
