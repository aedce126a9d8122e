//! One playground's state: the review, the report on it, and what the user is looking at.

mod answer;
mod editing;
mod line;
mod notice;
mod overview;

use std::{
    cell::OnceCell,
    ops::Deref,
    rc::Rc,
    sync::{Arc, OnceLock},
};

pub use answer::Answer;
use leptos::prelude::*;
pub use notice::Notice;
pub use overview::Overview;
use skew_model::{FormatId, Location, PairReport, Report, Review, Transition, VersionReport, protocol::Request};

use crate::{
    example,
    host::{Browser, Desk, Host},
    options::Options,
};

/// A handle that is one pointer wide, because nearly every closure of the page holds a copy.
#[derive(Clone, Copy)]
pub struct State(&'static Signals);

pub struct Signals {
    pub options: Options,
    /// Counts every change to the review, keystrokes included.
    pub revision: RwSignal<usize>,
    /// Counts the reviews that have been opened.
    pub opened: RwSignal<usize>,
    /// Whether a review is on its way, and so there is nothing to edit yet.
    pub arriving: RwSignal<bool>,
    /// Changes when a version's index no longer means what it did.
    pub arrangement: RwSignal<usize>,
    /// The version in the editor.
    pub version: RwSignal<usize>,
    /// The reference in the editor, or `None` for the version's main text.
    pub file: RwSignal<Option<String>>,
    /// The reader and the writer that the user picked.
    pub cell: RwSignal<Option<(usize, usize)>>,
    /// A place that the editor has yet to go to.
    pub destination: RwSignal<Option<Location>>,
    pub notice: RwSignal<Option<Notice>>,
    /// Why work is not being saved. Empty while it is.
    pub storage_warning: RwSignal<String>,
    /// `light`, `dark`, or empty to follow the system.
    pub theme: RwSignal<String>,
    pub root: NodeRef<leptos::html::Div>,
    review: RwSignal<Review>,
    history: RwSignal<editing::History>,
    /// The revision that `report` describes.
    checked: RwSignal<usize>,
    report: RwSignal<Option<Arc<Report>>>,
    shown: OnceLock<Answer<VersionReport>>,
    reasons: OnceLock<Answer<PairReport>>,
    session: StoredValue<Rc<Session>, LocalStorage>,
}

/// The part that cannot leave this thread.
struct Session {
    host: Host,
    /// Absent in an embed.
    desk: OnceCell<Desk>,
    line: line::Line,
}

impl Deref for State {
    type Target = Signals;

    fn deref(&self) -> &Signals {
        self.0
    }
}

impl State {
    /// Makes a state with nothing open, and puts it in context.
    pub fn provide(host: Host, options: Options) -> State {
        let saved_theme = || if options.embed { String::new() } else { host.browser().saved_theme() };
        // Only the handles are leaked. The values behind them go when the playground does.
        let state = State(Box::leak(Box::new(Signals {
            revision: RwSignal::new(0),
            opened: RwSignal::new(0),
            arriving: RwSignal::new(false),
            arrangement: RwSignal::new(0),
            version: RwSignal::new(0),
            file: RwSignal::new(None),
            cell: RwSignal::new(None),
            destination: RwSignal::new(None),
            notice: RwSignal::new(None),
            storage_warning: RwSignal::new(String::new()),
            theme: RwSignal::new(options.theme.clone().unwrap_or_else(saved_theme)),
            root: NodeRef::new(),
            review: RwSignal::new(example::blank()),
            history: RwSignal::default(),
            checked: RwSignal::new(0),
            report: RwSignal::new(None),
            shown: OnceLock::new(),
            reasons: OnceLock::new(),
            session: StoredValue::new_local(Rc::new(Session { host, desk: OnceCell::new(), line: Default::default() })),
            options,
        })));
        provide_context(state);
        state.shown.get_or_init(|| Answer::unasked(state));
        state.reasons.get_or_init(|| Answer::unasked(state));
        state
    }

    /// Begins to keep [`State::shown`] and [`State::reasons`] current.
    pub fn follow_selection(self) {
        self.shown().follow(move || Some(Request::Version(self.version.get())));
        self.reasons().follow(move || self.pair().map(|(reader, writer)| Request::Pair { reader, writer }));
    }

    pub fn here() -> State {
        expect_context()
    }

    fn session(self) -> Rc<Session> {
        self.session.get_value()
    }

    /// Whether the playground has been taken down. Check it after each `await`.
    pub fn is_gone(self) -> bool {
        self.revision.is_disposed()
    }

    pub fn host(self) -> Host {
        self.session().host.clone()
    }

    pub fn browser(self) -> Browser {
        self.session().host.browser()
    }

    pub fn desk(self) -> Option<Desk> {
        self.session().desk.get().cloned()
    }

    pub fn keep_work_at(self, desk: Desk) {
        self.session().desk.get_or_init(|| desk);
    }

    /// Reads the review. This tracks every edit but typing in the editor, for which there is `revision`.
    pub fn with<T>(self, read: impl FnOnce(&Review) -> T) -> T {
        read(&self.review.read())
    }

    /// Reads the review, and tracks nothing.
    pub fn peek<T>(self, read: impl FnOnce(&Review) -> T) -> T {
        read(&self.review.read_untracked())
    }

    /// The latest report, which may be for older text: see [`State::is_current`].
    pub fn report(self) -> Option<Arc<Report>> {
        self.report.get()
    }

    pub fn is_current(self) -> bool {
        self.checked.get() == self.revision.get() && self.report.read().is_some()
    }

    /// Whether this is a new review, with nothing in it yet.
    pub fn is_blank(self) -> bool {
        self.revision.track();
        self.peek(|review| matches!(&review.versions[..], [only] if only.text.is_empty()))
    }

    /// What there is to know about the version in the editor.
    pub fn shown(self) -> Answer<VersionReport> {
        *self.shown.get().expect("set when the state is made")
    }

    /// The findings of [`State::pair`].
    pub fn reasons(self) -> Answer<PairReport> {
        *self.reasons.get().expect("set when the state is made")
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
        self.with(|review| (0..review.versions.len()).map(|index| review.name_of(index)).collect())
    }

    /// The transition to the version in the editor.
    pub fn transition(self) -> Option<Transition> {
        let version = self.version.get();
        self.report()?.transitions.iter().find(|it| it.to == version).cloned()
    }

    /// The reader and the writer whose findings are on screen.
    pub fn pair(self) -> Option<(usize, usize)> {
        let report = self.report()?;
        let earlier = self.transition().filter(|it| Some(it) != report.transitions.last());
        self.cell.get().or(earlier.map(|it| it.refused_by.unwrap_or((it.to, it.from)))).or(report.focus)
    }

    pub fn select(self, version: usize) {
        self.version.set(version);
        self.file.set(None);
        self.cell.set(None);
    }

    /// Shows a place in the editor, and leaves the findings as they are.
    pub fn go_to(self, version: usize, at: &Location) {
        if version >= self.peek(|review| review.versions.len()) {
            return;
        }
        if version != self.version.get_untracked() {
            self.cell.set(untrack(|| self.pair()));
            self.version.set(version);
        }
        self.file.set(at.file.clone());
        self.destination.set(Some(at.clone()));
    }

    /// Shows a pair's findings.
    pub fn show_pair(self, reader: usize, writer: usize) {
        self.cell.set(Some((reader, writer)));
        self.reveal(".pair h2", false);
    }

    /// Scrolls to this playground's first element that matches.
    pub fn reveal(self, selector: &str, focus: bool) {
        if let Some(root) = self.root.get_untracked() {
            self.browser().reveal(&root, selector, focus);
        }
    }
}
