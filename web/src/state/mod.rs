//! One playground's state: the review, the report on it, and what the user is looking at.

mod analysis;
mod document;
mod editing;
mod notice;
mod query;
mod selection;

use std::sync::Arc;

pub use document::{Origin, ReviewKey};
pub use editing::TextEdit;
use leptos::{html, prelude::*, reactive::owner::WeakOwner, task::spawn_local_scoped_with_cancellation};
pub use notice::Notice;
pub use query::Query;
pub use selection::Tab;
use skew_model::{FormatId, Location, Report, Review, Tone};
pub use skew_page_logic::selection::{Selection, Side};
use skew_page_logic::{names::short_names, undo::History};

use crate::{
    host::{Browser, Host},
    options::{Options, Panel},
    worker::Worker,
};

const LABEL_CHARACTERS: usize = 12;

/// A handle on signals that live as long as the playground does. Components get it from [`use_state`].
#[derive(Clone, Copy)]
pub struct State {
    pub root: NodeRef<html::Div>,
    /// `light`, `dark`, or empty to follow the system.
    pub theme: RwSignal<String>,
    pub notice: RwSignal<Option<Notice>>,
    pub tab: RwSignal<Tab>,
    /// Where the active editor has yet to put the focus.
    pub focus_request: RwSignal<Option<FocusRequest>>,
    options: StoredValue<Arc<Options>>,
    panels: RwSignal<Vec<Panel>>,
    host: StoredValue<Host, LocalStorage>,
    owner: StoredValue<WeakOwner>,
    worker: Worker,
    /// How long the last fixes took to check.
    fixing_ms: StoredValue<u32>,
    document: RwSignal<document::Document>,
    labels: Memo<Vec<String>>,
    revision: RwSignal<usize>,
    history: RwSignal<History<editing::Snapshot>>,
    analysis: RwSignal<Option<analysis::Analysis>>,
    /// The analysis's report, which notifies only when it differs.
    report: Memo<Option<Arc<Report>>>,
    selection: RwSignal<Selection>,
    /// The reader and the writer that the user picked, until the next edit.
    picked_pair: RwSignal<Option<(usize, usize)>>,
}

#[derive(Clone)]
pub enum FocusRequest {
    /// Wherever its cursor is.
    Editor,
    At(Location),
}

/// The state of the nearest playground.
pub fn use_state() -> State {
    expect_context()
}

impl State {
    /// A state that waits for its first review.
    pub fn new(host: Host, options: Options) -> State {
        let saved_theme = || if options.embed { String::new() } else { host.browser().saved_theme() };
        let (notice, analysis) = (RwSignal::new(None), RwSignal::new(None::<analysis::Analysis>));
        let on_restart = move |why: String| _ = notice.try_set(Some(Notice::new(Tone::Warning, why)));
        let document = RwSignal::new(document::Document::awaited(options.format_hint()));
        let names = Memo::new(move |_| names(&document.read().review));
        let state = State {
            root: NodeRef::new(),
            theme: RwSignal::new(options.theme.clone().unwrap_or_else(saved_theme)),
            notice,
            tab: RwSignal::default(),
            focus_request: RwSignal::new(None),
            panels: RwSignal::new(options.panels()),
            options: StoredValue::new(Arc::new(options)),
            worker: Worker::new(host.clone(), on_restart),
            fixing_ms: StoredValue::new(0),
            host: StoredValue::new_local(host),
            owner: StoredValue::new(Owner::current().expect("a playground is made inside an owner").downgrade()),
            selection: RwSignal::new(Selection::newest(&document.read_untracked().review)),
            document,
            labels: Memo::new(move |_| short_names(&names.read(), LABEL_CHARACTERS)),
            revision: RwSignal::new(0),
            history: RwSignal::default(),
            analysis,
            report: Memo::new(move |_| analysis.read().as_ref().map(|it| it.report.clone())),
            picked_pair: RwSignal::new(None),
        };
        state.keep_analysed();
        state
    }

    pub fn options(self) -> Arc<Options> {
        self.options.get_value()
    }

    pub fn is_embed(self) -> bool {
        self.options().embed
    }

    pub fn is_readonly(self) -> bool {
        self.options().readonly
    }

    pub fn shows(self, panel: Panel) -> bool {
        self.panels.read().contains(&panel)
    }

    pub fn set_panels(self, names: &[String]) {
        self.panels.set(Panel::named(names));
    }

    pub fn host(self) -> Host {
        self.host.get_value()
    }

    pub fn browser(self) -> Browser {
        self.host().browser()
    }

    /// Runs `task` until it ends or the playground is taken down. It outlives the component that starts it.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        if let Some(owner) = self.owner.try_get_value().and_then(|it| it.upgrade()) {
            owner.with(|| untrack(|| spawn_local_scoped_with_cancellation(task)));
        }
    }

    /// Reads the review, and tracks every edit. In a view, prefer [`State::memo`].
    pub fn with<T>(self, read: impl FnOnce(&Review) -> T) -> T {
        read(&self.review())
    }

    /// Reads the review, and tracks nothing.
    pub fn peek<T>(self, read: impl FnOnce(&Review) -> T) -> T {
        read(&untrack(|| self.review()))
    }

    pub fn review(self) -> Arc<Review> {
        self.document.read().review.clone()
    }

    /// A part of the review, which notifies only when it changes and not at each keystroke.
    pub fn memo<T>(self, read: impl Fn(&Review) -> T + Send + Sync + 'static) -> Memo<T>
    where
        T: PartialEq + Send + Sync + 'static,
    {
        Memo::new(move |_| self.with(&read))
    }

    /// Counts every change to the review, keystrokes and undos included.
    pub fn revision(self) -> usize {
        self.revision.get()
    }

    /// Whether nothing has been put in the review yet.
    pub fn is_blank(self) -> bool {
        self.with(|review| review.versions.iter().all(|it| it.text.trim().is_empty()))
    }

    /// Whether a version is still waiting for its text.
    pub fn is_empty(self, version: usize) -> bool {
        self.with(|review| review.versions.get(version).is_some_and(|it| it.text.trim().is_empty()))
    }

    /// The chosen format, or else the detected one.
    pub fn format(self) -> FormatId {
        self.with(|review| review.format).or_else(|| Some(self.report()?.format)).unwrap_or_default()
    }

    /// A version's name. Empty for an index that an older answer holds and the review no longer has.
    pub fn name(self, index: usize) -> String {
        self.with(|review| if index < review.versions.len() { review.name_of(index) } else { String::new() })
    }

    pub fn names(self) -> Vec<String> {
        self.with(names)
    }

    /// A version's name, shortened for a tight place.
    pub fn label(self, index: usize) -> String {
        self.labels.read().get(index).cloned().unwrap_or_default()
    }

    pub fn labels(self) -> Vec<String> {
        self.labels.get()
    }

    pub fn review_json(self) -> String {
        self.peek(|review| serde_json::to_string(review).expect("a review is plain data"))
    }

    /// Once the view has settled, scrolls to this playground's first element that matches.
    pub fn reveal(self, selector: &str, focus: bool) {
        if let Some(root) = self.root.get_untracked() {
            self.browser().reveal(&root, selector, focus);
        }
    }
}

fn names(review: &Review) -> Vec<String> {
    (0..review.versions.len()).map(|index| review.name_of(index)).collect()
}
