//! Checks a command's output file before the work, and writes it after.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

/// Refuses an `output` that cannot be written, or that is one of `inputs` under whatever name.
pub fn check<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    analogon::atomic::check(output)?;
    let Some(real) = output.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
    let is_output = |input: &PathBuf| {
        let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
        input.canonicalize().is_ok_and(|input| input == real)
    };
    anyhow::ensure!(!inputs.into_iter().any(is_output), "{} is also an input; give another --output", output.display());
    Ok(())
}

pub fn is_zipped(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz")
}

/// Writes text atomically, and gzipped if the name says so.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> analogon::Result<()> {
    analogon::atomic::write(path, |out| {
        if !is_zipped(path) {
            return fill(out);
        }
        let mut zipped = io::BufWriter::new(GzEncoder::new(out, Compression::new(2)));
        fill(&mut zipped)?;
        zipped.into_inner()?.finish().map(drop)
    })
}
