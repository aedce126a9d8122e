//! One file, parsed by protox.

use std::borrow::Cow;

use prost_types::FileDescriptorProto;
use rustc_hash::FxHashSet;
use skew_model::Span;

use super::{
    ParseError,
    features::{Features, Target},
    lexical,
    places::{Places, tag},
    rewrite::{self, Rewritten},
};
use crate::schema::Syntax;

#[derive(Default)]
pub(super) struct Unit<'a> {
    pub proto: FileDescriptorProto,
    pub places: Places<'a>,
    pub syntax: Syntax,
    pub features: Features,
    pub built_in: bool,
    /// The units that it imports.
    pub imports: FxHashSet<usize>,
    /// Whether some file passes it on with `import public`.
    pub public: bool,
    /// Whether a missing file could declare types that it uses.
    pub incomplete: bool,
}

impl<'a> Unit<'a> {
    pub fn built_in(proto: FileDescriptorProto) -> Self {
        let syntax = syntax_of(&proto);
        Unit {
            proto: FileDescriptorProto { source_code_info: None, ..proto },
            syntax,
            features: Features::of(syntax),
            built_in: true,
            ..Unit::default()
        }
    }

    /// An owned text was printed from a descriptor in `file`, so it has no places there.
    pub fn parse(file: u32, name: &str, text: Cow<'a, str>) -> Result<Self, ParseError> {
        let error = |range, message: String| match text {
            Cow::Borrowed(_) => ParseError(Span::new(file, range), message),
            Cow::Owned(_) => ParseError(Span::new(file, 0..0), format!("This descriptor is not valid. {message}")),
        };
        if let Some(range) = lexical::too_deep(&text) {
            let limit = lexical::MAX_BRACKETS;
            return Err(error(range, format!("Brackets are nested too deeply here. The limit is {limit} levels.")));
        }
        let Rewritten { text: rewritten, offsets, edition } =
            rewrite::rewrite(&text).map_err(|(range, message)| error(range, message))?;
        let mut proto = protox_parse::parse(name, &rewritten).map_err(|cause| {
            let range = cause.span().unwrap_or(rewritten.len()..rewritten.len());
            let message = explain(&cause.to_string(), rewritten.get(range.start..).unwrap_or_default());
            error(offsets.original(range.start)..offsets.original(range.end), message)
        })?;
        let locations = proto.source_code_info.take().unwrap_or_default().location;
        let line_starts = [0].into_iter().chain(rewritten.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let places = Places::new(file, text, line_starts, offsets, locations);
        let syntax = edition.map_or(syntax_of(&proto), Syntax::Edition);
        let options = proto.options.as_ref().map_or(&[][..], |it| &it.uninterpreted_option);
        let features = Features::of(syntax).with(options, Target::File, syntax);
        let features = features.map_err(|message| ParseError(places.span(&[tag::FILE_OPTIONS], &[]), message))?;
        Ok(Unit { proto, places, syntax, features, ..Unit::default() })
    }

    /// The positions of its `import option` statements, which [`rewrite`] has made weak.
    pub fn option_imports(&self) -> FxHashSet<i32> {
        let weak = self.proto.weak_dependency.iter().copied();
        weak.filter(|_| matches!(self.syntax, Syntax::Edition(2024..))).collect()
    }
}

fn syntax_of(proto: &FileDescriptorProto) -> Syntax {
    if proto.syntax() == "proto3" { Syntax::Proto3 } else { Syntax::Proto2 }
}

/// protox's message as a sentence, with the likely cause where the message does not name it.
fn explain(error: &str, rest: &str) -> String {
    match rest.chars().next() {
        Some('“' | '”' | '‘' | '’') => "This is a curly quote. Protobuf needs straight quotes.".into(),
        Some('\u{a0}') => "This is a no-break space. Protobuf needs a plain one.".into(),
        _ if error.contains("must have a label with proto2") => {
            "This field needs a label (`optional`, `required` or `repeated`), unless the file starts with \
             `syntax = \"proto3\";`."
                .into()
        }
        _ if error.contains("recursion limit") => "Messages are nested too deeply here. The limit is 31 levels.".into(),
        _ => {
            let mut letters = error.chars().map(|letter| {
                if letter == '\'' {
                    '`'
                } else if letter == '`' {
                    'ˋ'
                } else {
                    letter
                }
            });
            let first = letters.next().unwrap_or_default().to_ascii_uppercase();
            format!("{first}{}.", letters.collect::<String>())
        }
    }
}
