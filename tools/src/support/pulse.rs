//! Notices when this process did not run: Ctrl-Z, a frozen container, a paused machine.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const BEAT: Duration = Duration::from_millis(20);
/// A longer gap between beats is more than a busy machine's scheduling explains.
const LONGEST_GAP: Duration = Duration::from_millis(120);

struct Beats {
    last: Instant,
    missed: Duration,
}

impl Beats {
    fn beat(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last;
        self.last = now;
        if gap > LONGEST_GAP {
            self.missed += gap;
        }
        self.missed
    }
}

/// A thread that beats steadily until this is dropped.
pub(crate) struct Pulse(Arc<Mutex<Beats>>);

impl Pulse {
    pub(crate) fn start() -> Self {
        let beats = Arc::new(Mutex::new(Beats {
            last: Instant::now(),
            missed: Duration::ZERO,
        }));
        let watched = Arc::downgrade(&beats);
        thread::spawn(move || {
            while let Some(beats) = watched.upgrade() {
                beats.lock().beat();
                thread::sleep(BEAT);
            }
        });
        Self(beats)
    }

    /// The total time for which the process has been suspended so far.
    pub(crate) fn suspended(&self) -> Duration {
        // The caller may wake before the beating thread does, so it beats too.
        self.0.lock().beat()
    }
}
