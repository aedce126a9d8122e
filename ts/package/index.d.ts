import type { Client, Format, Mode, Plan, Problem, Registry, Report, Review } from "./types.js";

export * from "./types.js";

/** Assesses the newest version, and checks the history before it, as `skew check --json` does. */
export function check(input: Input, options?: Options): Promise<Report>;

/** Says who breaks and how to roll the newest version out, as `skew plan --json` does. */
export function plan(input: Input, options?: Options): Promise<Plan>;

/** The input could not be read as a review. A schema that does not parse is no error: see `Report.problems`. */
export class SkewError extends Error {
  readonly problems: Problem[];
}

/** A review; schemas, oldest first; or one text, such as a review file, a link or a registry's answer. */
export type Input = Review | string[] | string;

/** All but `subject` override the input's own. */
export interface Options {
  mode?: Mode;
  format?: Format;
  registry?: Registry;
  /** The library that consumers decode with. */
  client?: Client;
  /** Which to take, if the input has several. */
  subject?: string;
}
