//! The command line. Its flags are public: add to them, and never rename or remove one.

use std::{num::NonZeroUsize, path::PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};
use skew_model::Status;

use crate::{registry::Registry, review_settings::ReviewSettings};

/// Checks schema evolution: what the registry accepts, who breaks, and the order to deploy in.
#[derive(Parser)]
#[command(name = "skew", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour. `auto` respects NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Color,
}

const EXAMPLES: &str = "Examples:
  skew check v1.avsc v2.avsc             two versions, oldest first
  skew check --against main order.avsc   the working file against a git revision
  skew init && skew check                every schema in the repository
  skew plan review.json                  who breaks, and the rollout";

const AUDIT_EXAMPLES: &str = "Examples:
  skew audit --registry-url \"$REGISTRY\"
  curl -s \"$REGISTRY/schemas?deleted=true\" | skew audit -
  kcat -C -b \"$BROKER\" -t _schemas -e -f '%k %s\\n' | skew audit -

The answer to /schemas states no modes.";

#[derive(Subcommand)]
pub enum Command {
    /// Check a history of versions, or every subject in skew.toml
    #[command(after_help = "Exits 0 if the check passes, 1 if it fails, and 2 on unusable input.")]
    Check(CheckArgs),
    /// Say who breaks, plan the rollout and advise on the mode
    #[command(after_help = "Exits 0 if a plan exists, 1 if none does, and 2 on unusable input.")]
    Plan(PlanArgs),
    /// Give your own messages to the readers, and see who fails
    #[command(
        after_help = "Exits 0 if every reader reads them all, 1 if one fails or misreads, and 2 on unusable input."
    )]
    Try(TryArgs),
    /// Print a link that opens the input in the playground
    Link(LinkArgs),
    /// Audit every subject in a registry, or in an export of one
    #[command(after_help = AUDIT_EXAMPLES)]
    Audit(AuditArgs),
    /// Write a skew.toml for the schemas in a folder
    Init(InitArgs),
    /// Print the rule reference, as Markdown
    Rules {
        /// A rule's id, or what precedes its slash, such as `avro`
        name: Option<String>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct InputArgs {
    /// Versions oldest first, a folder of them, a review, a link or a registry's answer; `-` is standard input.
    /// With none, skew.toml is used
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The subject to take, from skew.toml or from an export that holds several
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub subject: Option<String>,
    /// Compare the working files with a git revision [default: `against` in skew.toml]
    #[arg(long, value_name = "REVISION", help_heading = "Input")]
    pub against: Option<String>,
    /// Take every committed version of the file, and then the working one
    #[arg(long, help_heading = "Input")]
    pub history: bool,
    /// Take only the newest COUNT commits of a file's history
    #[arg(long, value_name = "COUNT", help_heading = "Input")]
    pub last: Option<NonZeroUsize>,
    #[command(flatten)]
    pub registry: RegistryArg,
    /// A schema that every version refers to or imports. May be repeated
    #[arg(long = "reference", value_name = "[NAME=]FILE", help_heading = "Input")]
    pub references: Vec<String>,
    /// A folder in which to look for imports. May be repeated
    #[arg(long, short = 'I', value_name = "FOLDER", help_heading = "Input")]
    pub include: Vec<PathBuf>,
    /// The project file [default: the nearest skew.toml]
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub settings: ReviewSettings,
}

#[derive(Args)]
pub struct RegistryArg {
    /// Read versions and modes from this schema registry. Credentials come from SKEW_REGISTRY_USER and
    /// SKEW_REGISTRY_PASSWORD, or SKEW_REGISTRY_TOKEN
    #[arg(long = "registry-url", value_name = "URL", help_heading = "Input")]
    pub url: Option<String>,
}

impl RegistryArg {
    pub fn connect(&self, settings: &ReviewSettings) -> anyhow::Result<Option<Registry>> {
        self.url.as_deref().map(|url| Registry::new(url, settings.mode.is_some())).transpose()
    }
}

#[derive(Args)]
pub struct CheckArgs {
    /// Print JSON: the same as `--output json`
    #[arg(long, conflicts_with = "output")]
    pub json: bool,
    /// What to print
    #[arg(long, value_name = "KIND", default_value = "human")]
    pub output: Output,
    /// Also write this kind of output to a file. May be repeated
    #[arg(long, value_name = "KIND=FILE", value_parser = kind_and_file)]
    pub write: Vec<(Output, PathBuf)>,
    /// Show only how one version reads another's data. Give names, or indexes from 0
    #[arg(long, value_name = "READER,WRITER")]
    pub pair: Option<String>,
    /// Show everything: every change, fix and transition, the matrix and the bytes
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub gate: GateArg,
    #[command(flatten)]
    pub input: InputArgs,
}

fn kind_and_file(text: &str) -> Result<(Output, PathBuf), String> {
    let parsed = text.split_once('=').and_then(|(kind, file)| Some((Output::from_str(kind, true).ok()?, file.into())));
    parsed.ok_or_else(|| "give a kind of `--output` and a file, as in junit=skew.xml".into())
}

impl CheckArgs {
    pub fn output(&self) -> Output {
        if self.json { Output::Json } else { self.output }
    }
}

#[derive(Args)]
pub struct PlanArgs {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print the decision record, as Markdown
    #[arg(long, conflicts_with = "json")]
    pub record: bool,
    /// The record's date [default: today, in UTC]
    #[arg(long, requires = "record")]
    pub date: Option<String>,
    /// Print the review with the migration's expand and contract versions in it
    #[arg(long, conflicts_with_all = ["json", "record"])]
    pub migrate: bool,
    #[command(flatten)]
    pub gate: GateArg,
    #[command(flatten)]
    pub playground: PlaygroundArg,
    /// Some consumers stay on old versions
    #[arg(long, help_heading = "Mode advice, when no services are listed")]
    pub old_consumers: bool,
    /// Some producers stay on old versions
    #[arg(long, help_heading = "Mode advice, when no services are listed")]
    pub old_producers: bool,
    /// Someone replays old data, or falls days behind
    #[arg(long, help_heading = "Mode advice, when no services are listed")]
    pub replay: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub struct TryArgs {
    /// The message, as JSON, hex or base64
    #[arg(long, value_name = "TEXT", required_unless_present = "data_file", conflicts_with = "data_file")]
    pub data: Option<String>,
    /// A file with one message, with one on each line (JSON, hex, base64 or `kcat -J`), or an Avro container file;
    /// `-` is standard input
    #[arg(long, value_name = "FILE")]
    pub data_file: Option<PathBuf>,
    /// Read each line as a message, even if the input could be one message
    #[arg(long)]
    pub lines: bool,
    /// The version that wrote them, by name or by index from 0 [default: the newest; for many, the newest that fits]
    #[arg(long, value_name = "VERSION")]
    pub writer: Option<String>,
    /// Whether the bytes start with a header. `detect` knows Confluent's, AWS Glue's and Avro's own
    #[arg(long, default_value = "detect")]
    pub framing: Framing,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub struct LinkArgs {
    #[command(flatten)]
    pub playground: PlaygroundArg,
    /// Link to the compact view, for an iframe
    #[arg(long)]
    pub embed: bool,
    /// Print the review as a file instead, for one that is too long for a link
    #[arg(long, conflicts_with = "embed")]
    pub review: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub struct GateArg {
    /// Also exit 1 at this status or a worse one: ordered, needs-review, unsafe or rejected
    #[arg(long, value_name = "STATUS")]
    pub fail_on: Option<Status>,
}

#[derive(Args)]
pub struct PlaygroundArg {
    /// Where the playground is served [default: SKEW_PLAYGROUND, `playground` in skew.toml, or http://127.0.0.1:8080/]
    #[arg(long = "playground", value_name = "URL")]
    pub address: Option<String>,
}

#[derive(Args)]
pub struct AuditArgs {
    /// The output of `GET /schemas`, or a dump of the `_schemas` topic; `-` is standard input [default: -]
    #[arg(value_name = "EXPORT", conflicts_with = "url")]
    pub exports: Vec<PathBuf>,
    #[command(flatten)]
    pub registry: RegistryArg,
    /// Print JSON: the same as `--output json`
    #[arg(long, conflicts_with = "output")]
    pub json: bool,
    /// What to print
    #[arg(long, value_name = "KIND", default_value = "human")]
    pub output: AuditOutput,
    /// The file with the approved modes and the owners [default: the nearest skew.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(flatten)]
    pub settings: ReviewSettings,
}

#[derive(Args)]
pub struct InitArgs {
    /// Where to look, and to write
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// Print the file instead of writing it
    #[arg(long)]
    pub print: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Output {
    Human,
    Json,
    /// For a pull request's comment
    Markdown,
    /// GitHub Actions annotations
    Github,
    /// JUnit XML
    Junit,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum AuditOutput {
    Human,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Framing {
    Detect,
    Bare,
    Confluent,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

impl Color {
    pub fn apply(self) {
        let choice = match self {
            Color::Auto => anstream::ColorChoice::Auto,
            Color::Always => anstream::ColorChoice::Always,
            Color::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
    }
}
