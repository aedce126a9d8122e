//! A progress bar on the terminal, for runs that are long enough to need one.

use std::{
    io::{self, IsTerminal, Write},
    sync::Mutex,
    time::{Duration, Instant},
};

const FIRST_DRAW: Duration = Duration::from_millis(500);
const BETWEEN_DRAWS: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 24;

/// Its line is wiped when it is dropped.
pub struct Progress {
    what: &'static str,
    /// 0 if it is not known.
    total: usize,
    /// How many steps make one of `what`.
    scale: usize,
    /// Absent unless standard error is a terminal.
    state: Option<Mutex<State>>,
}

struct State {
    done: usize,
    next_draw: Instant,
    drawn: usize,
}

impl Progress {
    pub fn new(what: &'static str, total: usize) -> Self {
        let state = State { done: 0, next_draw: Instant::now() + FIRST_DRAW, drawn: 0 };
        Progress { what, total, scale: 1, state: io::stderr().is_terminal().then(|| Mutex::new(state)) }
    }

    pub fn of_bytes(total: usize) -> Self {
        let mut progress = Progress::new("KB", total);
        progress.scale = 1024;
        progress
    }

    pub fn advance(&self, steps: usize) {
        let Some(Ok(mut state)) = self.state.as_ref().map(Mutex::lock) else { return };
        state.done += steps;
        if Instant::now() >= state.next_draw {
            let line = self.line(state.done);
            let _ = write!(io::stderr(), "{line}\r");
            state.next_draw = Instant::now() + BETWEEN_DRAWS;
            state.drawn = line.len();
        }
    }

    fn line(&self, done: usize) -> String {
        let Some(filled) = (done.min(self.total) * BAR_WIDTH).checked_div(self.total) else {
            return format!("{} {}", done / self.scale, self.what);
        };
        format!(
            "[{:BAR_WIDTH$}] {} of {} {}",
            "#".repeat(filled),
            done / self.scale,
            self.total / self.scale,
            self.what
        )
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ok(State { drawn: drawn @ 1.., .. })) = self.state.take().map(Mutex::into_inner) {
            let _ = write!(io::stderr(), "{}\r", " ".repeat(drawn));
        }
    }
}
