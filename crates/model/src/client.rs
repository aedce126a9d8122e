//! The libraries that consumers decode with. How each one behaves is a table in its format's crate.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::FormatId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
#[non_exhaustive]
pub enum Client {
    Java,
    Fastavro,
    PythonAvro,
    Avsc,
    Rust,
    PythonProtobuf,
    Prost,
    Protobufjs,
}

/// In the enum's order, with each one's word and label. A format's first is its default.
const CLIENTS: &[(Client, FormatId, &str, &str)] = &[
    (Client::Java, FormatId::Avro, "java", "Java"),
    (Client::Fastavro, FormatId::Avro, "fastavro", "Python (fastavro)"),
    (Client::PythonAvro, FormatId::Avro, "python-avro", "Python (avro)"),
    (Client::Avsc, FormatId::Avro, "avsc", "Node (avsc)"),
    (Client::Rust, FormatId::Avro, "rust", "Rust (apache-avro)"),
    (Client::PythonProtobuf, FormatId::Protobuf, "python-protobuf", "Python (protobuf)"),
    (Client::Prost, FormatId::Protobuf, "prost", "Rust (prost)"),
    (Client::Protobufjs, FormatId::Protobuf, "protobufjs", "Node (protobufjs)"),
];

impl Client {
    pub fn all() -> impl Iterator<Item = Client> {
        CLIENTS.iter().map(|&(client, ..)| client)
    }

    /// The format's libraries, its default first. JSON has none to choose from.
    pub fn of(format: FormatId) -> impl Iterator<Item = Client> {
        Client::all().filter(move |client| client.format() == format)
    }

    pub fn format(self) -> FormatId {
        CLIENTS[self as usize].1
    }

    pub fn word(self) -> &'static str {
        CLIENTS[self as usize].2
    }

    pub fn label(self) -> &'static str {
        CLIENTS[self as usize].3
    }
}

impl FromStr for Client {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Client::all().find(|client| client.word().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            let known: Vec<_> = Client::all().map(Client::word).collect();
            format!("`{text}` is not a client library that Skew knows; use one of {}", known.join(", "))
        })
    }
}

impl TryFrom<String> for Client {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Client> for &'static str {
    fn from(client: Client) -> Self {
        client.word()
    }
}

impl fmt::Display for Client {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.word())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_names_its_own_client() {
        for &(client, _, word, _) in CLIENTS {
            assert_eq!((client.word(), word.parse()), (word, Ok(client)));
        }
        assert!("goavro".parse::<Client>().unwrap_err().contains("java, fastavro"));
    }
}
