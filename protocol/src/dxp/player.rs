//! The engine's half of DXP, as follower or as initiator.

use std::fmt::Display;

use crossbeam::channel::Select;
use damka_engine::Limits;
use damka_engine::draughts::{Colour, Variant};

use super::game::Game;
use super::link::Link;
use super::message::{self, Claim, GameRequest, Message, Move, TakeBackVerdict, Verdict};
use super::wire::BadMessage;
use super::{Error, GameSummary, Settings};
use crate::session::{Answer, Event, Go, Session, Task};
use crate::{NAME, VERSION};

enum Phase {
    /// As follower, waiting for a request.
    Idle,
    /// As initiator, waiting for the answer.
    Proposed(Game),
    Playing(Game),
    /// The engine has ended the game, and waits for the reply.
    Ending,
    Finished,
}

pub(super) struct Player<'a> {
    session: Session,
    variant: &'static Variant,
    link: Link,
    settings: &'a Settings,
    on_game: &'a mut dyn FnMut(&GameSummary),
    phase: Phase,
    games_proposed: u32,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        session: Session,
        variant: &'static Variant,
        link: Link,
        settings: &'a Settings,
        on_game: &'a mut dyn FnMut(&GameSummary),
    ) -> Self {
        Self {
            session,
            variant,
            link,
            settings,
            on_game,
            phase: Phase::Idle,
            games_proposed: 0,
        }
    }

    pub(super) fn run(mut self) -> Result<(), Error> {
        self.next_game()?;
        while !matches!(self.phase, Phase::Finished) {
            let mut select = Select::new();
            let event = select.recv(self.session.events());
            select.recv(self.link.incoming());
            let operation = select.select();
            if operation.index() == event {
                let received = operation.recv(self.session.events()).ok();
                self.take_event(received)?;
                continue;
            }
            let received = operation.recv(self.link.incoming()).ok();
            match received.inspect(|message| self.link.note(message)) {
                Some(Ok(message)) => self.take_message(message)?,
                Some(Err(bad)) => self.take_bad_message(&bad)?,
                None => self.leave_game(Phase::Finished, "the connection was closed"),
            }
        }
        Ok(())
    }

    fn take_event(&mut self, received: Option<Event>) -> Result<(), Error> {
        let best_move = match self.session.accept(received) {
            Event::Searched(report) => report.best_move(),
            Event::Failed => None,
            _ => return Ok(()),
        };
        // A search in the opponent's time has done its work by filling the hash table.
        if let Phase::Playing(game) = &mut self.phase
            && game.is_engines_turn()
        {
            let played = game.play_own(best_move.ok_or(Error::Search)?);
            self.link.send(&Message::Move(played))?;
            self.take_turn()?;
        }
        Ok(())
    }

    fn take_message(&mut self, message: Message) -> Result<(), Error> {
        match message {
            Message::GameRequest(request) => self.take_request(&request),
            Message::GameAnswer { name, verdict } => self.take_answer(name, verdict),
            Message::Move(played) => self.take_move(&played),
            Message::GameEnd { last, .. } => self.take_game_end(last),
            Message::TakeBack { move_number, turn } => self.take_back(move_number, turn),
            // The engine asks for no take-back, and chat is logged on arrival.
            Message::TakeBackAnswer(_) | Message::Chat(_) => Ok(()),
        }
    }

    fn take_bad_message(&mut self, bad: &BadMessage) -> Result<(), Error> {
        self.complain(format_args!("unreadable message, at offset {}", bad.offset))?;
        log::warn!("{bad}");
        if bad.text.starts_with('R') {
            self.answer(Verdict::Refused)?;
        }
        Ok(())
    }

    fn take_request(&mut self, request: &GameRequest) -> Result<(), Error> {
        if self.settings.proposal.is_some() {
            return self.answer(Verdict::AlwaysRefused);
        } else if request.version != message::VERSION {
            return self.answer(Verdict::WrongVersion);
        } else if matches!(self.phase, Phase::Playing(_)) {
            return self.answer(Verdict::Refused);
        }
        match Game::new(request, request.follower, self.session.options()) {
            Ok(game) => {
                self.answer(Verdict::Accepted)?;
                self.begin(game)
            }
            Err(error) => {
                self.complain(error)?;
                self.answer(Verdict::Refused)
            }
        }
    }

    fn take_answer(&mut self, name: String, verdict: Verdict) -> Result<(), Error> {
        match std::mem::replace(&mut self.phase, Phase::Idle) {
            Phase::Proposed(_) if verdict != Verdict::Accepted => Err(Error::Refused(name)),
            Phase::Proposed(mut game) => {
                game.opponent = name;
                self.begin(game)
            }
            other => {
                self.phase = other;
                self.complain("no game was proposed")
            }
        }
    }

    fn take_move(&mut self, played: &Move) -> Result<(), Error> {
        let Phase::Playing(game) = &mut self.phase else {
            return self.complain("no game is in progress");
        };
        if game.is_engines_turn() {
            return self.complain("it is not your turn");
        }
        match game.play_opponents(played) {
            Ok(()) => self.take_turn(),
            Err(error) => self.complain(error),
        }
    }

    fn take_game_end(&mut self, last: bool) -> Result<(), Error> {
        if matches!(self.phase, Phase::Playing(_)) {
            self.end_game(Claim::Unknown, last)?;
        }
        match self.phase {
            _ if last => self.phase = Phase::Finished,
            Phase::Ending => self.next_game()?,
            _ => {}
        }
        Ok(())
    }

    fn take_back(&mut self, move_number: u16, turn: Colour) -> Result<(), Error> {
        if let Phase::Playing(game) = &mut self.phase
            && game.take_back(move_number, turn)
        {
            self.link
                .send(&Message::TakeBackAnswer(TakeBackVerdict::Granted))?;
            return self.take_turn();
        }
        Ok(self
            .link
            .send(&Message::TakeBackAnswer(TakeBackVerdict::Refused))?)
    }

    /// Waits for a request as follower. As initiator, proposes a game if one is left.
    fn next_game(&mut self) -> Result<(), Error> {
        self.phase = match self.settings.proposal {
            None => Phase::Idle,
            Some(_) if self.proposed_all_games() => Phase::Finished,
            Some(proposal) => {
                let first = self.variant.first_mover();
                let colour = [first, first.opponent()][self.games_proposed as usize % 2];
                let request = GameRequest {
                    version: message::VERSION,
                    name: own_name(),
                    follower: colour.opponent(),
                    time: proposal.time,
                    moves: proposal.moves,
                    start: None,
                };
                let game = Game::new(&request, colour, self.session.options());
                self.link.send(&Message::GameRequest(request))?;
                self.games_proposed += 1;
                Phase::Proposed(game.expect("the initial position is valid"))
            }
        };
        Ok(())
    }

    fn proposed_all_games(&self) -> bool {
        let proposal = self.settings.proposal;
        proposal.is_some_and(|proposal| self.games_proposed >= proposal.games)
    }

    fn begin(&mut self, mut game: Game) -> Result<(), Error> {
        game.start_turn();
        self.session.new_game();
        self.phase = Phase::Playing(game);
        self.take_turn()
    }

    /// Acts on a new position: thinks, ponders, or ends the game.
    fn take_turn(&mut self) -> Result<(), Error> {
        self.abandon_search();
        let Phase::Playing(game) = &self.phase else {
            return Ok(());
        };
        let limits = match (game.is_engines_turn(), game.claim()) {
            // Only the side to move may end a game.
            (true, Some(claim)) => return self.end_game(claim, false),
            (true, None) => game.limits(self.settings),
            (false, None) if self.session.options().search.ponder => Limits::default(),
            (false, _) => return Ok(()),
        };
        let go = Go {
            task: Task::Search(limits),
            ponder: false,
            answer: Answer::AtOnce,
        };
        Ok(self.session.start(game.state().fork(), go)?)
    }

    fn abandon_search(&mut self) {
        self.session.stop();
        while self.session.is_busy() {
            self.session.next_event();
        }
    }

    fn end_game(&mut self, claim: Claim, last: bool) -> Result<(), Error> {
        self.leave_game(Phase::Ending, "the opponent ended the game");
        let last = last || self.proposed_all_games();
        Ok(self.link.send(&Message::GameEnd { claim, last })?)
    }

    fn leave_game(&mut self, next: Phase, interruption: &str) {
        self.abandon_search();
        if let Phase::Playing(game) = std::mem::replace(&mut self.phase, next) {
            (self.on_game)(&game.into_summary(interruption));
        }
    }

    fn answer(&mut self, verdict: Verdict) -> Result<(), Error> {
        let name = own_name();
        Ok(self.link.send(&Message::GameAnswer { name, verdict })?)
    }

    /// DXP has no error message, so programs report faults by chat and go on waiting.
    fn complain(&mut self, error: impl Display) -> Result<(), Error> {
        Ok(self.link.send(&Message::Chat(format!("error: {error}")))?)
    }
}

fn own_name() -> String {
    format!("{NAME} {VERSION}")
}
