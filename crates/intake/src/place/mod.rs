//! Where an input lands in the open review. It goes where its own subject, number, format and name say. Where they
//! don't say, or where it would overwrite something, the answer is a question.

mod cursor;
mod history;
mod imports;
mod numbered;
mod plain;

use skew_model::{
    Arrival, Choice, FormatId, Landing, Opened, Placement, Problem, Review, Version, limits,
    text::{code, count, list},
};

use self::history::{History, is_empty};
use crate::{
    config::{self, Config},
    detect, lookalikes,
    open::{self, Contents, Options},
    order::sort_files,
    sniff::sniff,
    tidy,
};

const NEW_REVIEW: &str = "Start a new review with it";

/// Decides what an input does to the open review. It changes nothing itself.
pub fn place(mut arrival: Arrival) -> Placement {
    // A browser hands over files in no useful order, and a drop of many files is often a whole folder's.
    sort_files(&mut arrival.files);
    arrival.over = arrival.over.filter(|&index| index < arrival.review.versions.len());
    let options = Options::default().listed(arrival.files.iter().map(|file| file.path.clone()));
    let Contents { opened, config, is_config } = open::read(&arrival.files, &options);
    if is_config {
        return configure(arrival, &config);
    }
    if let Some(index) = arrival.over.filter(|_| arrival.at_cursor) {
        match cursor::meaning(&arrival, index, &opened) {
            cursor::Paste::Part => return Placement::new(Landing::AsPasted, ""),
            cursor::Paste::NewText => {}
            cursor::Paste::OtherInput => arrival.over = None,
        }
    }
    if let Some(problem) = objection(&arrival, &opened) {
        return rejected(problem);
    }
    let mut placement = Input { arrival: &arrival, opened: &opened, config: &config }.place();
    if let Landing::Edit { review, .. } | Landing::Open { review, .. } = &placement.landing {
        if let Some(problem) = limits::exceeded_by(review) {
            return rejected(problem);
        }
        placement.problems.extend(opened.problems);
    }
    placement
}

fn rejected(problem: Problem) -> Placement {
    let mut placement = Placement::new(Landing::Rejected, "Nothing was changed.");
    placement.problems.push(problem);
    placement
}

/// Why the input can't be a version of any review.
fn objection(arrival: &Arrival, opened: &Opened) -> Option<Problem> {
    let review = match &opened.reviews[..] {
        [] => return opened.problems.first().cloned(),
        [review] if !opened.is_review && arrival.review.format != Some(FormatId::JsonSample) => review,
        _ => return None,
    };
    let unsupported = review.versions.iter().find_map(|it| lookalikes::unsupported_schema(&it.text, sniff(&it.text)));
    // An editor may hold any text, and its parser has the better message.
    let is_prose = arrival.over.is_none()
        && review.format.is_none()
        && review.versions.iter().all(|it| sniff(&it.text).formats.is_empty());
    let prose = "This doesn't look like a schema, a sample event, a registry's answer or a review.";
    unsupported.or_else(|| is_prose.then(|| Problem::error(prose)))
}

/// A `/config` answer changes the open review's settings. They are the user's own, so an example is left behind.
fn configure(Arrival { review, is_example, .. }: Arrival, config: &Config) -> Placement {
    let mut review = if is_example { Review::new(vec![Version::default(); 2]) } else { review };
    let problems = config.apply(&mut review);
    let message = match config.mode.as_deref().filter(|mode| config::is_mode(mode)) {
        Some(_) => format!("Read a registry's settings, and set the mode to {}.", review.mode),
        None => "Read a registry's settings, which have no mode that Skew knows.".into(),
    };
    let (version, review) = (review.versions.len().saturating_sub(1), Box::new(review));
    let landing = if is_example { Landing::Open { review, block: None } } else { Landing::Edit { review, version } };
    let mut placement = Placement::new(landing, message);
    placement.problems = problems;
    placement
}

#[derive(Clone, Copy)]
struct Input<'a> {
    arrival: &'a Arrival,
    opened: &'a Opened,
    config: &'a Config,
}

impl<'a> Input<'a> {
    fn ours(self) -> &'a Review {
        &self.arrival.review
    }

    fn theirs(self) -> &'a Review {
        &self.opened.reviews[0]
    }

    fn place(self) -> Placement {
        if self.opened.is_review {
            let review = Box::new(self.theirs().clone());
            return Placement::new(Landing::Open { review, block: None }, &self.opened.understood);
        }
        match self.arrival.choice {
            Some(Choice::NewReview) => self.open(),
            Some(Choice::Append) => self.insert_at(self.history().end()),
            Some(Choice::Prepend) => self.insert_at(0),
            Some(Choice::Replace) => self.replace(),
            Some(Choice::ReplaceNewest) => self.fill(self.history().end().saturating_sub(1)),
            Some(Choice::KeepHere) => self.fill_target(),
            Some(Choice::Import) => imports::as_only_import(self).unwrap_or_else(|| self.decide()),
            Some(Choice::Split) => self.split().unwrap_or_else(|| self.decide()),
            _ => self.offer_to_split(self.decide()),
        }
    }

    fn decide(self) -> Placement {
        if let Some(placement) = imports::supply(self) {
            placement
        } else if self.opened.reviews.len() > 1 {
            Placement::new(Landing::Subjects(Box::new(self.opened.clone())), &self.opened.understood)
        } else if self.opened.block.is_some() {
            self.open()
        } else if self.theirs().versions.iter().any(|version| history::number(version).is_some() && version.registered)
        {
            numbered::place(self)
        } else {
            plain::place(self)
        }
    }

    fn history(self) -> History {
        History::of(self.ours(), self.arrival.over)
    }

    /// The versions that stay whatever happens to the one that the input was pasted over.
    fn others(self) -> impl DoubleEndedIterator<Item = &'a Version> {
        let versions = self.ours().versions.iter().enumerate();
        versions.filter(move |&(index, it)| Some(index) != self.arrival.over && !is_empty(it)).map(|(_, it)| it)
    }

    fn is_blank(self) -> bool {
        self.ours().versions.iter().all(is_empty)
    }

    /// The input's format and the review's, if no one format fits both.
    fn clash(self) -> Option<(FormatId, FormatId)> {
        let formats_of = |version: &Version| sniff(&version.text).formats;
        let theirs = self.theirs().format.or_else(|| formats_of(self.theirs().versions.last()?).first().copied())?;
        let together = Review::new(self.others().chain(&self.theirs().versions).cloned().collect());
        let sniffed: Vec<_> = together.versions.iter().map(|version| sniff(&version.text)).collect();
        let ours = match self.ours().format {
            // Any JSON can be an event.
            Some(FormatId::JsonSample) if theirs != FormatId::Protobuf => return None,
            Some(stated) => stated,
            None => self.others().find_map(|version| formats_of(version).first().copied())?,
        };
        let is_stated_otherwise = self.ours().format.is_some() && self.theirs().format.is_some() && ours != theirs;
        let clashes = is_stated_otherwise || detect::detect(&together, &sniffed).is_err();
        (clashes && ours != theirs && self.others().next().is_some()).then_some((theirs, ours))
    }

    fn ask_about_format(self) -> Option<Placement> {
        let (theirs, ours) = self.clash()?;
        let ours = if ours == FormatId::JsonSample { "sample events" } else { ours.label() };
        let message = format!("This is {}, but the open review holds {ours}.", detect::noun(theirs));
        let question = Placement::new(Landing::Question, message).offering(Choice::NewReview, NEW_REVIEW);
        Some(if self.arrival.over.is_some() { question.offering(Choice::KeepHere, "Keep it here") } else { question })
    }

    /// As a review of its own. A lone version gets an empty one beside it, to compare with.
    fn open(self) -> Placement {
        let mut history = History::of(self.theirs(), None);
        if self.opened.block.is_none() {
            history.pad(self.is_proposal());
        }
        let landing = Landing::Open { review: Box::new(history.finish()), block: self.opened.block.clone() };
        Placement::new(landing, format!("{} Opened as a new review.", self.opened.understood))
    }

    /// Whether a lone version was pasted where the proposed one stands.
    fn is_proposal(self) -> bool {
        !self.theirs().versions[0].registered
            && self.arrival.over.is_some_and(|it| it > 0 && it + 1 == self.ours().versions.len())
    }

    fn insert_at(self, index: usize) -> Placement {
        let mut history = self.history();
        for (offset, version) in self.theirs().versions.iter().enumerate() {
            history.insert(index + offset, version.clone());
        }
        self.edit(history)
    }

    fn replace(self) -> Placement {
        let mut history = self.history();
        for version in &self.theirs().versions {
            let namesake = version.name.as_ref().and_then(|name| history.position(name));
            match namesake {
                Some(index) => history.replace(index, version.clone()),
                None => history.insert(history.place_by_number(version), version.clone()),
            }
        }
        self.edit(history)
    }

    fn fill_target(self) -> Placement {
        self.arrival.over.map_or_else(|| self.insert_at(self.history().end()), |target| self.fill(target))
    }

    /// The first version replaces the one at `target`, and any others follow it.
    fn fill(self, target: usize) -> Placement {
        let mut history = self.history();
        for (offset, version) in self.theirs().versions.iter().cloned().enumerate() {
            if offset == 0 { history.replace(target, version) } else { history.insert(target + offset, version) }
        }
        self.edit(history)
    }

    /// The sample events in the input's only version, if there are several.
    fn events(self) -> Option<Vec<&'a str>> {
        let [version] = &self.theirs().versions[..] else { return None };
        tidy::several_objects(&version.text).filter(|_| self.opened.reviews.len() == 1)
    }

    fn offer_to_split(self, mut placement: Placement) -> Placement {
        let has_landed = matches!(placement.landing, Landing::AsPasted | Landing::Edit { .. } | Landing::Open { .. });
        let Some(events) = self.events().filter(|_| has_landed) else { return placement };
        let said = format!("These {} describe one version together.", count(events.len(), "event"));
        placement.message = format!("{} {said}", placement.message).trim_start().into();
        if events.len() > limits::VERSIONS {
            placement
        } else {
            placement.offering(Choice::Split, "Make each a version")
        }
    }

    fn split(self) -> Option<Placement> {
        let versions: Vec<_> = self.events()?.into_iter().map(Version::new).collect();
        let understood = format!("Read {}.", count(versions.len(), "sample event"));
        let opened = Opened { reviews: vec![Review::new(versions)], understood, ..Opened::default() };
        let input = Input { opened: &opened, ..self };
        Some(if self.arrival.is_example || input.clash().is_some() { input.open() } else { input.fill_target() })
    }

    /// The open review with the input's versions in it, and a sentence on where they went.
    fn edit(self, mut history: History) -> Placement {
        history.use_up_empty_versions();
        history.pad(self.is_proposal());
        let (added, replaced) = (history.added(), history.replaced());
        let mut review = history.finish();
        for &index in added.iter().chain(&replaced) {
            let inherited = imports::inherited(&review, index, &review.versions[index]);
            review.versions[index].files.extend(inherited);
        }
        review.subject = review.subject.take().or_else(|| self.theirs().subject.clone());
        if self.others().next().is_none()
            && (review.format != Some(FormatId::JsonSample) || self.theirs().format.is_some())
        {
            review.format = self.theirs().format;
        }
        self.config.apply(&mut review);
        let names = |indexes: &[usize]| list(indexes.iter().map(|&index| code(review.name_of(index))));
        let mut sentences = vec![self.opened.understood.clone()];
        sentences.extend((!replaced.is_empty()).then(|| format!("Put it in {}.", names(&replaced))));
        if let Some(&last) = added.last() {
            let next = review.versions.get(last + 1).filter(|it| !is_empty(it)).map(|_| names(&[last + 1]));
            sentences.push(format!(
                "Added {}{}.",
                names(&added),
                next.map(|it| format!(" before {it}")).unwrap_or_default()
            ));
        }
        if added.is_empty() && replaced.is_empty() {
            sentences.push("The review already has it, so no version was added.".into());
        }
        sentences.extend((review.mode != self.ours().mode).then(|| format!("Set the mode to {}.", review.mode)));
        let version = review.versions.len() - 1;
        Placement::new(Landing::Edit { review: Box::new(review), version }, sentences.join(" "))
    }
}
