//! What every dialect drives: the options, the position and one search at a time.

mod position;
mod worker;

use std::io;
use std::sync::Arc;

use crossbeam::channel::{Receiver, Sender, bounded};
use damka_engine::{Book, Control, Engine, GameState, HashError};
use parking_lot::Mutex;

pub(crate) use self::position::{Notation, Position, PositionError, PositionText};
use self::worker::Job;
pub(crate) use self::worker::{Event, Task};
use crate::options::{OptionError, Options};

/// A request to search.
pub(crate) struct Go {
    pub(crate) task: Task,
    /// Whether the clock waits for a ponder hit.
    pub(crate) ponder: bool,
    pub(crate) answer: Answer,
}

/// When a search that ends by itself gives its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    AtOnce,
    AfterPonderHit,
    AfterStop,
}

struct Running {
    control: Control,
    answer: Answer,
    bounded: bool,
    /// Holds the answer back for as long as it exists.
    hold: Option<Sender<()>>,
}

/// Stops the session's latest search from another thread.
#[derive(Clone, Default)]
pub(crate) struct Interrupter(Arc<Mutex<Control>>);

impl Interrupter {
    pub(crate) fn interrupt(&self) {
        self.0.lock().stop();
    }
}

/// The engine as one client sees it.
///
/// While [`is_busy`](Self::is_busy), only `stop` and `ponder_hit` may change it.
pub(crate) struct Session {
    options: Options,
    pub(crate) position: Position,
    /// The worker has the lock during a search, and the session between searches.
    engine: Arc<Mutex<Engine>>,
    hash_allocated: bool,
    /// Clearing the table takes time, so it is skipped unless a search has filled it.
    hash_used: bool,
    jobs: Sender<Job>,
    events: Receiver<Event>,
    running: Option<Running>,
    interrupter: Interrupter,
}

impl Session {
    /// A session at the initial position. The hash table waits for [`prepare`](Self::prepare).
    pub(crate) fn new(options: Options) -> io::Result<Self> {
        let engine = Arc::new(Mutex::new(Engine::new()));
        let (jobs, events) = worker::spawn(Arc::clone(&engine))?;
        Ok(Self {
            position: Position::initial(&options),
            options,
            engine,
            hash_allocated: false,
            hash_used: false,
            jobs,
            events,
            running: None,
            interrupter: Interrupter::default(),
        })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Sets an option. Another game starts at its initial position. On an error nothing changes.
    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let mut new = self.options.clone();
        new.set(name, value)?;
        if new.hash_mib != self.options.hash_mib {
            self.engine.lock().set_hash(new.hash_mib)?;
            self.hash_allocated = true;
        }
        if new.game != self.options.game {
            self.position = Position::initial(&new);
            self.new_game();
        } else if new.draw_rules != self.options.draw_rules {
            self.position = self.position.under(&new);
            self.new_game();
        }
        self.options = new;
        Ok(())
    }

    /// Does the slow part of starting up, once. After an error, searches use a tiny table.
    pub(crate) fn prepare(&mut self) -> Result<(), HashError> {
        if self.options.search.book.enabled {
            // The first use unpacks it.
            Book::shipped(&self.options.game);
        }
        if std::mem::replace(&mut self.hash_allocated, true) {
            return Ok(());
        }
        self.engine.lock().set_hash(self.options.hash_mib)
    }

    /// Forgets what earlier searches have learnt.
    pub(crate) fn new_game(&mut self) {
        if std::mem::take(&mut self.hash_used) {
            self.engine.lock().new_game();
        }
    }

    /// Starts the clock and the worker, whose [`events`](Self::events) end in the answer.
    ///
    /// The task runs even if the hash table, being needed for the first time, cannot be had, or
    /// a file is for another game. Only now is that known: options come in any order.
    pub(crate) fn start(&mut self, state: Box<dyn GameState>, go: Go) -> Result<(), OptionError> {
        let control = if go.ponder {
            Control::pondering()
        } else {
            Control::new()
        };
        *self.interrupter.0.lock() = control.clone();
        let prepared = self.prepare();
        self.engine.lock().settings = self.options.search.clone();
        self.hash_used = true;
        let (hold, release) = bounded(0);
        self.running = Some(Running {
            control: control.clone(),
            answer: go.answer,
            bounded: match &go.task {
                Task::Search(limits) => limits.is_bounded(),
                Task::Perft(_) => true,
            },
            hold: (go.answer != Answer::AtOnce).then_some(hold),
        });
        let job = Job {
            task: go.task,
            state,
            control,
            release,
        };
        let sent = self.jobs.send(job);
        sent.expect("the worker lives as long as the session");
        prepared?;
        self.options.check_files()
    }

    /// The endgame tables that have failed since the last call.
    pub(crate) fn take_table_faults(&self) -> Vec<String> {
        let tables = self.options.search.tables.as_ref();
        tables.map_or_else(Vec::new, damka_engine::Tables::take_faults)
    }

    pub(crate) fn interrupter(&self) -> Interrupter {
        self.interrupter.clone()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    /// Whether the running search can end only on a word from the client.
    pub(crate) fn waits_for_client(&self) -> bool {
        self.running.as_ref().is_some_and(|running| {
            !running.bounded || running.hold.is_some() || running.control.is_pondering()
        })
    }

    /// Tells the running search, if there is one, to answer now.
    pub(crate) fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.control.stop();
            running.hold = None;
        }
    }

    /// Puts the running search on the clock, if it is pondering.
    pub(crate) fn ponder_hit(&mut self) {
        let pondering = |running: &&mut Running| running.control.is_pondering();
        if let Some(running) = self.running.as_mut().filter(pondering) {
            running.control.ponder_hit();
            if running.answer == Answer::AfterPonderHit {
                running.hold = None;
            }
        }
    }

    /// What is received from here has to go through [`accept`](Self::accept).
    pub(crate) fn events(&self) -> &Receiver<Event> {
        &self.events
    }

    /// Waits for the running task's next event. After the final one the session is idle.
    pub(crate) fn next_event(&mut self) -> Event {
        self.accept(self.events.recv().ok())
    }

    /// Takes note of an event, or with `None` of the worker's death.
    pub(crate) fn accept(&mut self, received: Option<Event>) -> Event {
        let event = received.unwrap_or(Event::Failed);
        if event.is_final() {
            self.running = None;
        }
        event
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}
