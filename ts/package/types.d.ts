// Generated from the types in crates/model by `./dev types`. Do not edit.

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Review {
  /** The version of the file format. */
  skew: 1;
  subject?: string;
  owner?: string;
  /** Detected when absent. */
  format?: Format;
  mode?: Mode;
  /** Why the team chose this mode. */
  reason?: string;
  /** What the team decided about the newest version, for the decision record. */
  decision?: string;
  registry?: Registry;
  /** Confluent's policy for JSON Schema. */
  policy?: Policy;
  /** The name of a `metadata` property. Confluent compares a version only with those that have the same value for it. */
  compatibility_group?: string;
  /** Whether the registry rejects a schema that only lenient parsers read. Absent means true. */
  strict_parse?: boolean;
  /** The Protobuf message, or the record of an Avro IDL file or protocol, to follow. */
  message?: string;
  /** How Protobuf is sent. */
  encoding?: Encoding;
  /** Whether JSON writers may send properties that their schema does not declare. */
  undeclared_properties?: boolean;
  /** Whether JSON Schema's `format` is asserted. */
  enforce_format?: boolean;
  /** Absent means that data is kept for ever. */
  retention_days?: number;
  /** Kafka deletes whole segments, so data can outlive `retention_days` by this long. */
  segment_days?: number;
  cleanup?: Cleanup;
  /** Whether the schema is a message key. Absent means that the subject decides: see `Review::is_key`. */
  key?: boolean;
  /** The library that consumers decode with. Absent means the format's default. */
  client?: Client;
  /** Oldest first. */
  versions: Version[];
  services?: Service[];
  /** The answers to the three questions about the mode, for a review that lists no services. */
  deployment?: Answers;
}

export interface Report {
  format: Format;
  mode: Mode;
  assessment: Assessment;
  /** What the newest version changes, the worst first. */
  changes: Change[];
  /** Whether the mode accepts every transition, or just the proposal if it follows registered versions. `null` if that cannot be answered. */
  accepted: boolean | null;
  headline: Headline;
  /** The same answer for each of the seven modes. */
  modes: Record<CommonMode, boolean | null>;
  versions: string[];
  problems: Problem[];
  transitions: Transition[];
  /** Whether the registry's check passes, by reader and then by writer. */
  registry: (boolean | null)[][];
  /** What happens to real messages, by reader and then by writer. */
  wire: (Wire | null)[][];
  /** Who cannot read the newest version's data, and whose data it cannot read. */
  concerns: Concern[];
  /** The reader and the writer to show first. */
  focus: [number, number] | null;
  /** Neighbours both ways and the pair that refuses each transition. The page asks pair by pair instead. */
  findings: Finding[];
  /** What the answers assume, and what is not checked. */
  notes: string[];
}

export interface Plan {
  assessment: Assessment;
  summary: string;
  /** Consumers that break if every unpinned producer ships the newest version now and no consumer moves. */
  breaks: Break[];
  feasible: boolean;
  steps: Step[];
  /** Consumers that are broken before anything ships. */
  already_broken: Break[];
  /** Readings that are `unknown`. No plan rests on one. */
  unproven: Break[];
  /** Why there is no plan. */
  blockers: string[];
  /** One for each service, in the review's order. */
  outcomes: Outcome[];
  /** An error here means that nothing was planned. */
  problems: Problem[];
}

export type Format =
  | "avro"
  | "protobuf"
  | "json-schema"
  | "json-sample";

/** A registry's compatibility mode. */
export type Mode =
  | "BACKWARD"
  | "BACKWARD_TRANSITIVE"
  | "FORWARD"
  | "FORWARD_TRANSITIVE"
  | "FULL"
  | "FULL_TRANSITIVE"
  | "NONE"
  | "DISABLED";

export type Registry =
  | "confluent"
  | "karapace";

export type Policy =
  | "STRICT"
  | "LENIENT";

export type Encoding =
  | "binary"
  | "json";

export type Cleanup =
  | "delete"
  | "compact";

export type Client =
  | "java"
  | "fastavro"
  | "python-avro"
  | "avsc"
  | "rust"
  | "python-protobuf"
  | "prost"
  | "protobufjs";

export interface Version {
  /** Absent means `v1`, `v2`… by position. */
  name?: string;
  text: string;
  /** References or imports, by name. */
  files?: Record<string, string>;
  /** Soft-deleted: the registry skips it, but its data and its readers still exist. */
  deleted?: boolean;
  /** The registry already holds it. */
  registered?: boolean;
  /** The properties that the registry stores beside it. */
  metadata?: Record<string, string>;
  /** The registry's `ruleSet` for it, as JSON. Skew runs no rules, and only notices that they changed. */
  rule_set?: string;
  /** Where the registry holds each reference that `files` lacks. */
  missing_references?: Record<string, SubjectVersion>;
  last_written_days_ago?: number;
  /** Old path to new path. `null` denies a guessed rename. */
  renamed?: Record<string, string | null>;
  meaning_changed?: string[];
  /** The keys of the differences that the user looked at and found harmless. */
  reviewed?: string[];
}

export interface Service {
  name: string;
  role: ServiceRole;
  /** The name of the version that it runs, or `Service::LATEST`. */
  version: string;
  owner?: string;
  /** Dotted paths whose real values it must get. */
  needs?: string[];
  decodes?: Decodes;
  /** It rejects unknown fields and unknown enum values. */
  strict?: boolean;
  /** We cannot deploy it. */
  pinned?: boolean;
  /** Its part of the traffic, from 0 to 1. */
  share?: number;
  /** How far back it may read, by replay or backlog. */
  replay_days?: number;
  /** The library that it decodes with. Absent means the review's. */
  client?: Client;
  /** It decodes each message with the writer's schema, and has no reader schema. */
  uses_writer_schema?: boolean;
  /** Its own reader schema, which is never registered. */
  schema?: string;
  /** It ignores unknown JSON properties even where its schema is closed. */
  tolerant?: boolean;
}

/** Three plain questions, for a review that lists no services. */
export interface Answers {
  old_consumers?: boolean;
  old_producers?: boolean;
  replay?: boolean;
}

/** The newest version against what was there before it. Only what this change makes worse counts. */
export interface Assessment {
  status: Status;
  /** One sentence that says what to do. */
  summary: string;
  /** The worst first. */
  reasons: Reason[];
  /** The previous version. Absent if there is none. */
  from: number | null;
  /** The newest version. */
  to: number | null;
  /** Such as "Accepts v3 under BACKWARD." Absent for sample events, which have no registry. */
  registry: Statement | null;
  /** Who can't read whose data. */
  readers: Statement | null;
  /** Who is upgraded first, and what happens otherwise. */
  order: Statement | null;
  /** What to show beside the answer: that the input was taken as sample events, each setting that is not the default, and that an earlier transition is rejected. */
  caveats: string[];
  /** The library that the answer assumes, such as "Assumes that consumers use Java." */
  library: string | null;
  /** Where client libraries disagree on this change. It does not affect `status`. */
  libraries_differ: string | null;
}

/** One line of a transition's change list. */
export interface Change {
  path: string;
  message: string;
  class: ChangeClass;
  new_reads_old: Wire;
  old_reads_new: Wire;
  /** The direction in words, such as "v2 fails on v3 data". Empty for a change that harms neither. */
  effect: string;
  /** Asks whether the meaning changed. A yes goes into the newer version's `meaning_changed`. */
  question?: string;
  /** For a guessed rename, the old path. An answer goes into the newer version's `renamed`. */
  guessed_from?: string;
  /** The version that `at` lies in: the older one for a removal. */
  version: number;
  at: Location | null;
  /** Every path that it reaches. A change to a shared type has several. */
  paths: string[];
  /** What it leads to, in a sentence: its worst finding's message, or why it needs review. */
  consequence?: string;
  /** The findings that it causes, the worst first. Each has the example message and the fixes. */
  findings?: FindingKey[];
  /** The ways to answer `question`, or the guess at a rename. */
  answers?: Answer[];
  /** It lies outside the message that the review follows, so it was not judged. */
  not_followed?: boolean;
}

/** The registry's answer for the whole history, and the `Assessment` in brief. */
export interface Headline {
  verdict: Verdict;
  registry: string;
  wire: string;
  /** How the `wire` sentence should look. */
  tone: Tone;
  detail: string;
}

export type CommonMode =
  | "BACKWARD"
  | "BACKWARD_TRANSITIVE"
  | "FORWARD"
  | "FORWARD_TRANSITIVE"
  | "FULL"
  | "FULL_TRANSITIVE"
  | "NONE";

/** Something wrong with the input itself, as opposed to a finding about a pair. */
export interface Problem {
  /** `null` for a problem with the review as a whole. */
  version: number | null;
  severity: Severity;
  file?: string;
  line: number | null;
  column: number | null;
  end_line?: number;
  end_column?: number;
  message: string;
  /** The name of a reference or import to ask the user for. */
  missing_file?: string;
}

/** The step to a live version from the live one before it. */
export interface Transition {
  from: number;
  to: number;
  /** The chosen mode's answer. */
  accepted: boolean | null;
  modes: Record<CommonMode, boolean | null>;
  order: Order;
  /** The order as advice, beside the order that the mode assumes if they differ. */
  advice: string;
  /** What can be rolled back. */
  rollback: string;
  /** The versions that the chosen mode compares `to` with. */
  against: number[];
  /** The reader and the writer that make the chosen mode refuse it. */
  refused_by?: [number, number];
  /** Such as that the other registry would judge it differently. */
  notes?: string[];
}

/** What happens to the data, from best to worst. */
export type Wire =
  | "safe"
  | "lossy"
  | "unknown"
  | "misreads"
  | "fails";

/** Versions that fare alike against the newest, such as "v1 to v4 fail on v9 data." */
export interface Concern {
  /** The pair among them that lies closest to the newest version. */
  reader: number;
  writer: number;
  wire: Wire;
  message: string;
}

/** One reason why a reader and a writer do not fit, for the registry, on the wire, or both. */
export interface Finding {
  reader: number;
  writer: number;
  rule: string;
  /** The registry's own name for it. */
  code: string | null;
  /** Whether it makes the chosen registry refuse the pair. */
  refuses: boolean;
  wire: Wire;
  /** As in `Reading`. */
  path: string;
  message: string;
  reader_at?: Location;
  writer_at?: Location;
  /** For a guessed rename: the writer's path, which the user can confirm or deny. `path` is the reader's. */
  guessed_from?: string;
  witness?: Witness;
}

export interface Break {
  service: string;
  reader: number;
  writer: number;
  wire: Wire;
  message: string;
  share?: number;
  /** The cause for this consumer, with its example message. */
  finding?: Finding;
}

export interface Step extends Move {
  text: string;
  /** Days since the start, once it is done. */
  day: number;
  /** Absent for a wait or a drain. */
  rollback?: Rollback;
  /** The consumers that are broken during or after it, and the producers whose version is not registered yet. */
  broken?: string[];
  /** Why it doesn't work at this point. Only an order that the user chose has any. */
  problem?: string;
}

/** How a service fares when the newest version ships. */
export interface Outcome {
  service: string;
  /** The version that it runs now. */
  runs: number;
  /** `null` for a producer. */
  wire: Wire | null;
  /** Such as "reads it" or "loses `total`". */
  label: string;
}

/** One version of a subject in a registry. */
export interface SubjectVersion {
  subject: string;
  /** Absent means the latest. */
  version?: number;
}

export type ServiceRole =
  | "consumer"
  | "producer";

export type Decodes =
  | "all"
  | "needed";

/** From best to worst. */
export type Status =
  | "safe"
  | "ordered"
  | "needs-review"
  | "unsafe"
  | "rejected"
  | "invalid";

/** One thing that keeps a change from being `safe`. */
export interface Reason {
  kind: ReasonKind;
  /** The status that this reason alone would give. */
  status: Status;
  message: string;
  /** The `path` of the change that it is about. That change's entry says the same, with the same `answers`. */
  path?: string;
  /** The reader and the writer that show it. */
  pair?: [number, number];
  /** The listed services that it affects. */
  services?: string[];
  /** The ways to settle it. A `needs-review` reason has one, unless it is a mistake in the list of services. */
  answers?: Answer[];
}

/** One line of the answer. */
export interface Statement {
  tone: Tone;
  text: string;
}

export type ChangeClass =
  | "safe"
  | "risky"
  | "breaking";

/** A place as people name it. Lines and columns start at 1, columns count characters, and the end is exclusive. */
export interface Location {
  /** Absent for the version's main text. */
  file?: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

/** Names one `Finding`. */
export interface FindingKey {
  reader: number;
  writer: number;
  rule: string;
  path: string;
}

/** A button that settles a question. */
export interface Answer {
  /** Such as "Not a rename". */
  label: string;
  /** The version that keeps the answer. */
  version: number;
  declaration: Declaration;
}

export type Verdict =
  | "accepted"
  | "refused"
  | "invalid";

export type Tone =
  | "good"
  | "warning"
  | "bad";

export type Severity =
  | "error"
  | "warning";

/** Who deploys first, as the wire has it. */
export type Order =
  | "any"
  | "consumers-first"
  | "producers-first"
  | "none"
  | "unknown";

/** A message that is valid for the writer, and what the reader gets from its bytes: `error` or `read`. */
export interface Witness {
  written: Json;
  /** The bare payload. Absent for JSON. */
  hex?: string;
  /** Protobuf: the writer's message, by full name. */
  type?: string;
  error?: string;
  read?: Json;
  /** Where each written value lies in the payload. */
  bytes?: ByteRange[];
  /** How `read` differs from `written`, or where the error strikes. */
  marks?: Mark[];
  /** Where other libraries differ. */
  notes?: string[];
}

/** What is done in a step. */
export interface Move {
  action: Action;
  service?: string;
  /** Absent for a service in both roles, which one deploy moves together. */
  role?: ServiceRole;
  version?: string;
  days?: number;
  mode?: Mode;
}

export interface Rollback {
  /** Whether it can be undone straight away. */
  possible: boolean;
  /** The number, from 1, of the first step after which it no longer can. */
  until_step?: number;
  text: string;
}

export type ReasonKind =
  | "invalid-input"
  | "rejected"
  | "no-safe-order"
  | "consumer-breaks"
  | "key-changes"
  | "meaning-changed"
  | "unproven"
  | "unjudged"
  | "guessed-rename"
  | "lossy"
  | "older-versions"
  | "needs-order";

export type Declaration =
  | { kind: "renamed"; from: string; to: string }
  | { kind: "not-renamed"; from: string }
  | { kind: "meaning-changed"; path: string }
  | { kind: "reviewed"; key: string };

export interface ByteRange {
  /** A JSON pointer into `written`. */
  pointer: string;
  start: number;
  end: number;
}

export interface Mark {
  kind: MarkKind;
  /** A JSON pointer into `written`, if the value is there. */
  written?: string;
  /** A JSON pointer into `read`, if the value is there. */
  read?: string;
  /** Such as "`total`: 12.50 read as 0.1250" or "`note` was skipped". */
  text: string;
}

export type Action =
  | "set-mode"
  | "register"
  | "deploy"
  | "wait"
  | "drain";

export type MarkKind =
  | "skipped"
  | "defaulted"
  | "rounded"
  | "changed"
  | "lost"
  | "error";
