//! `analogon export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use analogon::{atomic, lexicon};

use super::{input, models};

#[derive(clap::Args)]
pub struct Args {
    /// The model file [default: the bundled starter]
    #[arg(long, short, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Where to write the lexicon [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let lexicon = models::open(args.model.as_deref())?.lexicon();
    if let Some(output) = &args.output {
        input::protect(&args.model, output)?;
        atomic::write(output, |out| lexicon::write(&lexicon, out))?;
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        lexicon::write(&lexicon, &mut out)?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}
