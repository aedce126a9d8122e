//! What a user says about a version that no schema can show.

use serde::{Deserialize, Serialize};

use crate::Version;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Declaration {
    Renamed {
        from: String,
        to: String,
    },
    NotRenamed {
        from: String,
    },
    MeaningChanged {
        path: String,
    },
    /// The user looked at a difference and found it harmless. `key` names the difference, so a further edit asks again.
    Reviewed {
        key: String,
    },
}

impl Version {
    pub fn declare(&mut self, declaration: &Declaration) {
        self.retract(declaration);
        match declaration.clone() {
            Declaration::Renamed { from, to } => _ = self.renamed.insert(from, Some(to)),
            Declaration::NotRenamed { from } => _ = self.renamed.insert(from, None),
            Declaration::MeaningChanged { path } => self.meaning_changed.push(path),
            Declaration::Reviewed { key } => self.reviewed.push(key),
        }
    }

    pub fn retract(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Renamed { from, .. } | Declaration::NotRenamed { from } => _ = self.renamed.remove(from),
            Declaration::MeaningChanged { path } => self.meaning_changed.retain(|it| it != path),
            Declaration::Reviewed { key } => self.reviewed.retain(|it| it != key),
        }
    }

    pub fn declarations(&self) -> impl Iterator<Item = Declaration> + '_ {
        let renames = self.renamed.clone().into_iter().map(|(from, to)| match to {
            Some(to) => Declaration::Renamed { from, to },
            None => Declaration::NotRenamed { from },
        });
        let meanings = self.meaning_changed.iter().map(|path| Declaration::MeaningChanged { path: path.clone() });
        renames.chain(meanings).chain(self.reviewed.iter().map(|key| Declaration::Reviewed { key: key.clone() }))
    }
}
