//! Replies that several parts of the page draw on, so that each is asked for once.

use leptos::prelude::*;
use skew_model::{PairReport, VersionReport, protocol::Request};

use crate::state::{Query, use_state};

#[derive(Clone, Copy)]
pub struct Details {
    /// About the version in the right editor.
    pub version: Query<VersionReport>,
    /// About the reader and the writer that the user picked.
    pub picked_pair: Query<PairReport>,
}

pub fn provide_details() {
    let state = use_state();
    provide_context(Details {
        version: state.query(move || Some(Request::Version(state.selected()))),
        picked_pair: state.query(move || state.picked_pair().map(|(reader, writer)| Request::Pair { reader, writer })),
    });
}

pub fn use_details() -> Details {
    expect_context()
}
