//! Times the library on one thread: `cargo run --release --example pace -- MODEL < words.txt`.

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use analogon::{Deadline, Model, Options};
use anyhow::Context;

fn main() -> anyhow::Result<()> {
    let path = PathBuf::from(std::env::args_os().nth(1).context("name a model file")?);
    let (model, options) = (Model::load(&path)?, Options { top: 10, ..Options::default() });
    let words: Vec<String> = io::stdin().lines().collect::<Result<_, _>>()?;
    let start = Instant::now();
    let found: usize = words.iter().map(|word| model.translate(word, &options, &Deadline::NONE).candidates.len()).sum();
    let milliseconds = 1000.0 * start.elapsed().as_secs_f64() / words.len() as f64;
    println!("{milliseconds:.3} ms a word, for {found} candidates");
    Ok(())
}
