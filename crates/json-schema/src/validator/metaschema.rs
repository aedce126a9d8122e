//! The drafts' own metaschemas, which the validator library has built in.

use serde_json::{Value, json};

use super::{Validator, cost};
use crate::base::{types::Types, values::nesting};

/// A metaschema, or a part of one. The solver can try a value against it, but cannot look inside.
pub struct Metaschema {
    pub address: String,
    validator: Validator,
}

impl Metaschema {
    pub fn at(address: &str) -> Option<Metaschema> {
        let address = address.trim_end_matches('#');
        ["http://json-schema.org/", "https://json-schema.org/"].iter().find(|host| address.starts_with(**host))?;
        let validator = Validator::compile(json!({"$ref": address}), &[String::new()])?;
        Some(Metaschema { address: address.into(), validator })
    }

    /// The types of which it may accept a value.
    pub fn types(&self) -> Types {
        if self.address.contains('#') { Types::ALL } else { Types::OBJECT | Types::BOOLEAN }
    }

    /// `None` if the value is nested too deeply: each of its levels applies several schemas.
    pub fn accepts(&self, value: &Value) -> Option<bool> {
        (nesting(value) <= cost::DEPTH / 6).then(|| self.validator.rejection(value, "").is_none())
    }
}
