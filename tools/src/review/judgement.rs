//! What each move of a game has cost.

use std::fmt;

use damka_engine::{Control, Engine, GameSpec, GameState, Limits, Line, MoveId, Score, Seat};
use damka_protocol::pdn::Game;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::inspect::{move_names, score_text};
use crate::support::parallel::Crew;
use crate::support::players;

/// Longer lines are mostly guesses.
const LINE_PLIES: usize = 8;
/// No real game is longer, and each move keeps a copy of those before it.
const MAX_PLIES: usize = 2_000;

/// From -1 to 1. A man matters most in a level game, and little in one that is decided.
pub(super) fn prospects(score: Score) -> f64 {
    match score {
        Score::Eval(value) | Score::Table(value) => (f64::from(value) / 200.0).tanh(),
        Score::Win(_) => 1.0,
        _ => -1.0,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Mistake,
    Blunder,
}

impl Mark {
    pub(super) fn sign(self) -> &'static str {
        ["?", "??"][self as usize]
    }

    pub(super) fn word(self) -> &'static str {
        ["mistake", "blunder"][self as usize]
    }
}

/// A move of the main line. Scores are for the side that made it.
pub(super) struct Step {
    pub(super) before: Box<dyn GameState>,
    pub(super) played: MoveId,
    pub(super) number: u32,
    pub(super) score: Score,
    pub(super) best: Line,
}

impl Step {
    fn search(
        engine: &mut Engine,
        before: Box<dyn GameState>,
        played: MoveId,
        number: u32,
        limits: &Limits,
    ) -> Self {
        // What a thread has searched before must not change the verdict.
        engine.new_game();
        let mut best_of = |root_moves| {
            let mut limits = limits.clone();
            limits.root_moves = root_moves;
            engine
                .search(&*before, &limits, &Control::new(), &mut |_| {})
                .lines
                .swap_remove(0)
        };
        let mut best = best_of(Vec::new());
        let own = if best.moves[0] == played {
            best.clone()
        } else {
            best_of(vec![played])
        };
        let score = own.score;
        if prospects(score) > prospects(best.score) {
            best = own;
        }
        best.moves.truncate(LINE_PLIES);
        Self {
            before,
            played,
            number,
            score,
            best,
        }
    }

    pub(super) fn seat(&self) -> Seat {
        self.before.turn().first()
    }

    pub(super) fn name(&self) -> String {
        self.before.move_name(self.played)
    }

    /// `12... 19-23`
    pub(super) fn label(&self) -> String {
        format!(
            "{}{} {}",
            self.number,
            [".", "..."][self.seat()],
            self.name()
        )
    }

    pub(super) fn better_line(&self) -> Vec<String> {
        move_names(&*self.before, &self.best.moves)
    }

    fn cost(&self) -> f64 {
        prospects(self.best.score) - prospects(self.score)
    }

    /// From level, these are 0.4 and 0.85 of a man.
    pub(super) fn mark(&self) -> Option<Mark> {
        match self.cost() {
            0.4.. => Some(Mark::Blunder),
            0.2.. => Some(Mark::Mistake),
            _ => None,
        }
    }

    pub(super) fn remark(&self, mark: Mark) -> String {
        let (better, own, best) = (
            self.before.move_name(self.best.moves[0]),
            score_text(self.score),
            score_text(self.best.score),
        );
        format!("A {} ({own}). Better was {better} ({best}).", mark.word())
    }
}

/// How one side played.
#[derive(Serialize)]
pub(super) struct Player {
    pub(super) side: String,
    pub(super) name: String,
    /// Those in which it had a choice.
    pub(super) moves: usize,
    pub(super) best_moves: usize,
    pub(super) mistakes: usize,
    pub(super) blunders: usize,
    /// The mean cost of a move, in hundredths of the way from level to lost.
    pub(super) average_loss: f64,
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            name,
            moves,
            best_moves,
            mistakes,
            blunders,
            average_loss,
            ..
        } = self;
        write!(
            f,
            "{name}: blunders {blunders}, mistakes {mistakes}, best moves {best_moves} of {moves}, average loss {average_loss:.1}%"
        )
    }
}

pub(super) struct Review {
    pub(super) spec: GameSpec,
    pub(super) steps: Vec<Step>,
    /// By seat.
    pub(super) players: Vec<Player>,
}

impl Review {
    /// Of the main line, as far as it can be played.
    pub(super) fn of(
        game: &Game,
        mut state: Box<dyn GameState>,
        limits: &Limits,
        crew: &Crew<Engine>,
        bar: &ProgressBar,
    ) -> Self {
        let (mut moves, mut written, mut number) = (Vec::new(), game.moves(), 0_u32);
        // The caller has reported any fault.
        let _ = game.replay(&mut *state, |before, id| {
            let counted = number
                .saturating_add(before.turn().includes(0).into())
                .max(1);
            number = written
                .next()
                .and_then(|it| it.number)
                .map_or(counted, |it| it.number);
            moves.extend((moves.len() < MAX_PLIES).then(|| (before.fork(), id, number)));
        });
        bar.set_length(moves.len() as u64);
        let steps = crew.map(moves, bar, |engine, (before, id, number)| {
            Step::search(engine, before, id, number, limits)
        });
        let player = |(seat, side): (Seat, String)| {
            let own = Vec::from_iter(
                steps
                    .iter()
                    .filter(|it| it.seat() == seat && it.before.legal_moves().len() > 1),
            );
            let marked = |mark| own.iter().filter(|step| step.mark() == Some(mark)).count();
            Player {
                name: game
                    .tag(&side)
                    .filter(|name| !["", "?"].contains(name))
                    .unwrap_or(&side)
                    .to_owned(),
                side,
                moves: own.len(),
                best_moves: own
                    .iter()
                    .filter(|step| step.best.moves[0] == step.played)
                    .count(),
                mistakes: marked(Mark::Mistake),
                blunders: marked(Mark::Blunder),
                average_loss: 100.0 * own.iter().fold(0.0, |sum, step| sum + step.cost())
                    / own.len().max(1) as f64,
            }
        };
        let players = players::names(state.spec())
            .into_iter()
            .enumerate()
            .map(player)
            .collect();
        Self {
            spec: state.spec().clone(),
            steps,
            players,
        }
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = (&Step, Mark)> {
        self.steps
            .iter()
            .filter_map(|step| Some((step, step.mark()?)))
    }
}
