//! Spreads jobs that share nothing over a few threads.

use std::{iter, panic, sync::Mutex, thread};

use anyhow::Result;

/// As much as the main thread has, which is what the formats are tested on.
const STACK_BYTES: usize = 8 * 1024 * 1024;

/// The results, in the order of the jobs. No job is started after one has failed.
pub fn try_map<J: Send, R: Send>(jobs: Vec<J>, threads: usize, work: impl Fn(J) -> Result<R> + Sync) -> Result<Vec<R>> {
    let threads = threads.min(jobs.len());
    let queue = Mutex::new(Some(jobs.into_iter().enumerate()));
    let worker = || -> Result<Vec<(usize, R)>> {
        let jobs = iter::from_fn(|| queue.lock().ok()?.as_mut()?.next());
        let results: Result<_> = jobs.map(|(index, job)| Ok((index, work(job)?))).collect();
        results.inspect_err(|_| _ = queue.lock().map(|mut queue| queue.take()))
    };
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
        let mut results = Vec::new();
        for worker in (0..threads).map(spawn).collect::<Result<Vec<_>, _>>()? {
            results.extend(worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        anyhow::Ok(results)
    })?;
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
