//! `analogon export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use analogon::lexicon;

use super::models::ModelFile;
use super::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelFile,
    /// Where to write the lexicon [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let lexicon = args.model.open()?.lexicon();
    if let Some(output) = &args.output {
        output::check(output, &args.model.model)?;
        output::write(output, |out| lexicon::write(&lexicon, out))?;
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        lexicon::write(&lexicon, &mut out)?;
        out.flush()?;
    }
    Ok(ExitCode::SUCCESS)
}
