use leptos::prelude::*;
use skew_model::{ByteRange, Witness};
use skew_page_logic::lines::is_within;

const BYTES_SHOWN: usize = 48;

/// An example message's bytes.
#[component]
pub fn Bytes(
    witness: StoredValue<Witness>,
    /// The JSON pointer of the value whose bytes are lit.
    pointed: RwSignal<Option<String>>,
    /// Whether a long message is unfolded.
    whole: RwSignal<bool>,
) -> impl IntoView {
    move || {
        let witness = witness.read_value();
        let hex = witness.hex.as_ref()?;
        let total = hex.len() / 2;
        let (start, end) = pointed.read().as_ref().and_then(|it| range(&witness.bytes, it)).unwrap_or_default();
        let shown = if whole.get() { total } else { BYTES_SHOWN };
        let first = if end <= shown { 0 } else { start.saturating_sub(8) };
        let last = total.min(first + shown);
        let spell = |from: usize, to: usize| {
            let pairs = (from.max(first)..to.min(last)).filter_map(|at| hex.get(at * 2..at * 2 + 2));
            pairs.collect::<Vec<_>>().join(" ")
        };
        let before = format!("{}{} ", if first > 0 { "… " } else { "" }, spell(0, start));
        let after = match total {
            0 => "no bytes".into(),
            _ if last < total => format!(" {} … ({total} bytes)", spell(end, total)),
            _ => format!(" {}", spell(end, total)),
        };
        let lit = (start < end).then(|| view! { <span class="lit">{spell(start, end)}</span> });
        Some(view! { <p class="bytes">{before}{lit}{after}</p> })
    }
}

/// A value's own bytes, or those of all that it holds, or else those of the nearest value that holds it.
fn range(ranges: &[ByteRange], pointer: &str) -> Option<(usize, usize)> {
    let inner = ranges.iter().filter(|it| is_within(&it.pointer, pointer)).map(|it| (it.start, it.end));
    let outer = || ranges.iter().filter(|it| is_within(pointer, &it.pointer)).max_by_key(|it| it.pointer.len());
    inner.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).or_else(|| outer().map(|it| (it.start, it.end)))
}
