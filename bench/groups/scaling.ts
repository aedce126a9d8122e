// How time grows with ten times the input.

import { WIDE, saved, slidingAvro } from "../histories";
import { type Bench, type Row, duration, time } from "../measure";

const FORMATS = { Avro: "avsc", Protobuf: "proto", "JSON Schema": "json" } as const;

function growth(
  bench: Bench,
  what: string,
  extension: string,
  size: number,
  most: number,
  texts: (size: number) => string[],
): Row {
  const [small = NaN, large = NaN] = [size, size * 10].map((size) => {
    const { files } = saved(bench, `${what}-${size}`, extension, texts(size));
    return time(bench, 5, [bench.skew, "check", "--json", ...files]).ms;
  });
  return {
    what: `${size} to ${size * 10} ${what}`,
    skew: `${duration(small)} to ${duration(large)} (${(large / small).toFixed(1)}×)`,
    target: `at most ${most}×`,
    isMet: large <= most * small,
  };
}

export function scaling(bench: Bench): Row[] {
  const [fields, versions] = bench.isQuick ? [20, 3] : [1000, 50];
  const wide = Object.entries(FORMATS).map(([name, extension]) =>
    growth(bench, `fields, ${name}`, extension, fields, 12, WIDE[extension]),
  );
  return [...wide, growth(bench, "versions, Avro", "avsc", versions, 100, (count) => slidingAvro(count, 40))];
}
