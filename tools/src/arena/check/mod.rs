//! `damka check-engine`: walks an engine through its protocol, and shows where it stumbles.

mod probe;
mod steps;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use damka_engine::{DrawRules, GameSpec};
use damka_protocol::client::{Client, Evidence, Launch, Protocol};
use serde_json::json;

use super::pace::Seconds;
use super::program;
use crate::failure::{Failure, Outcome};
use probe::{Probe, Stumble};
use steps::STEPS;

/// The lines shown of a failing exchange, and of stderr.
const SHOWN_LINES: usize = 24;

/// Check that an engine follows Hub or UGI
///
/// Each step has a deadline. After a failure the exchange is shown and the engine is restarted.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  damka check-engine --proto hub --dir engines/scan ./scan hub")]
pub(crate) struct Args {
    /// The protocol [default: hub if that is the engine's first argument, else whichever it answers]
    #[arg(long, value_enum, alias = "protocol")]
    proto: Option<Dialect>,
    /// The game to test it with
    #[arg(long, value_name = "SPEC", default_value_t, value_parser = GameSpec::load)]
    game: GameSpec,
    /// The engine's working directory
    #[arg(long, value_name = "DIRECTORY")]
    dir: Option<PathBuf>,
    /// An engine option; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    option: Vec<(String, String)>,
    /// The longest wait for any answer
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    timeout: Seconds,
    /// Print a JSON object for each step
    #[arg(long)]
    json: bool,
    /// The engine's program
    engine: String,
    /// Its arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Dialect {
    Ugi,
    Hub,
}

#[derive(Debug, thiserror::Error)]
#[error("{failed} of {tried} steps failed")]
struct StepsFailed {
    failed: usize,
    tried: usize,
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// How a step went.
struct Finding {
    verdict: &'static str,
    detail: String,
    evidence: Box<Evidence>,
}

impl Finding {
    fn passed(detail: String) -> Self {
        Self {
            verdict: "pass",
            detail,
            evidence: Box::default(),
        }
    }

    fn failed(detail: impl ToString, evidence: Box<Evidence>) -> Self {
        Self {
            verdict: "FAIL",
            detail: detail.to_string(),
            evidence,
        }
    }

    fn is_failure(&self) -> bool {
        self.verdict == "FAIL"
    }
}

pub(crate) fn run(args: Args) -> Outcome {
    let mut launch = Launch {
        label: args.engine.clone(),
        program: Some(program::locate(&args.engine, args.dir.as_deref())?),
        arguments: args.arguments.clone(),
        directory: args.dir.clone(),
        protocol: Protocol::Ugi,
        options: args.option.clone(),
        messages: Vec::new(),
        timeout: args.timeout.0,
        cancel: Arc::default(),
    };
    let (mut running, greeting) = match greet(&args, &mut launch) {
        Ok(client) => {
            let identity = client.identity();
            let greeting = format!("{} speaks {}", identity.name, identity.dialect);
            (Some(client), Finding::passed(greeting))
        }
        Err(finding) => (None, finding),
    };
    print(&args, "handshake", &greeting)?;

    let (mut failed, mut tried) = (usize::from(greeting.is_failure()), 1);
    for (name, step) in STEPS.iter().filter(|_| !greeting.is_failure()) {
        let finding = match running
            .take()
            .map_or_else(|| start(&args.game, &launch), Ok)
        {
            Err(finding) => finding,
            Ok(client) => {
                let mut probe = Probe::new(client, &args.game, launch.protocol, launch.timeout);
                let result = probe.new_game().and_then(|()| step(&mut probe));
                let finding;
                (running, finding) = conclude(probe.client, result);
                finding
            }
        };
        print(&args, name, &finding)?;
        failed += usize::from(finding.is_failure());
        tried += 1;
    }
    match failed {
        0 => Ok(()),
        _ => Err(Failure::Fault(StepsFailed { failed, tried }.into())),
    }
}

/// Settles the protocol. If none is answered, the failure is that of the first.
fn greet(args: &Args, launch: &mut Launch) -> Result<Client, Finding> {
    let mut try_with = |protocol| {
        launch.protocol = protocol;
        start(&args.game, launch)
    };
    match (args.proto, args.arguments.first().map(String::as_str)) {
        (Some(Dialect::Hub), _) | (None, Some("hub")) => try_with(Protocol::Hub),
        (Some(Dialect::Ugi), _) | (None, Some("ugi")) => try_with(Protocol::Ugi),
        (None, _) => {
            try_with(Protocol::Ugi).or_else(|first| try_with(Protocol::Hub).or(Err(first)))
        }
    }
}

fn start(game: &GameSpec, launch: &Launch) -> Result<Client, Finding> {
    let draws = DrawRules::default();
    Client::start(launch, &*game.start(draws), draws)
        .map_err(|(error, evidence)| Finding::failed(error, evidence))
}

/// The step's finding, and the engine if it is fit for the next.
fn conclude(mut client: Client, result: Result<(), Stumble>) -> (Option<Client>, Finding) {
    let finding = match result {
        Ok(()) => Finding::passed(String::new()),
        Err(Stumble::Skipped(why)) => Finding {
            verdict: "skip",
            ..Finding::passed(why)
        },
        Err(Stumble::Failed(why)) => {
            let mut evidence = Box::new(client.into_evidence());
            evidence.transcript = evidence.transcript.after_handshake();
            return (None, Finding::failed(why, evidence));
        }
    };
    let has_exited = client.exit_status(std::time::Duration::ZERO).is_some();
    ((!has_exited).then_some(client), finding)
}

fn print(args: &Args, step: &str, finding: &Finding) -> io::Result<()> {
    let Finding {
        verdict,
        detail,
        evidence,
    } = finding;
    let exchange = last_lines(&evidence.transcript.to_string());
    let stderr = last_lines(&String::from_utf8_lossy(&evidence.stderr));
    let status = evidence.exit_status.map(|status| status.to_string());
    let mut out = io::stdout().lock();
    if args.json {
        let result = verdict.to_lowercase();
        let line = json!({
            "step": step, "result": result, "detail": detail,
            "exchange": exchange, "stderr": stderr, "exit_status": status,
        });
        return writeln!(out, "{line}");
    }
    let colon = if detail.is_empty() { "" } else { ": " };
    writeln!(out, "{verdict}  {step}{colon}{detail}")?;
    let stderr = stderr.iter().map(|line| format!("stderr: {line}"));
    exchange
        .into_iter()
        .chain(stderr)
        .chain(status)
        .try_for_each(|line| writeln!(out, "      {line}"))
}

fn last_lines(text: &str) -> Vec<String> {
    let skipped = text.lines().count().saturating_sub(SHOWN_LINES);
    text.lines()
        .skip(skipped)
        .map(|line| line.replace(char::is_control, "?"))
        .collect()
}
