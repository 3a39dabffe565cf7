//! Writes up a game that has ended.

use damka_engine::draughts::Colour;
use damka_engine::{GameSpec, GameState, Score};
use damka_protocol::client::{Fault, FaultKind, Reply};
use damka_protocol::hex::Sgf;
use damka_protocol::pdn::{self, Element};

use crate::referee::{Conduct, Ending, PlayedMove, Ruling, Sheet};
use crate::results::{FinishedGame, SeatResult, score};
use crate::settings::{EngineSettings, GENERIC, PdnStyle, Settings};

/// Where a game has begun.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    Known(&'a dyn GameState),
    /// What follows `position` in UGI.
    Generic(&'a str),
}

/// A game with its place in the match.
pub(super) struct Record<'a> {
    pub(super) settings: &'a Settings,
    pub(super) number: u64,
    /// From 0.
    pub(super) round: u64,
    pub(super) seating: &'a [usize],
    pub(super) start: Start<'a>,
    pub(super) sheet: &'a Sheet,
    pub(super) ending: &'a Ending,
}

impl Record<'_> {
    pub(super) fn finished_game(&self, final_fen: String) -> FinishedGame {
        let payoffs = self.ending.payoffs(self.seating.len());
        let mut conduct = self.sheet.conduct.clone();
        if let Ending::Forfeited(seat, fault) = self.ending {
            conduct[*seat] += &Conduct::of_fault(fault.kind);
        }
        let pdn = self.settings.files.pdn.as_ref().map(|_| {
            self.sgf(&payoffs)
                .unwrap_or_else(|| self.pdn(&payoffs).to_string())
        });
        let seats =
            (self.seating.iter().zip(payoffs).zip(conduct)).map(|((&engine, payoff), conduct)| {
                SeatResult {
                    engine,
                    payoff,
                    conduct,
                }
            });
        FinishedGame {
            number: self.number,
            seats: seats.collect(),
            reason: self.reason(),
            plies: self.sheet.moves.len(),
            course: self.sheet.course,
            final_fen,
            pdn: pdn.unwrap_or_default(),
        }
    }

    /// What `-check-mate-pvs` has found.
    pub(super) fn warnings(&self) -> Vec<String> {
        let moves = (1..)
            .zip(&self.sheet.moves)
            .filter(|_| self.settings.checks.lines);
        Vec::from_iter(moves.filter_map(|(ply, played)| {
            let (name, flaw) = (&self.engine(played.seat).name, played.pv_flaw?);
            Some(format!(
                "{name}, game {}: its line at ply {ply} {flaw}",
                self.number
            ))
        }))
    }

    /// The lines of `-show-latency`.
    pub(super) fn remarks(&self) -> Vec<String> {
        let moves = self
            .sheet
            .moves
            .iter()
            .filter(|_| self.settings.checks.latency);
        Vec::from_iter(moves.filter_map(|played| {
            let (name, reply) = (&self.engine(played.seat).name, played.reply.as_ref()?);
            let [elapsed, own] = [reply.elapsed, reply.info.time?].map(|it| it.as_millis() as i128);
            let latency = elapsed - own;
            Some(format!(
                "Engine {name} latency: {latency}ms (elapsed: {elapsed}, reported: {own})"
            ))
        }))
    }

    fn engine(&self, seat: usize) -> &EngineSettings {
        &self.settings.engines[self.seating[seat]]
    }

    fn reason(&self) -> String {
        let name = |seat: &usize| &self.engine(*seat).name;
        match self.ending {
            Ending::Rules(_, reason) => reason.clone(),
            Ending::Adjudicated(Ruling::Level) => "Draw by adjudication".to_owned(),
            Ending::Adjudicated(Ruling::TooLong) => "Draw by adjudication: move limit".to_owned(),
            Ending::Adjudicated(Ruling::Lost(seat)) => {
                format!("{} loses by adjudication", name(seat))
            }
            Ending::Resigned(seat) => format!("{} resigns", name(seat)),
            Ending::Forfeited(seat, Fault { kind, detail, .. }) => {
                // These are fastchess's words, by which OpenBench counts the faults.
                let words = match kind {
                    FaultKind::TimeLoss => " loses on time",
                    FaultKind::IllegalMove => " makes an illegal move",
                    FaultKind::Hang | FaultKind::Flood => "'s connection stalls",
                    FaultKind::Crash | FaultKind::NoStart => " disconnects",
                };
                format!("{}{words} ({kind}: {detail})", name(seat))
            }
        }
    }

    fn termination(&self) -> String {
        match self.ending {
            Ending::Rules(..) | Ending::Resigned(_) => "normal".to_owned(),
            Ending::Adjudicated(_) => "adjudication".to_owned(),
            Ending::Forfeited(_, fault) if fault.kind == FaultKind::TimeLoss => {
                "time forfeit".to_owned()
            }
            Ending::Forfeited(_, fault)
                if self.settings.checks.is_test_env && fault.kind != FaultKind::IllegalMove =>
            {
                "abandoned".to_owned()
            }
            Ending::Forfeited(_, fault) => fault.kind.to_string(),
        }
    }

    /// The game as SGF, if that is wanted.
    fn sgf(&self, payoffs: &[f64]) -> Option<String> {
        let style = &self.settings.files.pdn_style;
        let (Start::Known(start), true) = (self.start, style.is_sgf) else {
            return None;
        };
        let names = || self.sheet.moves.iter().map(|it| it.name.as_str());
        let mut sgf = Sgf::of_moves(start, names())?;
        // SGF names the players by the colours that they start with, whether or not they swap.
        let black = usize::from(start.fen().ends_with(":swapped"));
        let manner = match self.ending {
            Ending::Resigned(_) => "Resign",
            Ending::Forfeited(_, fault) if fault.kind == FaultKind::TimeLoss => "Time",
            Ending::Forfeited(..) => "Forfeit",
            Ending::Rules(..) | Ending::Adjudicated(_) => "",
        };
        let result = match payoffs[black] - payoffs[1 - black] {
            0.0 => "Void".to_owned(),
            lead => format!("{}+{manner}", if lead > 0.0 { 'B' } else { 'W' }),
        };
        sgf.info = vec![
            (
                "EV",
                style.event.clone().unwrap_or("damka match".to_owned()),
            ),
            (
                "DT",
                jiff::Timestamp::now().strftime("%Y-%m-%d").to_string(),
            ),
            ("RO", (self.round + 1).to_string()),
            ("PB", self.engine(black).name.clone()),
            ("PW", self.engine(1 - black).name.clone()),
            ("RE", result),
            ("GC", self.reason()),
        ];
        Some(format!("{sgf}\n"))
    }

    fn pdn(&self, payoffs: &[f64]) -> pdn::Game {
        let style = &self.settings.files.pdn_style;
        let mut pdn = self.tags(payoffs);
        if let Start::Generic(opening) = self.start {
            let moves = opening.split_once(" moves ").map_or("", |it| it.1);
            let moves = Vec::from_iter(moves.split_whitespace());
            // Only the seat after the opening is known, so its moves are taken to alternate.
            let next_seat = self.sheet.moves.first().map_or(0, |it| it.seat);
            for (nth, name) in moves.iter().enumerate() {
                pdn.push_text((*name).to_owned(), (next_seat + moves.len() - nth) % 2 == 1);
            }
        }
        for played in &self.sheet.moves {
            pdn.push_text(played.name.clone(), played.seat != 0);
            if !style.minimal {
                pdn.body.push(Element::Comment(comment(played, style)));
            }
        }
        match pdn.body.last_mut() {
            Some(Element::Comment(text)) => *text = format!("{text}, {}", self.reason()),
            _ if style.minimal => {}
            _ => pdn.body.push(Element::Comment(self.reason())),
        }
        pdn
    }

    fn tags(&self, payoffs: &[f64]) -> pdn::Game {
        let style = &self.settings.files.pdn_style;
        let variant = self.settings.game.as_ref().and_then(GameSpec::variant);
        let black_starts = variant.is_some_and(|it| it.first_mover() == Colour::Black);
        let sides = [
            ("White", usize::from(black_starts)),
            ("Black", usize::from(!black_starts)),
            ("Player3", 2),
            ("Player4", 3),
        ];
        let sides = &sides[..payoffs.len()];
        let now = jiff::Timestamp::now();

        let mut pdn = pdn::Game::default();
        pdn.set_tag("Event", style.event.as_deref().unwrap_or("damka match"));
        pdn.set_tag("Site", style.site.as_deref().unwrap_or("?"));
        pdn.set_tag("Date", now.strftime("%Y.%m.%d").to_string());
        pdn.set_tag("Round", (self.round + 1).to_string());
        for &(side, seat) in sides {
            pdn.set_tag(side, &self.engine(seat).name);
        }
        // The result belongs here, but its form depends on the game type.
        pdn.set_tag("Result", "*");
        match self.start {
            Start::Known(start) => pdn.set_start(start),
            Start::Generic(opening) => {
                pdn.set_tag("Variant", GENERIC);
                let position = opening.split_once(" moves ").map_or(opening, |it| it.0);
                if let Some(fen) = position.strip_prefix("fen ") {
                    pdn.set_tag("FEN", fen);
                }
            }
        }
        match payoffs {
            [first, _] => pdn.set_result(*first),
            _ => pdn.set_tag("Result", score(payoffs.iter().copied())),
        }
        pdn.set_tag("GameNumber", self.number.to_string());
        pdn.set_tag("PlyCount", self.sheet.moves.len().to_string());
        pdn.set_tag("Termination", self.termination());
        if style.minimal {
            return pdn;
        }
        pdn.set_tag("UTCTime", now.strftime("%H:%M:%S").to_string());
        for &(side, seat) in sides {
            let pace = &self.engine(seat).pace;
            // The standard's tag has room only for whole seconds, and for moves or an increment.
            let control = pace.time_control.map(|control| control.to_string());
            let is_standard =
                |it: &String| !(it.contains('.') || it.contains('/') && it.contains('+'));
            match control.filter(is_standard) {
                Some(control) => pdn.set_tag(&format!("TimeControl{side}"), control),
                None => pdn.set_tag(&format!("{side}Limits"), pace.to_string()),
            }
            let used = self.sheet.conduct[seat].seconds();
            pdn.set_tag(&format!("{side}Seconds"), format!("{used:.3}"));
        }
        pdn
    }
}

/// `+0.12/9 0.021s`: the mover's score in men, the depth and the time, as in fastchess.
fn comment(played: &PlayedMove, style: &PdnStyle) -> String {
    let Some(Reply {
        info,
        elapsed,
        heard,
        ..
    }) = &played.reply
    else {
        return "book".to_owned();
    };
    let seconds = elapsed.as_secs_f64();
    let depth = info.depth.unwrap_or(0);
    let search = match info.score {
        Some(Score::Eval(value)) => format!("{:+.2}/{depth} ", f64::from(value) / 100.0),
        Some(Score::Win(plies)) => format!("+M{plies}/{depth} "),
        Some(Score::Loss(plies)) => format!("-M{plies}/{depth} "),
        _ => String::new(),
    };
    let nodes_if = |wanted: bool| info.nodes.filter(|_| wanted);
    let parts = [
        Some(format!("{search}{seconds:.3}s")),
        (played.time_left.filter(|_| style.time_left))
            .map(|left| format!("tl={:.3}s", left.as_secs_f64())),
        (info.time.filter(|_| style.latency))
            .map(|own| format!("latency={:.3}s", seconds - own.as_secs_f64())),
        nodes_if(style.nodes).map(|nodes| format!("n={nodes}")),
        (info.selective_depth.filter(|_| style.selective_depth)).map(|it| format!("sd={it}")),
        nodes_if(style.speed).map(|nodes| format!("nps={:.0}", nodes as f64 / seconds)),
        (info.hash_full.filter(|_| style.hash_full)).map(|it| format!("hashfull={it}")),
        (info.table_hits.filter(|_| style.table_hits)).map(|it| format!("tbhits={it}")),
        style.pv.then(|| format!("pv=\"{}\"", played.pv.join(" "))),
    ];
    let is_wanted = |line: &&String| style.patterns.iter().any(|it| it.is_match(line));
    let lines = heard.iter().map(|it| &it.text).filter(is_wanted);
    let lines = lines.map(|line| format!("line=\"{}\"", line.replace(char::is_control, " ")));
    Vec::from_iter(parts.into_iter().flatten().chain(lines)).join(", ")
}
