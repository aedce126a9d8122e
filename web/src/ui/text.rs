//! The engine's sentences on screen.

use leptos::{either::EitherOf3, prelude::*};
use skew_page_logic::terms::{Piece, pieces};

use super::Term;

/// A sentence, with what stands between backticks as code.
#[component]
pub fn Sentence(
    #[prop(into)] text: Signal<String>,
    /// Explains terms such as "reader" and the modes' names. Never use it inside a button.
    #[prop(optional)]
    explain: bool,
) -> impl IntoView {
    let text = Memo::new(move |_| text.get());
    let show = |piece| match piece {
        Piece::Plain(text) => EitherOf3::A(text),
        Piece::Code(text) => EitherOf3::B(view! { <code>{text}</code> }),
        Piece::Term(word, explanation) => EitherOf3::C(view! { <Term word explanation /> }),
    };
    move || pieces(&text.read(), explain).into_iter().map(show).collect_view()
}

/// A sentence as a paragraph, or nothing for an empty one.
#[component]
pub fn Prose(
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] class: &'static str,
    /// As for [`Sentence`].
    #[prop(optional)]
    explain: bool,
) -> impl IntoView {
    view! { <Show when=move || !text.read().is_empty()><p class=class><Sentence text explain /></p></Show> }
}
