use leptos::prelude::*;

use super::{Part, button, effect};

/// How many more rows a click shows.
const PAGE: usize = 50;

/// Keeps a long list short until the user asks for more.
#[derive(Clone, Copy)]
pub struct Pager(RwSignal<usize>);

impl Pager {
    /// Goes back to the `first` rows whenever `reset` changes.
    pub fn new(first: usize, reset: RwSignal<usize>) -> Self {
        let shown = RwSignal::new(first);
        effect(move || {
            reset.track();
            if shown.get_untracked() != first {
                shown.set(first);
            }
        });
        Pager(shown)
    }

    pub fn shown(self) -> usize {
        self.0.get()
    }

    /// The button for the rest, if there is any.
    pub fn more(self, total: usize) -> AnyView {
        let left = total.saturating_sub(self.shown());
        let label = if left > PAGE { format!("Show {PAGE} more of {left}") } else { format!("Show {left} more") };
        (left > 0).then(|| button(label, move || *self.0.write() += PAGE).class("link")).into_part()
    }
}
