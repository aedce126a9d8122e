/** Judges every transition and every pair of versions, as `skew check --json` does. */
export function check(input: Input, options?: Options): Promise<Report>;

/** Says who breaks and how to roll the newest version out, as `skew plan --json` does. */
export function plan(input: Input, options?: Options): Promise<Plan>;

/** The input could not be read as a review. A schema that does not parse is no error: see `Report.problems`. */
export class SkewError extends Error {
  readonly problems: Problem[];
}

/** A review; schemas, oldest first; or one text, such as a review file, a link or a registry's answer. */
export type Input = Review | string[] | string;

/** `mode`, `format` and `registry` override the input's own. */
export interface Options {
  mode?: Mode;
  format?: Format;
  registry?: Registry;
  /** Which to take, if the input has several. */
  subject?: string;
}

export type Mode = CommonMode | "DISABLED";
export type CommonMode =
  | "BACKWARD"
  | "BACKWARD_TRANSITIVE"
  | "FORWARD"
  | "FORWARD_TRANSITIVE"
  | "FULL"
  | "FULL_TRANSITIVE"
  | "NONE";
export type Format = "avro" | "protobuf" | "json-schema" | "json-sample";
export type Registry = "confluent" | "karapace";
/** What happens to the data, from best to worst. */
export type Wire = "safe" | "lossy" | "unknown" | "misreads" | "fails";
export type Order = "any" | "consumers-first" | "producers-first" | "none" | "unknown";
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Review {
  skew: 1;
  subject?: string;
  owner?: string;
  /** Detected when absent. */
  format?: Format;
  mode?: Mode;
  /** Why the team chose this mode. */
  reason?: string;
  decision?: string;
  registry?: Registry;
  /** Confluent's policy for JSON Schema. */
  policy?: "STRICT" | "LENIENT";
  /** Whether the registry refuses a schema that only lenient parsers take. Absent means true. */
  strict_parse?: boolean;
  /** The Protobuf message, or the record of an Avro IDL file, to follow. */
  message?: string;
  /** How Protobuf is sent. */
  encoding?: "binary" | "json";
  /** Whether JSON writers may send properties that their schema does not declare. */
  undeclared_properties?: boolean;
  /** Whether JSON Schema's `format` is asserted. */
  enforce_format?: boolean;
  retention_days?: number;
  /** Oldest first. */
  versions: Version[];
  services?: Service[];
}

export interface Version {
  /** `v1`, `v2`… by position when absent. */
  name?: string;
  text: string;
  /** References or imports, by name. */
  files?: Record<string, string>;
  deleted?: boolean;
  last_written_days_ago?: number;
  /** Old path to new path. `null` denies a guessed rename. */
  renamed?: Record<string, string | null>;
  meaning_changed?: string[];
}

export interface Service {
  name: string;
  role: "producer" | "consumer";
  /** The name of the version that it runs. */
  version: string;
  owner?: string;
  /** Dotted paths whose real values it must get. */
  needs?: string[];
  decodes?: "all" | "needed";
  /** It rejects unknown fields and unknown enum values. */
  strict?: boolean;
  /** It cannot be deployed. */
  pinned?: boolean;
  /** Its part of the traffic, from 0 to 1. */
  share?: number;
  replay_days?: number;
}

/** Indexes start at 0. `null` is an answer that cannot be given, as when a version does not parse. */
export interface Report {
  format: Format;
  mode: Mode;
  /** Whether the mode accepts every transition. */
  accepted: boolean | null;
  headline: Headline;
  modes: Record<CommonMode, boolean | null>;
  versions: string[];
  problems: Problem[];
  transitions: Transition[];
  /** `[reader][writer]`: whether the registry's check passes. */
  registry: (boolean | null)[][];
  /** `[reader][writer]`: what happens to the data. */
  wire: (Wire | null)[][];
  /** Who cannot read the newest version's data, and whose data it cannot read. */
  concerns: Concern[];
  /** The pair to look at first. */
  focus: [reader: number, writer: number] | null;
  /** For neighbours both ways, and for the pair that refuses each transition. */
  findings: Finding[];
  /** What the answers assume, and what is not checked. */
  notes: string[];
}

export interface Headline {
  verdict: "accepted" | "refused" | "invalid";
  registry: string;
  wire: string;
  tone: "good" | "warning" | "bad";
  detail: string;
}

export interface Transition {
  from: number;
  to: number;
  accepted: boolean | null;
  modes: Record<CommonMode, boolean | null>;
  order: Order;
  advice: string;
  rollback: string;
  /** The versions that the mode compares `to` with. */
  against: number[];
  refused_by?: [reader: number, writer: number];
  notes?: string[];
}

export interface Concern {
  reader: number;
  writer: number;
  wire: Wire;
  message: string;
}

/** Something wrong with the input itself. */
export interface Problem {
  /** `null` for the review as a whole. */
  version: number | null;
  severity: "error" | "warning";
  file?: string;
  line: number | null;
  column: number | null;
  end_line?: number;
  end_column?: number;
  message: string;
  /** A reference or import to add to the version's `files`. */
  missing_file?: string;
}

export interface Finding {
  reader: number;
  writer: number;
  rule: string;
  /** The registry's own name for it. */
  code: string | null;
  /** Whether it makes the registry refuse the pair. */
  refuses: boolean;
  wire: Wire;
  path: string;
  message: string;
  reader_at?: Location;
  writer_at?: Location;
  /** For a guessed rename, the writer's path. */
  guessed_from?: string;
  witness?: Witness;
}

/** Lines and columns start at 1, columns count characters, and the end is exclusive. */
export interface Location {
  /** Absent for the version's main text. */
  file?: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** A message that is valid for the writer, and what the reader gets from it: `error` or `read`. */
export interface Witness {
  written: Json;
  /** The bare payload. Absent for JSON. */
  hex?: string;
  /** Protobuf: the writer's message, by full name. */
  type?: string;
  error?: string;
  read?: Json;
  /** Where each written value lies in the payload. */
  bytes?: { pointer: string; start: number; end: number }[];
  marks?: Mark[];
  /** Where other libraries differ. */
  notes?: string[];
}

/** How `read` differs from `written`. The two members of those names are JSON pointers. */
export interface Mark {
  kind: "skipped" | "defaulted" | "rounded" | "changed" | "lost" | "error";
  written?: string;
  read?: string;
  text: string;
}

export interface Plan {
  summary: string;
  /** Consumers that break if every unpinned producer ships the newest version now and no consumer moves. */
  breaks: Break[];
  feasible: boolean;
  steps: Step[];
  already_broken: Break[];
  /** Readings that are `unknown`. No plan rests on one. */
  unproven: Break[];
  /** Why there is no plan. */
  blockers: string[];
  /** One for each service. */
  outcomes: Outcome[];
  /** An error here means that nothing was planned. */
  problems: Problem[];
}

export interface Break {
  service: string;
  reader: number;
  writer: number;
  wire: Wire;
  message: string;
  share?: number;
  finding?: Finding;
}

export interface Outcome {
  service: string;
  runs: number;
  /** `null` for a producer. */
  wire: Wire | null;
  label: string;
}

export interface Step {
  action: "set-mode" | "register" | "deploy" | "wait" | "drain";
  service?: string;
  /** One name may be listed as both a producer and a consumer. */
  role?: Service["role"];
  version?: string;
  days?: number;
  mode?: Mode;
  text: string;
  /** Days since the start, once it is done. */
  day: number;
  rollback?: { possible: boolean; until_step?: number; text: string };
  broken?: string[];
}
