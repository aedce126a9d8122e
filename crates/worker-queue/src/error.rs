use std::fmt;

/// Why a request has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkerError {
    /// A newer review is being checked, so the request was never sent.
    Superseded,
    /// The engine could not be downloaded. Asking again tries again.
    Unavailable(String),
    /// The request crashed its worker, and then the replacement.
    Crashed(String),
    /// The request made no sense, for example because the review has no such version.
    Failed(String),
}

impl fmt::Display for WorkerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WorkerError::Superseded => f.write_str("The review changed before Skew could answer."),
            WorkerError::Unavailable(why) | WorkerError::Crashed(why) | WorkerError::Failed(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for WorkerError {}
