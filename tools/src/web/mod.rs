//! `damka serve`: a board in the browser.

mod api;
mod games;
mod http;
mod search;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use damka_engine::{DEFAULT_HASH_MIB, Settings, Tables};

use self::games::Menu;
use self::search::Engines;
use crate::failure::Outcome;
use crate::flags::{TablesFlag, ThreadsFlag};

/// Play and analyse on a board in the browser
#[derive(clap::Args)]
#[command(after_help = "Example: damka serve --port 8080 --tablebase-path tables")]
pub(crate) struct Args {
    /// The port on this machine; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    /// The size of the hash table of each of its two engines
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_HASH_MIB)]
    hash: usize,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TablesFlag,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on port {0}: {1}; see --port")]
struct NoPort(u16, io::Error);

/// What all requests share. A game lives in the page, which sends it with each of them.
struct Site {
    port: u16,
    menu: Menu,
    tables: Option<Tables>,
    engines: Engines,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .map_err(|error| NoPort(args.port, error))?;
    let mut settings = Settings::default();
    (settings.threads, settings.tables) = (args.threads.threads, args.tables.open()?);
    settings.book.enabled = true;
    let site = Site {
        port: listener.local_addr()?.port(),
        menu: Menu::new(),
        tables: settings.tables.clone(),
        engines: Engines::new(&settings, args.hash)?,
    };
    writeln!(
        io::stdout(),
        "Open http://127.0.0.1:{}/ in a browser. Ctrl-C stops the server.",
        site.port
    )?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_stack_size(16 << 20)
        .build()?;
    Ok(runtime.block_on(http::serve(listener, Arc::new(site)))?)
}
