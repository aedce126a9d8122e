//! Tells `ts/page/saving/` about every change to the open review, and shows what it finds in storage.

use std::{collections::HashMap, sync::Arc};

use js_sys::Promise;
use leptos::{prelude::*, reactive::effect::ImmediateEffect};
use skew_model::{Review, Tone};
use wasm_bindgen::prelude::*;

use super::{arrival, pasted};
use crate::{
    example,
    host::Browser,
    state::{Origin, ReviewKey, State},
};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method, js_name = savedReviews)]
    fn saved_reviews(this: &Browser, screen: Screen) -> SavedReviews;

    #[derive(Clone)]
    pub type SavedReviews;
    #[wasm_bindgen(method, getter)]
    fn id(this: &SavedReviews) -> Option<String>;
    #[wasm_bindgen(method)]
    fn arrive(this: &SavedReviews);
    #[wasm_bindgen(method)]
    fn flush(this: &SavedReviews);
    #[wasm_bindgen(method)]
    fn begin(this: &SavedReviews, id: Option<String>, is_example: bool) -> String;
    #[wasm_bindgen(method)]
    fn changed(this: &SavedReviews, title: &str, versions: usize, has_work: bool);
    #[wasm_bindgen(method)]
    fn detach(this: &SavedReviews);
    #[wasm_bindgen(method)]
    pub fn visit(this: &SavedReviews, hash: &str);
    #[wasm_bindgen(method)]
    pub fn open(this: &SavedReviews, id: &str, fallback: Option<String>) -> Promise;
    #[wasm_bindgen(method)]
    pub fn retry(this: &SavedReviews);
    /// Resolves to an array of [`Listed`].
    #[wasm_bindgen(method)]
    pub fn list(this: &SavedReviews) -> Promise;
    #[wasm_bindgen(method)]
    pub fn remove(this: &SavedReviews, id: &str) -> Promise;
    #[wasm_bindgen(method, js_name = undoRemove)]
    pub fn undo_remove(this: &SavedReviews, id: &str);
    #[wasm_bindgen(method, getter, js_name = subjectCount)]
    pub fn subject_count(this: &SavedReviews) -> usize;
    #[wasm_bindgen(method, js_name = subjectId)]
    pub fn subject_id(this: &SavedReviews, index: usize) -> String;
    #[wasm_bindgen(method, js_name = keepSubjects)]
    pub fn keep_subjects(this: &SavedReviews, json: &str, count: usize);
    /// Resolves to what `keep_subjects` was given, if it is still stored.
    #[wasm_bindgen(method)]
    pub fn subjects(this: &SavedReviews) -> Promise;

    pub type Listed;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Listed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &Listed) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn detail(this: &Listed) -> String;
}

#[derive(Clone, Copy)]
pub struct Saving {
    /// Why some work is not saved. Empty while all of it is.
    pub warning: RwSignal<String>,
    state: State,
    reviews: StoredValue<Option<SavedReviews>, LocalStorage>,
    /// The review that storage was last told about. The state's may already be the next one.
    known: StoredValue<(ReviewKey, Arc<Review>)>,
    /// Undo can bring back a review that was replaced, and it is then saved where it was before.
    ids: StoredValue<HashMap<ReviewKey, String>>,
    /// Whether the review that is being put on screen comes from storage or the address.
    is_arriving: StoredValue<bool>,
}

impl Saving {
    pub fn start(state: State) -> Saving {
        let saving = Saving {
            warning: RwSignal::default(),
            state,
            reviews: StoredValue::new_local(None),
            known: StoredValue::new(untrack(|| (state.key(), state.review()))),
            ids: StoredValue::default(),
            is_arriving: StoredValue::new(false),
        };
        saving.reviews.set_value(Some(state.browser().saved_reviews(Screen(saving))));
        // An ordinary effect would miss a review's last edit when another review is opened in the same moment.
        ImmediateEffect::new_scoped(move || {
            state.revision();
            untrack(|| saving.follow());
        });
        saving
    }

    pub fn reviews(self) -> SavedReviews {
        self.reviews.get_value().expect("set when saving starts")
    }

    pub fn arrive(self) {
        self.reviews().arrive();
    }

    fn follow(self) {
        let (state, reviews) = (self.state, self.reviews());
        let (key, review) = (state.key(), state.review());
        if self.is_arriving.get_value() || state.is_arriving() {
            self.ids.set_value(reviews.id().map(|id| (key, id)).into_iter().collect());
            return self.known.set_value((key, review));
        }
        let is_another = key != self.known.read_value().0;
        if is_another {
            reviews.flush();
        }
        self.known.set_value((key, review.clone()));
        let earlier = self.ids.read_value().get(&key).cloned();
        if is_another {
            let id = reviews.begin(earlier.clone(), state.is_example());
            self.ids.write_value().insert(key, id);
        }
        if !is_another || earlier.is_none() {
            let is_empty = state.is_blank() && review.services.is_empty() && review.subject.is_none();
            let has_notes = review.decision.is_some() || review.reason.is_some();
            let has_work = has_notes || !is_empty && !state.is_untouched_example();
            reviews.changed(review.subject.as_deref().unwrap_or_default(), review.versions.len(), has_work);
        }
    }

    /// Puts a review on screen in the history entry that is already there.
    fn arriving(self, show: impl FnOnce()) {
        self.is_arriving.set_value(true);
        untrack(show);
        self.is_arriving.set_value(false);
    }
}

/// The `Screen` of `ts/page/saving/index.ts`.
#[wasm_bindgen]
struct Screen(Saving);

#[wasm_bindgen]
impl Screen {
    pub fn clear(&self) {
        self.0.arriving(|| _ = self.0.state.clear());
    }

    pub fn show(&self, link: Option<String>, review: Option<String>, is_example: bool) {
        let (saving, state) = (self.0, self.0.state);
        if let Some(link) = link {
            return state.spawn(async move {
                if let Some(opened) = arrival::read(state, pasted(link)).await {
                    saving.arriving(|| arrival::show(state, opened, arrival::BAD_LINK));
                }
            });
        }
        let origin = if is_example { Origin::Example } else { Origin::Own };
        match review.map_or_else(|| Ok(example::picked_orders()), |json| serde_json::from_str(&json)) {
            Ok(review) if review.skew <= Review::FILE_FORMAT => saving.arriving(|| state.load(review, origin)),
            _ => {
                saving.reviews().detach();
                saving.arriving(|| state.load(example::picked_orders(), Origin::Example));
                state.tell(Tone::Warning, "This version of Skew can't read your saved review, so it is left as it is.");
            }
        }
    }

    pub fn snapshot(&self) -> String {
        serde_json::to_string(&*self.0.known.read_value().1).expect("a review is plain data")
    }

    pub fn warn(&self, warning: String) {
        if self.0.warning.try_get_untracked().is_some_and(|shown| shown != warning) {
            self.0.warning.set(warning);
        }
    }

    pub fn tell(&self, notice: String) {
        self.0.state.tell(Tone::Warning, notice);
    }
}
