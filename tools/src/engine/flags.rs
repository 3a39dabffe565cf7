//! The option table as command-line flags and `DAMKA_*` environment variables.

use std::env;
use std::ffi::OsString;
use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches};
use damka_protocol::{OptionError, OptionSpec, Options};

const VARIABLE_PREFIX: &str = "DAMKA_";

/// Each option with the name of its flag, which clap wants to borrow for ever.
static FLAGS: LazyLock<Vec<(&OptionSpec, String)>> = LazyLock::new(|| {
    let rows = OptionSpec::all().iter();
    rows.map(|row| (row, row.hyphenated_name())).collect()
});

/// A flag or a variable with a value that its option does not take.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub(super) struct BadSetting {
    place: String,
    cause: OptionError,
}

/// The option flags that were given, with their values.
pub(super) struct OptionFlags(Vec<(&'static str, String)>);

impl OptionFlags {
    /// `options`, changed by the environment and then by the flags.
    pub(super) fn applied_to(&self, mut options: Options) -> Result<Options, BadSetting> {
        let mut set = |name: &str, value: &str, place: String| {
            let result = options.set(name, value);
            result.map_err(|cause| BadSetting { place, cause })
        };
        for (variable, value) in env::vars_os() {
            let variable = variable.to_string_lossy();
            // Other parts of the program have variables with this prefix too.
            if let Some(name) = variable.strip_prefix(VARIABLE_PREFIX)
                && OptionSpec::find(name).is_ok()
                && !value.is_empty()
            {
                set(name, &value.to_string_lossy(), variable.to_string())?;
            }
        }
        for (flag, value) in &self.0 {
            set(flag, value, format!("--{flag}"))?;
        }
        Ok(options)
    }
}

impl clap::Args for OptionFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let defaults = Options::default();
        command.args(FLAGS.iter().map(|(option, flag)| {
            let arg = Arg::new(flag.as_str())
                .long(flag.as_str())
                .value_name("VALUE")
                .action(ArgAction::Append)
                .help_heading("Engine options (also DAMKA_GAME, DAMKA_DRAW_RULES, ...)")
                .help(format!(
                    "{} [default: {}]",
                    option.help,
                    option.value(&defaults)
                ));
            if option.is_flag() {
                arg.num_args(0..=1).default_missing_value("true")
            } else {
                arg
            }
        }))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for OptionFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = FLAGS.iter().filter_map(|(_, flag)| {
            let last = matches.get_many::<String>(flag)?.next_back()?;
            Some((flag.as_str(), last.clone()))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

/// The program's arguments, made fit for clap where they start the engine.
///
/// Option names ignore letter case, which clap's flags cannot. And Hub clients append
/// `--key=value` for each of Scan's parameters, so an unknown one is dropped if Hub may be spoken.
pub(crate) fn arguments() -> Vec<OsString> {
    let arguments: Vec<OsString> = env::args_os().collect();
    let may_speak_hub = match arguments.get(1).and_then(|first| first.to_str()) {
        Some("ugi" | "gtp" | "dxp") => false,
        Some(first) if first == "hub" || first.starts_with("--") => true,
        _ => return arguments,
    };
    let respell = |argument: OsString| {
        let Some(flag) = argument.to_str().and_then(|text| text.strip_prefix("--")) else {
            return Some(argument);
        };
        let (name, value) = flag.split_at(flag.find('=').unwrap_or(flag.len()));
        match OptionSpec::find(name) {
            Ok(option) => Some(format!("--{}{value}", option.hyphenated_name()).into()),
            Err(_) if may_speak_hub && !value.is_empty() && name != "log-file" => None,
            Err(_) => Some(argument),
        }
    };
    arguments.into_iter().filter_map(respell).collect()
}
