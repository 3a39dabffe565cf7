//! Checks each value against those after its moves, one state at a time and by the engine's rules.

use damka_engine::otrio::{Board, End, Ranking, each, is_affordable};
use rayon::prelude::*;

use super::end_of;
use super::folder::LayerFolder;
use super::induction::Successor;
use super::layer::{Layer, Part};
use crate::error::TableError;

impl LayerFolder {
    /// `progress` gets the states of each class that is sound.
    pub fn verify(&self, part: Part, progress: &(dyn Fn(u64) + Sync)) -> Result<(), TableError> {
        let check = |class| {
            self.verify_class(part, class)
                .map(|()| progress(part.places(class).len() as u64))
        };
        part.classes().into_par_iter().try_for_each(check)
    }

    fn verify_class(&self, part: Part, number: usize) -> Result<(), TableError> {
        let (layer, class) = (part.layer, part.layer.class(number));
        let (values, mut place) = self.stretch(layer, number)?;
        let successors = Successor::all(layer, class.first, &|layer, class| {
            self.stretch(layer, class)
        })?;
        let (ranking, next) = (
            Ranking::new(layer.mover(), 3, self.preference),
            layer.next(),
        );
        for &second in &class.seconds {
            let subsets = layer.subsets(class.first | second);
            for third in layer.patterns.iter().map(|&pattern| subsets.slots(pattern)) {
                let board = is_affordable(third)
                    .then(|| Board::new(&[class.first, second, third], layer.mover()));
                let expected = board.map_or(End::DRAW, |board| {
                    by_moves(&board, &ranking, next, &successors)
                });
                if end_of(values.get(place)) != expected {
                    let words = |end: End| {
                        end.winner().map_or("a draw".to_owned(), |seat| {
                            format!("a win for p{}", seat + 1)
                        })
                    };
                    return Err(TableError::Inconsistent {
                        path: self.file(part),
                        fen: Board::new(&[class.first, second, third], layer.mover()).to_string(),
                        stored: words(end_of(values.get(place))),
                        expected: words(expected),
                    });
                }
                place += 1;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn by_moves(
    board: &Board,
    ranking: &Ranking,
    next: Option<&Layer>,
    successors: &[Successor],
) -> End {
    let after = |slot| {
        let board = board.play(slot);
        if board.moves() == 0 {
            return board.winner().map_or(End::DRAW, End::win);
        }
        let (successor, pieces) = (
            Successor::after(successors, slot),
            [0, 1, 2].map(|it| board.pieces()[it]),
        );
        let place = next.and_then(|next| next.place_in(&successor.class, pieces));
        end_of(successor.get(place.expect("the next layer has every game that goes on")))
    };
    let best = each(board.moves())
        .map(after)
        .min_by_key(|end| ranking.ends().iter().position(|it| it == end));
    best.unwrap_or_else(|| board.winner().map_or(End::DRAW, End::win))
}
