//! The colours and signs that stand for answers.

use leptos::prelude::*;
use skew_model::{Tone, Wire};

/// A class that gives a colour, and a sign for those who can't tell colours apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    pub class: &'static str,
    pub glyph: &'static str,
}

impl Look {
    pub const NO_ANSWER: Look = Look { class: "muted", glyph: "–" };

    pub fn of_tone(tone: Tone) -> Look {
        match tone {
            Tone::Good => Look { class: "good", glyph: "✓" },
            Tone::Warning => Look { class: "warning", glyph: "!" },
            Tone::Bad => Look { class: "bad", glyph: "✕" },
        }
    }

    /// For whether a registry accepts something.
    pub fn of_verdict(accepted: Option<bool>) -> Look {
        accepted.map_or(Look::NO_ANSWER, |it| Look::of_tone(if it { Tone::Good } else { Tone::Bad }))
    }

    pub fn of_wire(wire: Wire) -> Look {
        match wire {
            Wire::Safe => Look::of_tone(Tone::Good),
            Wire::Lossy => Look { class: "warning", glyph: "≈" },
            Wire::Unknown => Look { class: "warning", glyph: "?" },
            Wire::Misreads => Look { class: "bad", glyph: "≠" },
            Wire::Fails => Look::of_tone(Tone::Bad),
        }
    }
}

pub fn tone_class(tone: Tone) -> &'static str {
    Look::of_tone(tone).class
}

/// A coloured sign.
#[component]
pub fn Sign(
    #[prop(into)] look: Signal<Look>,
    /// What screen readers say in its place. Leave it out if the text beside it says the same.
    #[prop(optional, into)]
    meaning: Signal<String>,
) -> impl IntoView {
    view! {
        <span class=move || format!("sign {}", look.get().class) aria-hidden="true">{move || look.get().glyph}</span>
        <span class="unseen">{meaning}</span>
    }
}

/// A small rounded label.
#[component]
pub fn Chip(
    /// Grey without one.
    #[prop(optional_no_strip, into)]
    tone: Option<Tone>,
    children: Children,
) -> impl IntoView {
    view! { <span class=format!("chip {}", tone.map_or("muted", tone_class))>{children()}</span> }
}

/// What happens to real messages, as a chip.
#[component]
pub fn WireChip(wire: Wire) -> impl IntoView {
    let Look { class, glyph } = Look::of_wire(wire);
    view! { <span class=format!("chip {class}")>{format!("{glyph} {wire}")}</span> }
}
