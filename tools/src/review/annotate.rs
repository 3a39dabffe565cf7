//! A review, written into its game.

use std::mem;

use damka_engine::{DrawRules, Score};
use damka_protocol::pdn::{Element, Game};

use super::judgement::{Review, Step};

/// Everything that the game had stays.
pub(super) fn add_review(game: &mut Game, review: &Review) {
    if review.steps.is_empty() {
        return;
    }
    let (mut steps, mut pending) = (review.steps.iter(), Vec::new());
    for mut element in mem::take(&mut game.body) {
        // A move's own comments and glyphs stay next to it.
        if matches!(element, Element::Move(_) | Element::Setup(_)) {
            game.body.append(&mut pending);
        }
        if let Element::Move(played) = &mut element
            && let Some(step) = steps.next()
        {
            let mut comment = format!("[%eval {}]", evaluation(step));
            if let Some(mark) = step.mark() {
                comment += &format!(" {}", step.remark(mark));
                if played.strength.is_empty() {
                    played.strength = mark.sign().to_owned();
                }
            }
            pending.push(Element::Comment(comment));
            pending.extend(step.mark().map(|_| better_line(step)));
        }
        game.body.push(element);
    }
    game.body.append(&mut pending);
    game.body.extend(
        review
            .players
            .iter()
            .map(|player| Element::Comment(player.to_string())),
    );
    if game.tag("Annotator").is_none() {
        game.set_tag("Annotator", concat!("damka ", env!("CARGO_PKG_VERSION")));
    }
    game.tidy(&mut *review.spec.start(DrawRules::None));
}

/// For the first player: in men, or `#` and the moves to the end.
fn evaluation(step: &Step) -> String {
    let sign = [1, -1][step.seat()];
    let moves = |plies: u32| sign * plies.div_ceil(2) as i32;
    match step.score {
        Score::Eval(value) | Score::Table(value) => {
            format!("{:.2}", f64::from(sign * value) / 100.0)
        }
        Score::Win(plies) => format!("#{}", moves(plies)),
        lost => format!("#{}", -moves(lost.plies_to_end().unwrap_or(0))),
    }
}

fn better_line(step: &Step) -> Element {
    let (mut line, mut state) = (Game::default(), step.before.fork());
    for &id in &step.best.moves {
        line.push_move(&*state, id);
        state.play(id);
    }
    for element in &mut line.body {
        if let Element::Move(played) = element
            && let Some(number) = &mut played.number
        {
            number.number = (number.number - 1).saturating_add(step.number);
        }
    }
    Element::Variation(line.body)
}
