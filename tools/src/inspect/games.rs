//! `damka games`

use damka_engine::{DrawRules, GameSpec, catalog};
use serde_json::json;

use crate::failure::Outcome;
use crate::flags::OutputFlag;

const TEXT_WIDTH: usize = 76;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Show this game only
    #[arg(long, value_name = "SPEC")]
    game: Option<GameSpec>,
    #[command(flatten)]
    output: OutputFlag,
}

pub(super) fn run(args: &Args) -> Outcome {
    for entry in catalog() {
        if args
            .game
            .as_ref()
            .is_some_and(|game| game.name() != entry.name)
        {
            continue;
        }
        let mut text = entry.name.to_owned();
        if !entry.aliases.is_empty() {
            text += &format!(" (also {})", entry.aliases.join(", "));
        }
        let json = json!({
            "name": entry.name,
            "aliases": entry.aliases,
            "players": entry.spec.seats(),
            "fen": entry.spec.start(DrawRules::default()).fen(),
            "rules": entry.summary,
        });
        args.output.print(text + &indented(&entry.summary), json)?;
    }
    Ok(())
}

/// A paragraph on lines of its own.
fn indented(paragraph: &str) -> String {
    let mut text = String::new();
    let mut column = TEXT_WIDTH;
    for word in paragraph.split(' ') {
        if column + word.len() >= TEXT_WIDTH {
            text += "\n   ";
            column = 0;
        }
        text = text + " " + word;
        column += 1 + word.len();
    }
    text
}
