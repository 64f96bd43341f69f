//! The command line: a file for each command, and one for each group of flags that several share.

mod annotate;
mod audit;
mod build;
mod check;
mod choice;
mod decisions;
mod enrich;
mod eval;
mod export;
mod fill;
mod filter;
mod healthcheck;
mod input;
mod learn;
mod manual;
mod meaning;
mod models;
mod neighbours;
mod output;
mod papers;
mod receipt;
mod replace;
mod serve;
mod solve;
mod sources;
mod terms;
mod translate;
mod upgrade;

use std::io;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::Parser;
use tracing_subscriber::EnvFilter;

static IS_SERVICE: OnceLock<bool> = OnceLock::new();

/// Translates the words that a glossary or translation system does not know.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Run the HTTP service
    Serve(Box<serve::Args>),
    /// Build a model file from glossaries, memories and dictionaries
    Build(Box<build::Args>),
    /// Rebuild a model file of an earlier release, so that it opens at once
    Upgrade(Box<upgrade::Args>),
    /// Translate words or terms
    Translate(Box<translate::Args>),
    /// Score a model on a test file
    Eval(Box<eval::Args>),
    /// Propose translations for the words that a glossary lacks
    Enrich(Box<enrich::Args>),
    /// List the entries that the rest of a lexicon contradicts
    Audit(Box<audit::Args>),
    /// Learn a lexicon and a phrase table from parallel text
    Learn(Box<learn::Args>),
    /// Fill the empty targets of a PO file, an XLIFF file or a table with suggestions
    Fill(Box<fill::Args>),
    /// Write a model's lexicon as TSV, CSV, TBX or TMX
    Export(Box<export::Args>),
    /// List words that are alike in meaning, or learn them from a corpus
    Neighbours(Box<neighbours::Args>),
    /// Mark up the unknown words of a decoder's input
    Annotate(Box<annotate::Args>),
    /// Translate the words that a system's output marks as unknown
    Replace(Box<replace::Args>),
    /// Solve X : Y = Z : ?
    Solve(Box<solve::Args>),
    /// Print the degree of X : Y = Z : T; exit with 1 if it is no analogy
    Check(Box<check::Args>),
    /// Exit with 0 if the service is ready
    Healthcheck(Box<healthcheck::Args>),
    /// Print a script that completes commands and flags in a shell
    Completions(manual::Completions),
    /// Write a man page for each command
    Man(manual::Man),
}

/// The flag of the commands that work on all cores.
#[derive(clap::Args)]
struct Threads {
    /// Worker threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Sizes rayon's pool.
    fn install(&self) -> anyhow::Result<()> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build_global()?)
    }
}

/// Runs the command that the arguments name.
pub fn run() -> anyhow::Result<ExitCode> {
    let command = Command::parse();
    // The service sets up logs of its own. Other commands show warnings, and timings when asked.
    if !*IS_SERVICE.get_or_init(|| matches!(command, Command::Serve(_))) {
        let filter = EnvFilter::try_from_env("ANALOGON_LOG").unwrap_or_else(|_| EnvFilter::new("analogon=warn"));
        let lines = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        lines.with_ansi(false).with_target(false).without_time().init();
    }
    match command {
        Command::Serve(args) => serve::run(*args),
        Command::Build(args) => build::run(*args),
        Command::Upgrade(args) => upgrade::run(*args),
        Command::Translate(args) => translate::run(*args),
        Command::Eval(args) => eval::run(*args),
        Command::Enrich(args) => enrich::run(*args),
        Command::Audit(args) => audit::run(*args),
        Command::Learn(args) => learn::run(*args),
        Command::Fill(args) => fill::run(*args),
        Command::Export(args) => export::run(*args),
        Command::Neighbours(args) => neighbours::run(*args),
        Command::Annotate(args) => annotate::run(*args),
        Command::Replace(args) => replace::run(*args),
        Command::Solve(args) => solve::run(*args),
        Command::Check(args) => check::run(*args),
        Command::Healthcheck(args) => healthcheck::run(*args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
    }
}

/// Tells the user something on the way: in the log if there is one, so that a JSON log stays JSON.
fn note(text: impl std::fmt::Display) {
    if IS_SERVICE.get() == Some(&true) && tracing::dispatcher::has_been_set() {
        tracing::info!("{text}")
    } else {
        eprintln!("{text}")
    }
}

/// Whether the reader of our output has gone, which is no fault.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(analogon::Error::Io { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
