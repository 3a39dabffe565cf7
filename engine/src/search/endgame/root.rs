//! The choice of a move when the root is in the tables.

use std::cmp::Reverse;

use super::proof::{NEVER, Proofs, Prover};
use super::{Prober, value_of};
use crate::game::{Measure, MoveId, Play, TableValue, Tactics, Wdl};
use crate::search::value::{self, DRAW, Value, WIN};
use crate::search::{Job, Limits, Line, Report, Score};

/// The most nodes of the proofs for one move, unless a limit is lower.
const MAX_PROOF_NODES: u64 = 3_000_000;

/// The room to err from which a trap is worth more than the pressure that search would keep up.
const WIDE_ROOM: u32 = 128;

/// A move at the root.
#[derive(Clone, Copy)]
struct Choice {
    id: MoveId,
    result: Wdl,
}

/// Finds the move with the tables' help. `search` is the search that probes them only in its lines.
pub(crate) fn search<'p, G: Tactics>(
    play: &Play<G>,
    prober: Prober<'p, G>,
    proofs: &mut Proofs,
    job: Job<'_>,
    search: &dyn Fn(Option<Prober<'p, G>>, Job<'_>) -> Report,
) -> Report {
    let Some(mut choices) = choices(play, prober, job.limits).filter(|it| !it.is_empty()) else {
        return search(Some(prober), job);
    };
    let mut probes = choices.len() as u64;
    let best = choices.iter().map(|choice| choice.result).max();
    let best = best.expect("the root has a move");
    if job.settings.multi_pv <= 1 {
        choices.retain(|choice| choice.result == best);
    }
    if let Some(report) = by_distance(play, &job, prober, proofs, &choices, best) {
        return report;
    }
    // With the tables all drawing moves look alike. Without them, search finds one that sets problems.
    let is_free = best == Wdl::Draw && choices.iter().all(|choice| choice.result == best);
    if is_free && job.settings.multi_pv <= 1 && choices.len() > 1 {
        let (meter, root) = (job.meter().until_target(false), play.position_to_search());
        let room = |choice: &Choice| {
            let next = play.game.play(&root, play.legal[choice.id.0]);
            (!meter.is_up()).then(|| room_to_err(&play.game, prober, &next, &mut probes))?
        };
        if let Some(rooms) = choices.iter().map(room).collect::<Option<Vec<_>>>() {
            let (most, mut rooms) = (rooms.iter().copied().max(), rooms.iter().copied());
            choices.retain(|_| most < Some(WIDE_ROOM) || rooms.next() == most);
        }
    }
    let correct = |report: &Report| {
        let mut report = report.clone();
        report.table_hits += probes;
        for line in report.lines.iter_mut().filter(|_| is_free) {
            line.score = Score::Eval(DRAW);
        }
        report
    };
    let mut progress = |report: &Report| (job.progress)(&correct(report));
    let inside = Prober {
        ends_lines: false,
        ..prober
    };
    correct(&search(
        (!is_free).then_some(inside),
        Job {
            limits: &Limits {
                root_moves: choices.iter().map(|choice| choice.id).collect(),
                ..job.limits.clone()
            },
            progress: &mut progress,
            ..job
        },
    ))
}

/// Of the replies in a drawn position, the share in 256ths that lose. One that plainly gives a piece
/// away fools nobody, and is left out.
fn room_to_err<G: Tactics>(
    game: &G,
    prober: Prober<'_, G>,
    position: &G::Position,
    probes: &mut u64,
) -> Option<u32> {
    let (mut replies, mut losing, mut plausible) = (Vec::new(), 0, 0);
    game.list_moves(position, &mut replies);
    for reply in replies {
        let next = game.play(position, reply);
        let loses = prober.value(game, &next, Measure::Outcome)?.wdl() == Wdl::Win;
        let is_plausible = !(loses && game.is_forced(&next));
        losing += u32::from(loses && is_plausible);
        plausible += u32::from(is_plausible);
        *probes += 1;
    }
    Some(256 * losing / plausible.max(1))
}

/// `None` unless the tables know every move that may be played.
fn choices<G: Tactics>(
    play: &Play<G>,
    prober: Prober<'_, G>,
    limits: &Limits,
) -> Option<Vec<Choice>> {
    let (game, position) = (&play.game, play.position_to_search());
    (game.pieces(&position) <= prober.pieces).then_some(())?;
    let choice = |(place, &mv)| {
        let next = game.play(&position, mv);
        let value = prober.value(game, &next, Measure::Outcome)?;
        Some(Choice {
            id: MoveId(place),
            result: value.before(Measure::Outcome, false).wdl(),
        })
    };
    let moves = play.legal.iter().enumerate();
    let allowed = moves.filter(|&(place, _)| limits.admits(place, play.legal.len()));
    allowed.map(choice).collect()
}

/// A move at the root with its distances.
struct Ranked {
    choice: Choice,
    to_end: TableValue,
    /// Whether the winner can capture or advance before a counter runs out.
    is_in_time: bool,
    repeats: bool,
    /// The plies of the win under the draw rules, as far as they were proven.
    proven: Option<u32>,
}

impl Ranked {
    fn value(&self, pieces: u32) -> Value {
        let sign = self.choice.result as Value - 1;
        match self.proven {
            Some(NEVER) => DRAW,
            Some(plies) => sign * (WIN - plies as Value),
            None => value_of(self.choice.result, 0, pieces),
        }
    }

    /// Higher for the better move, where no proof decides.
    fn merit(&self) -> (Wdl, bool, bool, i32) {
        let wins = self.choice.result == Wdl::Win;
        (
            self.choice.result,
            self.is_in_time == wins,
            self.repeats != wins,
            self.to_end.merit(),
        )
    }
}

/// `None` if the game is drawn or has no distances.
fn by_distance<G: Tactics>(
    play: &Play<G>,
    job: &Job<'_>,
    prober: Prober<'_, G>,
    proofs: &mut Proofs,
    choices: &[Choice],
    best: Wdl,
) -> Option<Report> {
    (best != Wdl::Draw).then_some(())?;
    let game = &play.game;
    let keys = play.repeatable_keys();
    let after = |id: MoveId| game.play(&play.position_to_search(), play.legal[id.0]);
    let rank = |&choice: &Choice| {
        let next = &after(choice.id);
        let to_conversion = prober.value(game, next, Measure::Conversion)?.plies();
        Some(Ranked {
            choice,
            to_end: (prober.value(game, next, Measure::End)?).before(Measure::End, false),
            is_in_time: u32::from(to_conversion) <= game.plies_to_draw(next),
            repeats: keys.contains(&game.key(next)),
            proven: None,
        })
    };
    let mut moves = choices.iter().map(rank).collect::<Option<Vec<_>>>()?;
    sort_by_merit(&mut moves);

    let mut drawing_keys = play.drawing_keys();
    drawing_keys.retain(|&key| key != 0);
    // Proofs that depend on how the game has gone are good for this move only.
    let mut for_now = Proofs::default();
    // Even an only move needs its proof, or its score would be no promise.
    let mut meter = job.meter().until_target(false);
    meter.node_limit = meter.node_limit.min(MAX_PROOF_NODES);
    let mut prover = Prover {
        game,
        prober,
        proofs: if drawing_keys.is_empty() {
            proofs
        } else {
            &mut for_now
        },
        measure: Measure::End,
        meter,
        drawing_keys: &drawing_keys,
        nodes: 0,
    };
    prove(&mut prover, &mut moves, &after, job.settings.multi_pv <= 1);

    let pieces = game.pieces(&play.position);
    sort_by_value(&mut moves, pieces);
    let line = |ranked: &Ranked| Line {
        score: value::to_score(ranked.value(pieces)),
        moves: line(game, prober, ranked.choice, after(ranked.choice.id)),
    };
    let lines = Vec::from_iter(moves.iter().take(job.settings.multi_pv.max(1)).map(line));
    let depth = lines[0].moves.len() as u32;
    Some(Report {
        depth,
        selective_depth: depth,
        nodes: prover.nodes,
        table_hits: prover.nodes + choices.len() as u64,
        elapsed: job.control.elapsed(),
        lines,
        ..Report::default()
    })
}

fn sort_by_merit(moves: &mut [Ranked]) {
    moves.sort_by_key(|it| Reverse(it.merit()));
}

fn sort_by_value(moves: &mut [Ranked], pieces: u32) {
    moves.sort_by_key(|it| Reverse(it.value(pieces)));
}

/// Fills in `proven` as far as the budget goes. Where `only_best` matters, that may be for few.
fn prove<G: Tactics>(
    prover: &mut Prover<'_, G>,
    moves: &mut [Ranked],
    after: &dyn Fn(MoveId) -> G::Position,
    only_best: bool,
) {
    let mut shortest_win = NEVER;
    // What is proven already comes first, so that hard proofs cannot crowd it out.
    for node_limit in [0, prover.meter.node_limit] {
        prover.meter.node_limit = node_limit;
        for ranked in moves.iter_mut().filter(|it| it.proven.is_none()) {
            let wins = ranked.choice.result == Wdl::Win;
            if ranked.choice.result == Wdl::Draw {
                continue;
            }
            let limit = if wins && only_best && shortest_win < NEVER {
                shortest_win.saturating_sub(2)
            } else {
                NEVER
            };
            let found = prover.shortest(&after(ranked.choice.id), limit);
            let exact = found.filter(|&plies| plies <= limit || plies == NEVER);
            ranked.proven = exact.map(|plies| (plies + 1).min(NEVER));
            if let Some(plies) = ranked.proven.filter(|_| wins) {
                shortest_win = shortest_win.min(plies);
            }
        }
    }
}

/// The move, and then best play by the tables alone.
fn line<G: Tactics>(
    game: &G,
    prober: Prober<'_, G>,
    choice: Choice,
    mut position: G::Position,
) -> Vec<MoveId> {
    /// Each ply may have to read several blocks.
    const LONGEST: usize = 8;
    let next_move = |_: &MoveId| {
        let (id, next) = prober.best_move(game, &position, Measure::End)?;
        position = next;
        Some(id)
    };
    let length = if choice.result == Wdl::Draw {
        1
    } else {
        LONGEST
    };
    (std::iter::successors(Some(choice.id), next_move).take(length)).collect()
}
