//! Decides when each request acts: at once, or after the searches in front of it.

use std::collections::VecDeque;
use std::time::Duration;

use crossbeam::channel::{Receiver, Select};

use super::{Output, Request, Speaker};
use crate::session::{Event, Session};

/// With this much waiting behind a search, no more input is read until the search ends.
const MAX_QUEUE_BYTES: usize = 16 << 20;
/// What a waiting command costs besides its text.
const COMMAND_BYTES: usize = 256;

/// Nudges come after this long, then at doubling intervals until the last.
const FIRST_NUDGE: Duration = Duration::from_millis(10);
const LAST_NUDGE: Duration = Duration::from_secs(10);

pub(super) struct Received<Command> {
    pub(super) request: Request<Command>,
    /// The length of its line.
    pub(super) bytes: usize,
}

enum Wakeup<Command> {
    /// `None` at the end of input.
    Request(Option<Received<Command>>),
    Event(Option<Event>),
    Silence,
    OutputBroken,
}

pub(super) struct Scheduler<'a, S: Speaker> {
    speaker: S,
    session: Session,
    output: &'a Output,
    /// Commands with their cost in bytes. It is empty whenever the session is idle.
    queue: VecDeque<(S::Command, usize)>,
    queue_bytes: usize,
    /// How many of the queued commands were sent before the last ponder hit.
    queued_before_hit: usize,
    next_nudge: Duration,
}

impl<'a, S: Speaker> Scheduler<'a, S> {
    pub(super) fn new(session: Session, output: &'a Output) -> Self {
        Self {
            speaker: S::default(),
            session,
            output,
            queue: VecDeque::new(),
            queue_bytes: 0,
            queued_before_hit: 0,
            next_nudge: FIRST_NUDGE,
        }
    }

    /// Serves the client to the end. Returns whether it was a script, now worked off.
    pub(super) fn run(mut self, requests: &Receiver<Received<S::Command>>) -> bool {
        let mut input_open = true;
        while (input_open || self.session.is_busy()) && !self.speaker.has_quit() {
            let listening = input_open && self.queue_bytes < MAX_QUEUE_BYTES;
            if !listening && self.session.waits_for_client() {
                // No `stop` could reach this search.
                self.session.stop();
            }
            match self.wait(listening.then_some(requests)) {
                Wakeup::Event(received) => {
                    let event = self.session.accept(received);
                    self.take_event(event);
                }
                Wakeup::Silence => {
                    self.output.progress("");
                    self.next_nudge *= 2;
                }
                Wakeup::OutputBroken => return false,
                Wakeup::Request(None) if S::FINISHES_SCRIPT => input_open = false,
                Wakeup::Request(received) => {
                    let received = received.unwrap_or(Received {
                        request: Request::Quit,
                        bytes: 0,
                    });
                    let quit = matches!(received.request, Request::Quit);
                    self.take_request(received);
                    if quit {
                        return false;
                    }
                }
            }
        }
        true
    }

    fn wait(&self, requests: Option<&Receiver<Received<S::Command>>>) -> Wakeup<S::Command> {
        let mut select = Select::new_biased();
        let broken = select.recv(self.output.broken());
        let event = select.recv(self.session.events());
        if let Some(requests) = requests {
            select.recv(requests);
        }
        let nudging =
            self.next_nudge <= LAST_NUDGE && self.speaker.client_needs_nudge(&self.session);
        let timeout = if nudging {
            self.next_nudge
        } else {
            Duration::MAX
        };
        let Ok(operation) = select.select_timeout(timeout) else {
            return Wakeup::Silence;
        };
        match requests {
            _ if operation.index() == event => {
                Wakeup::Event(operation.recv(self.session.events()).ok())
            }
            Some(requests) if operation.index() != broken => {
                Wakeup::Request(operation.recv(requests).ok())
            }
            _ => {
                let Err(_) = operation.recv(self.output.broken());
                Wakeup::OutputBroken
            }
        }
    }

    fn take_request(&mut self, received: Received<S::Command>) {
        self.next_nudge = FIRST_NUDGE;
        match received.request {
            Request::Stop | Request::Quit => self.stop_all(),
            Request::PonderHit => {
                self.session.ponder_hit();
                self.queued_before_hit = self.queue.len();
            }
            Request::Ping => self.speaker.pong(&mut self.session, self.output),
            Request::InTurn(command) => {
                let bytes = received.bytes + COMMAND_BYTES;
                self.queue.push_back((command, bytes));
                self.queue_bytes += bytes;
                self.work_off_queue();
            }
        }
    }

    fn take_event(&mut self, event: Event) {
        self.speaker.report(event, &mut self.session, self.output);
        self.work_off_queue();
    }

    /// Ends every search that has been asked for, the queued ones too, each with its answer.
    fn stop_all(&mut self) {
        while self.session.is_busy() {
            self.session.stop();
            let event = self.session.next_event();
            self.take_event(event);
        }
    }

    fn work_off_queue(&mut self) {
        while !self.session.is_busy()
            && !self.speaker.has_quit()
            && let Some((command, bytes)) = self.queue.pop_front()
        {
            self.queue_bytes -= bytes;
            self.speaker
                .execute(command, &mut self.session, self.output);
            if self.queued_before_hit > 0 {
                self.queued_before_hit -= 1;
                self.session.ponder_hit();
            }
        }
    }
}
