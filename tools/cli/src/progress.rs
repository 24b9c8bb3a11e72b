//! Shows on standard error that long work is going on.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Delay before the first line, so that short work prints nothing.
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// The wait between lines doubles up to this, so that hours of work don't flood a log.
const LONGEST_WAIT: Duration = Duration::from_secs(8);

/// Prints from its own thread until dropped, so that it also reports during one long blocking call.
#[derive(Debug)]
pub struct Progress {
    /// Zero until [`set`](Self::set) is called.
    percent: Arc<AtomicU32>,
    _stops_on_drop: Sender<()>,
}

impl Progress {
    pub fn start(task: impl Into<String>) -> Self {
        let (task, percent, (sender, stopped)) = (task.into(), Arc::new(AtomicU32::new(0)), mpsc::channel());
        let (shared, start, mut wait) = (Arc::clone(&percent), Instant::now(), FIRST_WAIT);
        std::thread::spawn(move || {
            while stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let seconds = start.elapsed().as_secs();
                // A closed standard error is no reason to stop the work.
                let _ = match shared.load(Ordering::Relaxed) {
                    0 => writeln!(std::io::stderr(), "{task}: {seconds} s so far"),
                    percent => writeln!(std::io::stderr(), "{task}: {percent}% after {seconds} s"),
                };
                wait = LONGEST_WAIT.min(2 * wait);
            }
        });
        Self { percent, _stops_on_drop: sender }
    }

    /// From 0 to 1.
    pub fn set(&self, fraction: f64) {
        self.percent.store((100.0 * fraction) as u32, Ordering::Relaxed);
    }
}
