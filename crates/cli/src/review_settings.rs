//! A review's settings, as flags and as keys of `skew.toml`. One that is absent leaves the review's own alone.

use clap::Args;
use skew_model::{Cleanup, Client, Encoding, FormatId, Mode, Policy, Registry, Review};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Settings")]
pub struct ReviewSettings {
    /// BACKWARD, FORWARD or FULL, each with or without _TRANSITIVE, or NONE [default: BACKWARD]
    #[arg(long)]
    pub mode: Option<Mode>,
    /// avro, protobuf, json-schema or json-sample [default: detected]
    #[arg(long)]
    pub format: Option<FormatId>,
    /// confluent or karapace [default: confluent]
    #[arg(long)]
    pub registry: Option<Registry>,
    /// Confluent's policy for JSON Schema: STRICT or LENIENT [default: STRICT]
    #[arg(long)]
    pub policy: Option<Policy>,
    /// The root to follow: a Protobuf message, or a record of an Avro IDL file or protocol
    #[arg(long, value_name = "NAME")]
    pub message: Option<String>,
    /// How Protobuf is sent: binary or json [default: binary]
    #[arg(long)]
    pub encoding: Option<Encoding>,
    /// Whether the registry rejects a schema that only lenient parsers accept [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub strict_parse: Option<bool>,
    /// JSON writers may send properties that their schema does not declare
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub undeclared_properties: Option<bool>,
    /// Readers assert JSON Schema's `format`
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub enforce_format: Option<bool>,
    /// How long the topic keeps data [default: for ever]
    #[arg(long, value_name = "DAYS")]
    pub retention_days: Option<u32>,
    /// How long data can outlive the retention, because Kafka deletes whole segments [default: 0]
    #[arg(long, value_name = "DAYS")]
    pub segment_days: Option<u32>,
    /// The topic's cleanup policy: delete or compact [default: delete]
    #[arg(long, value_name = "POLICY")]
    pub cleanup: Option<Cleanup>,
    /// The schema is a message key [default: true if the subject ends in -key]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub key: Option<bool>,
    #[arg(long, value_name = "LIBRARY", help = client_help())]
    pub client: Option<Client>,
}

fn client_help() -> String {
    let words: Vec<_> = Client::all().map(Client::word).collect();
    format!("The library that consumers decode with: {} [default: java for Avro]", words.join(", "))
}

impl ReviewSettings {
    pub fn apply(&self, review: &mut Review) {
        review.mode = self.mode.unwrap_or(review.mode);
        review.format = self.format.or(review.format);
        review.registry = self.registry.unwrap_or(review.registry);
        review.policy = self.policy.unwrap_or(review.policy);
        review.message = self.message.clone().or(review.message.take());
        review.encoding = self.encoding.unwrap_or(review.encoding);
        review.strict_parse = self.strict_parse.or(review.strict_parse);
        review.undeclared_properties = self.undeclared_properties.unwrap_or(review.undeclared_properties);
        review.enforce_format = self.enforce_format.unwrap_or(review.enforce_format);
        review.retention_days = self.retention_days.or(review.retention_days);
        review.segment_days = self.segment_days.unwrap_or(review.segment_days);
        review.cleanup = self.cleanup.unwrap_or(review.cleanup);
        review.key = self.key.or(review.key);
        review.client = self.client.or(review.client);
    }
}
