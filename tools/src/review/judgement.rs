//! What each move of a game has cost.

use std::fmt;

use damka_engine::{Control, Engine, Eval, GameSpec, GameState, Limits, Line, MoveId, Score, Seat};
use damka_jobs::Workers;
use damka_protocol::pdn::{Game, MoveNumber, Notation};
use indicatif::ProgressBar;
use serde::Serialize;

/// Longer lines are mostly guesses.
pub(super) const LINE_PLIES: usize = 8;
/// No real game is longer, and each move keeps a copy of those before it.
const MAX_PLIES: usize = 2_000;
/// What a player sees at a glance: a move, the reply, and the captures that follow.
const GLANCE_PLIES: u32 = 2;
/// From level, these are 0.4 and 0.85 of a man.
const MISTAKE: f64 = 0.2;
const BLUNDER: f64 = 0.4;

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

fn best_line(engine: &mut Engine, state: &dyn GameState, limits: &Limits) -> Line {
    let mut line = (engine
        .search(state, limits, &Control::new(), &mut |_| {})
        .lines)
        .swap_remove(0);
    line.moves.truncate(LINE_PLIES);
    line
}

fn names(notation: &Notation, start: &dyn GameState, moves: &[MoveId]) -> Vec<String> {
    let mut state = start.fork();
    let name = |&id: &MoveId| {
        let name = notation.write_move(&*state, id);
        state.play(id);
        name
    };
    moves.iter().map(name).collect()
}

/// The network knows many combinations without a search, which is more than a glance.
fn at_a_glance(state: &dyn GameState) -> MoveId {
    let (mut engine, mut limits) = (Engine::new(), Limits::default());
    engine.settings.eval = Eval::Simple;
    (limits.depth, limits.analyse) = (Some(GLANCE_PLIES), true);
    best_line(&mut engine, state, &limits).moves[0]
}

/// A position that is set up and has no move after it. The score is for the side to move.
pub(super) struct Study {
    pub(super) position: Box<dyn GameState>,
    /// That of its set-up in the game's body, or nothing for the `FEN` tag.
    pub(super) place: Option<usize>,
    pub(super) score: Score,
    /// Nothing if the game is over.
    pub(super) best: Option<MoveId>,
    pub(super) best_names: Vec<String>,
}

impl Study {
    fn search(
        engine: &mut Engine,
        (position, place): (Box<dyn GameState>, Option<usize>),
        notation: &Notation,
        limits: &Limits,
    ) -> Self {
        engine.new_game();
        let (score, moves) = match position
            .outcome()
            .map(|it| it.payoffs[position.turn().first()])
        {
            Some(1.0) => (Score::Win(0), Vec::new()),
            Some(0.0) => (Score::Loss(0), Vec::new()),
            Some(_) => (Score::Eval(0), Vec::new()),
            None => {
                let line = best_line(engine, &*position, limits);
                (line.score, line.moves)
            }
        };
        Self {
            best: moves.first().copied(),
            best_names: names(notation, &*position, &moves),
            position,
            place,
            score,
        }
    }

    pub(super) fn seat(&self) -> Seat {
        self.position.turn().first()
    }
}

/// A move of the main line. Scores are for the side that made it.
pub(super) struct Step {
    pub(super) before: Box<dyn GameState>,
    pub(super) played: MoveId,
    pub(super) name: String,
    pub(super) number: MoveNumber,
    pub(super) score: Score,
    pub(super) best: Line,
    pub(super) best_names: Vec<String>,
    /// If the move was good and hard to find, the next best with its score.
    pub(super) runner_up: Option<(String, Score)>,
}

impl Step {
    fn search(
        engine: &mut Engine,
        ((before, played), number): ((Box<dyn GameState>, MoveId), MoveNumber),
        notation: &Notation,
        limits: &Limits,
    ) -> Self {
        // What a thread has searched before must not change the verdict.
        engine.new_game();
        let mut best_of = |root_moves| {
            let mut limits = limits.clone();
            limits.root_moves = root_moves;
            best_line(engine, &*before, &limits)
        };
        let mut best = best_of(Vec::new());
        let own = if best.moves[0] == played {
            best.clone()
        } else {
            best_of(vec![played])
        };
        let score = own.score;
        let others = Vec::from_iter(before.legal_moves().into_iter().filter(|&id| id != played));
        let runner_up = (best.moves[0] == played && at_a_glance(&*before) != played)
            .then(|| best_of(others))
            .filter(|line| prospects(score) - prospects(line.score) >= MISTAKE)
            .map(|line| (notation.write_move(&*before, line.moves[0]), line.score));
        if prospects(score) > prospects(best.score) {
            best = own;
        }
        Self {
            name: notation.write_move(&*before, played),
            best_names: names(notation, &*before, &best.moves),
            before,
            played,
            number,
            score,
            best,
            runner_up,
        }
    }

    pub(super) fn seat(&self) -> Seat {
        self.before.turn().first()
    }

    /// `12... 19-23`
    pub(super) fn label(&self) -> String {
        let dots = if self.number.second_player {
            "..."
        } else {
            "."
        };
        format!("{}{dots} {}", self.number.number, self.name)
    }

    fn cost(&self) -> f64 {
        prospects(self.best.score) - prospects(self.score)
    }

    /// `?`, `??`, `!` or nothing.
    pub(super) fn sign(&self) -> &'static str {
        let praise = self.runner_up.as_ref().map_or("", |_| "!");
        self.mark().map_or(praise, Mark::sign)
    }

    pub(super) fn mark(&self) -> Option<Mark> {
        match self.cost() {
            BLUNDER.. => Some(Mark::Blunder),
            MISTAKE.. => Some(Mark::Mistake),
            _ => None,
        }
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
    pub(super) notation: Notation,
    pub(super) steps: Vec<Step>,
    pub(super) studies: Vec<Study>,
    /// By seat.
    pub(super) players: Vec<Player>,
}

impl Review {
    /// Of the main line, as far as it can be played.
    pub(super) fn of(
        game: &Game,
        mut state: Box<dyn GameState>,
        limits: &Limits,
        workers: &Workers<Engine>,
        bar: &ProgressBar,
    ) -> Self {
        // The caller has reported any fault.
        let notation = game.notation(&mut *state).unwrap_or_default();
        let (mut moves, mut positions) = (Vec::new(), Vec::new());
        let _ = game.each_problem(&mut *state, |position, place| {
            positions.push((position.fork(), place))
        });
        let _ = game.replay(&mut *state, |before, id| {
            moves.extend((moves.len() < MAX_PLIES).then(|| (before.fork(), id)));
        });
        let numbers = game.numbers(|nth| moves.get(nth).is_some_and(|it| !it.0.turn().includes(0)));
        bar.set_length((moves.len() + positions.len()) as u64);
        let moves = Vec::from_iter(moves.into_iter().zip(numbers));
        let steps = workers.map(
            moves,
            || bar.inc(1),
            |engine, it| Step::search(engine, it, &notation, limits),
        );
        let studies = workers.map(
            positions,
            || bar.inc(1),
            |engine, it| Study::search(engine, it, &notation, limits),
        );
        Self::new(game, state.spec(), notation, steps, studies)
    }

    /// Of the nth move of the main line alone, if the game can be played that far.
    pub(super) fn of_move(
        game: &Game,
        nth: usize,
        mut state: Box<dyn GameState>,
        limits: &Limits,
        engine: &mut Engine,
    ) -> Option<Self> {
        let notation = game.notation(&mut *state).ok()?;
        let (mut turns, mut found) = (Vec::new(), None);
        let _ = game.replay(&mut *state, |before, id| {
            if turns.len() == nth {
                found = Some((before.fork(), id));
            }
            turns.push(before.turn().first());
        });
        let numbers = game.numbers(|nth| turns.get(nth) == Some(&1));
        let step = Step::search(engine, (found?, numbers[nth]), &notation, limits);
        Some(Self::new(
            game,
            state.spec(),
            notation,
            vec![step],
            Vec::new(),
        ))
    }

    fn new(
        game: &Game,
        spec: &GameSpec,
        notation: Notation,
        steps: Vec<Step>,
        studies: Vec<Study>,
    ) -> Self {
        let variant = spec.variant().expect("PDN is for draughts");
        let player = |seat: Seat| {
            let side = game.colour(variant, seat).to_string();
            let own = Vec::from_iter(
                steps
                    .iter()
                    .filter(|it| it.seat() == seat && it.before.legal_moves().len() > 1),
            );
            let marked = |mark| own.iter().filter(|step| step.mark() == Some(mark)).count();
            Player {
                name: game.player(variant, seat).unwrap_or(&side).to_owned(),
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
        let players = (0..2).map(player).collect();
        Self {
            spec: spec.clone(),
            notation,
            steps,
            studies,
            players,
        }
    }

    /// The score of the side in `seat`, from the one point of view of all notes: the first player's.
    pub(super) fn score_text(&self, score: Score, seat: Seat) -> String {
        let side = |is_own: bool| &self.players[if is_own { seat } else { 1 - seat }].side;
        match score {
            Score::Eval(value) => (Score::Eval([value, -value][seat])).to_string(),
            Score::Table(value) => format!("table win for {}", side(value > 0)),
            _ => {
                let moves = score.plies_to_end().unwrap_or(0).div_ceil(2);
                format!("{} wins in {moves}", side(matches!(score, Score::Win(_))))
            }
        }
    }

    pub(super) fn remark(&self, step: &Step, mark: Mark) -> String {
        let [own, best] = [step.score, step.best.score].map(|it| self.score_text(it, step.seat()));
        format!(
            "A {} ({own}). Better was {} ({best}).",
            mark.word(),
            step.best_names[0]
        )
    }

    /// For a good move that was hard to find.
    pub(super) fn praise(&self, step: &Step) -> Option<String> {
        let (name, score) = step.runner_up.as_ref()?;
        let [own, next] = [step.score, *score].map(|it| self.score_text(it, step.seat()));
        Some(format!(
            "A good move, and hard to find ({own}). Next best was {name} ({next})."
        ))
    }

    pub(super) fn verdict(&self, study: &Study) -> String {
        match (study.best_names.first(), study.position.outcome()) {
            (Some(best), _) => format!(
                "Best is {best} ({}).",
                self.score_text(study.score, study.seat())
            ),
            (_, outcome) => format!(
                "The game is over: {}.",
                outcome.map(|it| it.reason).unwrap_or_default()
            ),
        }
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = (&Step, Mark)> {
        self.steps
            .iter()
            .filter_map(|step| Some((step, step.mark()?)))
    }
}
