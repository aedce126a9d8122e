//! A gRPC service of the main file.

use skew_model::Span;

use super::Options;

#[derive(Debug)]
pub(crate) struct Service {
    pub name: String,
    pub methods: Vec<Method>,
    pub span: Span,
    pub doc: Option<String>,
    pub options: Options,
}

#[derive(Debug)]
pub(crate) struct Method {
    /// With its service: `Orders.Get`.
    pub name: String,
    pub request: Body,
    pub response: Body,
    pub span: Span,
    pub doc: Option<String>,
    pub options: Options,
}

/// What one side of a call sends.
#[derive(Debug)]
pub(crate) struct Body {
    /// Without the package, unless the type was not found.
    pub type_name: String,
    /// `None` if the type was not found.
    pub message: Option<usize>,
    pub streams: bool,
    pub span: Span,
}

impl Body {
    /// Such as `stream Order`.
    pub fn declared_as(&self) -> String {
        format!("{}{}", if self.streams { "stream " } else { "" }, self.type_name)
    }
}
