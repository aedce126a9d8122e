//! How a build of the engine takes input. The first one that the page downloads has no YAML parser.

use skew_intake::Prepared;
use skew_model::{Arrival, EngineId, InputFile, Opened, Placement, Review};

pub struct Intake {
    pub(crate) prepare: fn(&mut Review) -> Prepared,
    pub(crate) place: fn(Arrival) -> Placement,
    pub(crate) split_subjects: fn(Opened) -> Opened,
    reads_documents: bool,
}

impl Intake {
    pub const WHOLE: Intake = Intake {
        prepare: skew_intake::prepare,
        place: skew_intake::place_subjects,
        split_subjects: skew_intake::split_subjects,
        reads_documents: true,
    };
    pub const PLAIN: Intake = Intake {
        prepare: skew_intake::prepare_plain,
        place: skew_intake::place,
        split_subjects: |opened| opened,
        reads_documents: false,
    };

    /// Fails with the build to ask instead.
    pub(crate) fn subjects_of(&self, review: Review) -> Result<Opened, EngineId> {
        let opened = Opened { reviews: vec![review], ..Opened::default() };
        self.reads_documents.then(|| (self.split_subjects)(opened)).ok_or(EngineId::JsonSchema)
    }

    /// The build to ask instead, if this one can't open these files.
    pub(crate) fn better_for(&self, files: &[InputFile]) -> Option<EngineId> {
        (!self.reads_documents && skew_intake::holds_api_document(files)).then_some(EngineId::JsonSchema)
    }
}
