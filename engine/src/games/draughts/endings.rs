//! The rules as endgame tables need them: positions by seat, and moves forwards and backwards.

use super::bits::{Bit, Bits};
use super::counts::Streak;
use super::family::{Family, FamilyName, each_direction, family_of};
use super::position::{Move, Position};
use super::rules::Draughts;
use super::variant::{Goal, Priority, Promotion, Variant};
use crate::game::{DrawRules, Game, Notation, Seat, Tactics, Verdict};

/// A position without its draw counters. The arrays are by seat, and seat 0 moves up the bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending<B> {
    /// The squares of the men.
    pub men: [B; 2],
    /// The squares of the kings.
    pub kings: [B; 2],
    /// The seat to move.
    pub mover: Seat,
    /// In Frisian draughts: the king that a side has just moved, and how many times in a row.
    pub streaks: [(Bit, u8); 2],
}

/// What the index of a table has to know about a variant.
#[derive(Clone, Debug)]
pub struct Geometry<B> {
    /// The squares of each row, from seat 0's edge. Half a turn of the board reverses their bits,
    /// and a diagonal step shifts them by 6 or 7.
    pub rows: Vec<B>,
    /// Whether a man can step sideways, and so back again.
    pub has_sideways_men: bool,
    /// Whether a king's moves in a row are limited.
    pub has_streaks: bool,
    /// Whether the rules are those of a compiled family on a board of up to 10 x 10, in which all moves
    /// are diagonal and no king's are limited.
    pub is_plain: bool,
    /// Whether a king moves over any number of empty squares.
    pub has_flying_kings: bool,
    /// False where the first king ends the game.
    pub has_kings: bool,
}

/// One variant's rules. A move is *reversible* unless it captures or advances a man.
pub trait EndingRules<B>: Send {
    /// The board.
    fn geometry(&self) -> Geometry<B>;

    /// Whether the mover has to capture.
    fn is_forced(&self, ending: &Ending<B>) -> bool;

    /// The empty squares on which one more king of `seat` leaves the mover with a capture.
    fn forcing_squares(&self, ending: &Ending<B>, seat: Seat) -> B;

    /// Whether a mover without a legal move has won.
    fn wins_when_stuck(&self, ending: &Ending<B>) -> bool;

    /// Appends the position after each legal move, and whether that move is reversible.
    fn successors(&mut self, ending: &Ending<B>, out: &mut Vec<(Ending<B>, bool)>);

    /// Appends the positions after the moves that are not reversible, and counts the other moves.
    fn exits(&mut self, ending: &Ending<B>, out: &mut Vec<Ending<B>>) -> usize;

    /// Appends the positions that lead here by a reversible move, or would if they had no capture.
    fn predecessors(&self, ending: &Ending<B>, out: &mut Vec<Ending<B>>);

    /// The position as people write it.
    fn fen(&self, ending: &Ending<B>) -> String;
}

impl Variant {
    /// `B` has to hold the board: 128 bits if it [is wide](Self::is_wide), and else 64.
    pub fn ending_rules<B: Bits>(&'static self) -> Box<dyn EndingRules<B>> {
        family_of!(self, F => Box::new(Mover::<F> {
            rules: Draughts::new(self, DrawRules::None),
            moves: Vec::new(),
        }))
    }

    /// Whether the board takes more than 64 bits.
    pub fn is_wide(&self) -> bool {
        family_of!(self, F => <F as Family>::Bits::WIDTH > 64)
    }

    /// What the names of its tables start with. Other rules never meet the same files.
    pub fn table_name(&self) -> &'static str {
        self.origin.table_name.unwrap_or(self.name)
    }

    /// Everything that the values in its tables depend on. Stored tables hold a checksum of this
    /// text, so it may change only with the rules.
    pub fn rules_of_play(&self) -> String {
        let family = match self.family {
            FamilyName::Flying => 0,
            FamilyName::Wide => 1,
            FamilyName::Spanish => 2,
            FamilyName::Short => 3,
            FamilyName::Frisian => 4,
            FamilyName::Thai => 5,
            FamilyName::Turkish => 6,
            FamilyName::AnyDark(_) | FamilyName::AnyWide(_) => 7,
            FamilyName::AnyFull(_) => 8,
        };
        let priority = match self.priority {
            Priority::Free => 0,
            Priority::MostPieces => 1,
            Priority::KingFirst => 2,
            Priority::MostPiecesThenKings => 3,
            Priority::Italian => 4,
            Priority::Frisian => 5,
        };
        let promotion = u8::from(self.promotion == Promotion::InPassing);
        let goal = match self.goal {
            Goal::LastMove => 0,
            Goal::Giveaway => 1,
            Goal::FirstKing => 2,
        };
        let mut size = self.columns().to_string();
        if self.rows() != self.columns() || self.family.is_general() {
            size += &format!("x{} {:?}", self.rows(), self.family.gait().numbers());
        }
        let (men, halts) = (self.men_capture_kings, self.halts_behind_king);
        format!("{size} [{family}, {priority}, {promotion}] {goal} {men} {halts}")
    }
}

impl<F: Family> Draughts<F> {
    #[inline(always)]
    pub(super) fn ending_of<B: Bits>(position: &Position<F::Bits>) -> Ending<B> {
        // Arrays are written out, since `map` is not always inlined.
        let (
            Position {
                own, enemy, kings, ..
            },
            [near, far],
        ) = (*position, position.counts.streaks());
        let (first, second, near, far) = match position.mover() {
            0 => (own, enemy, near, far),
            _ => (enemy, own, far, near),
        };
        Ending {
            men: [(first & !kings).resized(), (second & !kings).resized()],
            kings: [(first & kings).resized(), (second & kings).resized()],
            mover: position.mover(),
            streaks: [(near.king(), near.count()), (far.king(), far.count())],
        }
    }

    #[inline(always)]
    fn position_from<B: Bits>(ending: &Ending<B>) -> Position<F::Bits> {
        let (mover, waiter) = (ending.mover & 1, !ending.mover & 1);
        let side = |seat: Seat| (ending.men[seat] | ending.kings[seat]).resized();
        let kings = (ending.kings[0] | ending.kings[1]).resized();
        let mut position = Position::new(side(mover), side(waiter), kings, mover);
        if F::GAIT.is_none_or(|gait| gait.limits_king_moves) {
            // Without a count, the square means nothing.
            let streak = |(king, count): (Bit, u8)| Streak::new(king * u8::from(count > 0), count);
            let streaks = [
                streak(ending.streaks[mover]),
                streak(ending.streaks[waiter]),
            ];
            position.counts = position.counts.with_streaks(streaks);
        }
        position
    }
}

struct Mover<F: Family> {
    rules: Draughts<F>,
    moves: Vec<Move<F::Bits>>,
}

impl<F: Family, B: Bits> EndingRules<B> for Mover<F> {
    fn geometry(&self) -> Geometry<B> {
        let (variant, gait) = (self.rules.variant, self.rules.gait());
        let row = |row| Draughts::<F>::select(variant, &|_, y| y == row).resized();
        Geometry {
            rows: (0..variant.rows()).map(row).collect(),
            has_sideways_men: self.rules.gait().has_sideways_men(),
            has_streaks: self.rules.gait().limits_king_moves,
            is_plain: F::PITCH == 13 && !F::IS_GENERAL && !gait.limits_king_moves,
            has_flying_kings: self.rules.gait().flies(),
            has_kings: variant.goal != Goal::FirstKing,
        }
    }

    fn is_forced(&self, ending: &Ending<B>) -> bool {
        self.rules.is_forced(&Draughts::<F>::position_from(ending))
    }

    fn forcing_squares(&self, ending: &Ending<B>, seat: Seat) -> B {
        let (rules, position) = (&self.rules, &Draughts::<F>::position_from(ending));
        let (empty, mut squares) = (rules.empty(position), F::Bits::NONE);
        let reach = |from: Bit, direction| match self.rules.gait().flies() {
            _ if !rules.kings_capture_towards(direction) => F::Bits::NONE,
            true => F::slide(from, direction, empty),
            false => F::step(F::Bits::of(from), direction),
        };
        each_direction!(direction in F::CAPTURE_DIRECTIONS => {
            let before_room = F::step(empty, -direction);
            let men = position.own & !position.kings;
            let men = men & self.rules.man_capture_mask(position, direction);
            // A capture that is there already remains unless the new king is in its way.
            let mut attacked = F::step(men, direction);
            for victim in (attacked & rules.prey_of_men(position) & before_room).members() {
                squares |= !F::step(F::Bits::of(victim), direction);
            }
            attacked = attacked & !rules.king_immunity;
            for from in (position.own & position.kings).members() {
                let victim = self.rules.king_target(from, direction, empty) & position.enemy & before_room;
                let way = reach(from, direction);
                squares |= (!(way | F::step(victim, direction))).only_if(victim.any());
                attacked |= way;
            }
            if seat == ending.mover {
                for victim in (position.enemy & before_room).members() {
                    squares |= reach(victim, -direction);
                }
            } else {
                squares |= attacked & before_room;
            }
        });
        (squares & empty).resized()
    }

    fn wins_when_stuck(&self, ending: &Ending<B>) -> bool {
        self.rules.verdict(&Draughts::<F>::position_from(ending)) == Verdict::Win
    }

    fn successors(&mut self, ending: &Ending<B>, out: &mut Vec<(Ending<B>, bool)>) {
        let position = Draughts::<F>::position_from(ending);
        self.moves.clear();
        self.rules.list_moves(&position, &mut self.moves);
        out.extend(self.moves.iter().map(|&mv| {
            let next = self.rules.play(&position, mv);
            (
                Draughts::<F>::ending_of(&next),
                next.counts.reversible() > 0,
            )
        }));
    }

    fn exits(&mut self, ending: &Ending<B>, out: &mut Vec<Ending<B>>) -> usize {
        let (rules, position) = (&self.rules, &Draughts::<F>::position_from(ending));
        if rules.is_broken_through(position) {
            return 0;
        }
        self.moves.clear();
        if rules.can_capture(position) {
            rules.captures(position, &mut self.moves);
        }
        let mut reversible = self.moves.len();
        if self.moves.is_empty() || rules.gait().is_capture_optional {
            // The kings' moves are only counted, so here the kings are mere obstacles.
            let men = position.own & !position.kings;
            let others = position.occupied() ^ men;
            let men_alone = Position::new(men, others, F::Bits::NONE, position.mover());
            rules.plain_moves(&men_alone, &mut self.moves);
            reversible += rules.count_plain_moves(position);
        }
        for &mv in &self.moves {
            let next = rules.play(position, mv);
            if next.counts.reversible() == 0 {
                out.push(Draughts::<F>::ending_of(&next));
                reversible -= 1;
            }
        }
        reversible
    }

    fn predecessors(&self, ending: &Ending<B>, out: &mut Vec<Ending<B>>) {
        let seat = !ending.mover & 1;
        let empty = self.rules.empty(&Draughts::<F>::position_from(ending));
        let has_streak = self.rules.gait().limits_king_moves && ending.men[seat].any();
        let (last_moved, times) = ending.streaks[seat];
        for king in ending.kings[seat].members() {
            if has_streak && (king != last_moved || times == 0) {
                continue;
            }
            for from in self.rules.king_steps(king, empty).members() {
                let mut before = *ending;
                before.mover = seat;
                before.kings[seat] = ending.kings[seat] ^ B::of(king) ^ B::of(from);
                before.streaks[seat] = if times > 1 { (from, times - 1) } else { (0, 0) };
                out.push(before);
                if has_streak && times == 1 {
                    // The move may also have ended another king's streak.
                    for other in (ending.kings[seat] ^ B::of(king)).members() {
                        for count in 1..=Streak::LIMIT {
                            before.streaks[seat] = (other, count);
                            out.push(before);
                        }
                    }
                }
            }
        }
        for man in ending.men[seat]
            .only_if(self.rules.gait().has_sideways_men())
            .members()
        {
            let at = F::Bits::of(man);
            for from in ((F::step(at, 1) | F::step(at, -1)) & empty).members() {
                let mut before = *ending;
                before.mover = seat;
                before.men[seat] = ending.men[seat] ^ B::of(man) ^ B::of(from);
                out.push(before);
            }
        }
    }

    fn fen(&self, ending: &Ending<B>) -> String {
        let position = Draughts::<F>::position_from(ending);
        self.rules.write_position(&position)
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_forcing_squares_are_those_where_a_king_makes_a_position_forced() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let is_fit =
            |it: &&Variant| it.goal != Goal::FirstKing && !it.family.gait().is_capture_optional;
        for variant in Variant::known().filter(is_fit) {
            let rules = variant.ending_rules::<u128>();
            let rows = rules.geometry().rows;
            let board = Vec::from_iter(rows.iter().flat_map(|row| row.members()));
            for _ in 0..2_000 {
                let mut ending = Ending {
                    men: [0; 2],
                    kings: [0; 2],
                    mover: random.random_range(0..2),
                    streaks: [(0, 0); 2],
                };
                let count = random.random_range(1..8);
                let taken = Vec::from_iter(board.choose_multiple(&mut random, count));
                for &&bit in &taken {
                    let seat = random.random_range(0..2);
                    match random.random() || rows[(rows.len() - 1) * (1 - seat)].has(bit) {
                        true => ending.kings[seat] |= 1 << bit,
                        false => ending.men[seat] |= 1 << bit,
                    }
                }
                let seat = random.random_range(0..2);
                let forces = |&&bit: &&Bit| {
                    let mut fuller = ending;
                    fuller.kings[seat] |= 1 << bit;
                    !taken.contains(&&bit) && rules.is_forced(&fuller)
                };
                let expected: u128 = board.iter().filter(forces).map(|bit| 1 << bit).sum();
                let found = rules.forcing_squares(&ending, seat);
                assert_eq!(found, expected, "{} {ending:?} {seat}", variant.name());
            }
        }
    }
}
