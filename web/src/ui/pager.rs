use leptos::prelude::*;

/// How many more rows a click shows.
const PAGE: usize = 50;

/// Keeps a long list short until the user asks for more.
#[derive(Clone, Copy)]
pub struct Pager(RwSignal<usize>);

impl Pager {
    pub fn new(first: usize) -> Self {
        Pager(RwSignal::new(first))
    }

    pub fn shown(self) -> usize {
        self.0.get()
    }
}

/// The button for the rest of a list, if there is any.
#[component]
pub fn ShowMore(
    pager: Pager,
    /// The length of the whole list.
    #[prop(into)]
    total: Signal<usize>,
) -> impl IntoView {
    let left = move || total.get().saturating_sub(pager.shown());
    let label = move || match left() {
        left if left > PAGE => format!("Show {PAGE} more of {left}"),
        left => format!("Show {left} more"),
    };
    view! {
        <Show when=move || left() != 0>
            <button type="button" class="link" on:click=move |_| *pager.0.write() += PAGE>{label}</button>
        </Show>
    }
}
