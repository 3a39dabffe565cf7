//! Hex, and Rex, in which a connection loses. Black starts, and joins the top row to the bottom one.

mod adviser;
mod board;
mod connections;
mod inferior;
mod inputs;
mod learned;
mod playout;
mod proof_search;
mod solver;
mod theorems;

use crate::base::error::{FenError, SpecError};
use crate::base::hash::hash_of;
use crate::base::parameters::Parameters;
use crate::game::{Cell, Owners, Random, Rules, Seat, Verdict};
use crate::games::claims::{Places, expected};
use crate::games::finite::Theory;
use crate::games::set::Set;
use crate::network::conv::{ConvNetwork, Judgement};
use crate::search::{Job, Report};
use crate::solve::{Finding, Solver};
pub(crate) use adviser::MEMO_SHARE;
use board::Board;
use learned::Eye;
pub use learned::HexPainter;
pub(crate) use learned::{HEX, shipped_network};
use solver::HexSolver;

/// The most rows and columns.
const MAX_HEX_SIDE: usize = 19;

type Cells = Set<6>;
/// 0 for Black and 1 for White.
type Colour = usize;

const COLOURS: [&str; 2] = ["b", "w"];
const SWAPPED: &str = ":swapped";

/// The move by which the second player takes over Black. Other moves are cells, row by row.
const SWAP: u16 = Cells::CAPACITY as u16;

#[derive(Debug)]
pub(crate) struct Hex {
    board: Board<6>,
    places: Places,
    has_swap: bool,
    is_rex: bool,
}

/// The parameters of a game of Hex or Rex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HexRules {
    /// Black joins the first to the last.
    pub rows: usize,
    /// White joins the first to the last.
    pub columns: usize,
    /// Whether the second player may take over the first stone.
    pub has_swap: bool,
}

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Position {
    stones: [Cells; 2],
    turn: Colour,
    is_swapped: bool,
    connected: Option<Colour>,
}

impl Hex {
    pub(crate) fn new(parameters: &mut Parameters<'_>, is_rex: bool) -> Result<Self, SpecError> {
        let side =
            parameters.unlisted_number("size", if is_rex { 4 } else { 11 }, 1..=MAX_HEX_SIDE)?;
        let rows = parameters.number("rows", side, 1..=MAX_HEX_SIDE)?;
        let columns = parameters.number("cols", side, 1..=MAX_HEX_SIDE)?;
        Ok(Self {
            board: Board::new(rows, columns),
            places: Places::grid((0..rows * columns).map(|cell| (cell % columns, cell / columns))),
            has_swap: parameters.one_of("swap", &["false", "true"], 0)? == 1,
            is_rex,
        })
    }

    pub(crate) fn rules(&self) -> HexRules {
        HexRules {
            rows: self.board.rows,
            columns: self.board.columns,
            has_swap: self.has_swap,
        }
    }

    /// Whether a network can judge the game.
    pub(crate) fn is_learned(&self) -> bool {
        !self.is_rex
    }

    fn empty(&self, position: &Position) -> Cells {
        self.board.all - position.stones[0] - position.stones[1]
    }

    fn may_swap(&self, position: &Position) -> bool {
        let [black, white] = position.stones;
        self.has_swap
            && !position.is_swapped
            && position.turn == 1
            && white.is_empty()
            && black.len() == 1
    }

    fn is_new(&self, position: &Position) -> bool {
        self.empty(position) == self.board.all
    }

    fn seat(position: &Position, colour: Colour) -> Seat {
        colour ^ usize::from(position.is_swapped)
    }
}

impl Position {
    fn owner(&self, cell: usize) -> Option<Colour> {
        self.stones.iter().position(|stones| stones.has(cell))
    }
}

impl Rules for Hex {
    type Position = Position;
    type Move = u16;

    fn initial(&self) -> Position {
        Position {
            stones: [Cells::EMPTY; 2],
            turn: 0,
            is_swapped: false,
            connected: None,
        }
    }

    fn mover(&self, position: &Position) -> Seat {
        Self::seat(position, position.turn)
    }

    fn ending(&self, position: &Position) -> Option<(Verdict, &'static str)> {
        let colour = position.connected?;
        let reason = [
            "Black has joined top and bottom",
            "White has joined left and right",
        ][colour];
        Some((
            Verdict::of((colour == position.turn) != self.is_rex),
            reason,
        ))
    }

    fn moves(&self, position: &Position, out: &mut Vec<u16>) {
        out.extend(self.empty(position).members().map(|cell| cell as u16));
        out.extend(self.may_swap(position).then_some(SWAP));
    }

    fn play(&self, position: &Position, mv: u16) -> Position {
        let (mut next, colour) = (*position, position.turn);
        if mv == SWAP {
            next.is_swapped = true;
            return next;
        }
        next.stones[colour] |= Cells::of(mv.into());
        let (group, _) = self.board.flood(Cells::of(mv.into()), next.stones[colour]);
        next.connected = self.board.edges[colour]
            .iter()
            .all(|edge| edge.meets(group))
            .then_some(colour);
        next.turn = 1 - colour;
        next
    }

    /// In Hex it connects, or else blocks. In Rex it is the last cell that does not connect.
    fn forcing_move(&self, position: &Position) -> Option<u16> {
        let empty = self.empty(position);
        let joining = |colour: Colour| self.board.joining(colour, position.stones[colour]) & empty;
        let cell = if self.may_swap(position) {
            None
        } else if self.is_rex {
            Some(empty - joining(position.turn))
                .filter(|safe| safe.len() == 1)?
                .first()
        } else {
            (joining(position.turn).first()).or_else(|| joining(1 - position.turn).first())
        };
        cell.map(|cell| cell as u16)
    }

    /// The lead in stones that are needed to connect, and half a stone for the move.
    fn evaluate(&self, position: &Position) -> i32 {
        let needs = |colour: Colour| self.board.stones_needed(colour, position.stones) as i32;
        let lead = 100 * (needs(1 - position.turn) - needs(position.turn)) + 50;
        if self.is_rex { -lead } else { lead }
    }

    fn read_position(&self, text: &str) -> Result<Position, FenError> {
        let unswapped = text.strip_suffix(SWAPPED).filter(|_| self.has_swap);
        let (turn, lists) = unswapped
            .unwrap_or(text)
            .split_once(':')
            .unwrap_or_default();
        let turn = COLOURS.iter().position(|it| it.eq_ignore_ascii_case(turn));
        let turn = turn.ok_or_else(|| expected("b: or w:", text))?;
        let stones = self.places.read(lists)?.map(Cells::from_iter);
        Ok(Position {
            stones,
            turn,
            is_swapped: unswapped.is_some(),
            connected: (0..2).find(|&colour| self.board.is_connected(colour, stones[colour])),
        })
    }

    fn write_position(&self, position: &Position) -> String {
        let text = (self.places).write(COLOURS[position.turn], |cell| position.owner(cell));
        text + if position.is_swapped { SWAPPED } else { "" }
    }

    fn move_name(&self, _: &Position, mv: u16) -> String {
        self.places
            .names
            .get(usize::from(mv))
            .map_or("swap", String::as_str)
            .to_owned()
    }

    fn cells(&self, position: &Position) -> Vec<Cell> {
        let stone = |colour| (Self::seat(position, colour), ["black", "white"][colour]);
        self.places.cells(|cell| position.owner(cell).map(stone))
    }

    fn move_slot(&self, mv: u16) -> usize {
        mv.into()
    }

    fn symmetric_key(&self, position: &Position) -> u64 {
        let last = self.board.all.len() - 1;
        let turned = Position {
            stones: position
                .stones
                .map(|it| it.members().map(|cell| last - cell).collect()),
            ..*position
        };
        hash_of(position).min(hash_of(&turned))
    }

    fn has_draws(&self) -> bool {
        false
    }
}

impl Theory<Position, u16> for Hex {
    fn playout(
        &self,
        position: &Position,
        random: &mut Random,
        owners: &mut Owners,
    ) -> Option<Seat> {
        (!self.may_swap(position)).then(|| playout::run(self, position, random, owners))
    }

    fn solver(&self, bytes: usize) -> Option<Box<dyn Solver<Position, u16> + '_>> {
        Some(match self.board.all.len() {
            _ if self.is_rex => return None,
            ..=64 => Box::new(HexSolver::<1>::new(self, bytes)),
            65..=128 => Box::new(HexSolver::<2>::new(self, bytes)),
            _ => Box::new(HexSolver::<6>::new(self, bytes)),
        })
    }

    fn judge(&self, position: &Position, network: &ConvNetwork) -> Option<Judgement> {
        let mut eye = Eye::new(&self.board);
        Some(
            eye.judge(network, &self.board, position.stones, position.turn)
                .clone(),
        )
    }

    fn search_by(&self, network: &ConvNetwork, position: &Position, job: Job<'_>) -> Report {
        match self.board.all.len() {
            ..=64 => adviser::search::<1>(self, position, network, job),
            65..=128 => adviser::search::<2>(self, position, network, job),
            _ => adviser::search::<6>(self, position, network, job),
        }
    }

    fn theorem(&self, position: &Position) -> Option<Finding<u16>> {
        (!self.is_rex).then(|| theorems::of(self, position))?
    }
}
