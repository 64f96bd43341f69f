//! `analogon check`.

use std::io::{self, Write};
use std::process::ExitCode;

use analogon::Deadline;
use analogon::analogy::written::{self, Factor, Unit};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    terms: Terms,
    /// The fourth term
    t: String,
}

/// What `check` and `solve` have in common.
#[derive(clap::Args)]
pub struct Terms {
    /// The first term
    pub x: String,
    /// The second term
    pub y: String,
    /// The third term
    pub z: String,
    /// Take what stands between spaces as symbols, not characters
    #[arg(long)]
    tokens: bool,
    /// Show the degree and the factors
    #[arg(long)]
    pub explain: bool,
    /// Print one JSON object, with degree and factors
    #[arg(long, conflicts_with = "explain")]
    pub json: bool,
}

impl Terms {
    pub fn unit(&self) -> Unit {
        if self.tokens { Unit::Tokens } else { Unit::Characters }
    }
}

pub fn run(Args { terms, t }: Args) -> anyhow::Result<ExitCode> {
    let verdict = written::check([&terms.x, &terms.y, &terms.z, &t], terms.unit(), &Deadline::NONE)?;
    let mut out = io::stdout().lock();
    match verdict.degree {
        _ if terms.json => writeln!(out, "{}", serde_json::to_string(&verdict)?)?,
        Some(degree) => writeln!(out, "{degree}")?,
        None => eprintln!("not an analogy"),
    }
    if verdict.analogy && terms.explain {
        write_factors(&mut out, &verdict.factors)?;
    }
    Ok(if verdict.analogy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Writes a row for each term and a column for each factor, with `ε` for an empty one.
pub fn write_factors(out: &mut impl Write, factors: &[Factor]) -> io::Result<()> {
    let mut rows = ["  x", "  y", "  z", "  t"].map(String::from);
    for Factor { x, y, z, t } in factors {
        let pieces = [x, y, z, t].map(|piece| if piece.is_empty() { "ε".into() } else { piece.replace(' ', "␣") });
        let width = pieces.iter().map(|piece| piece.chars().count()).max().unwrap_or(0);
        for (row, piece) in rows.iter_mut().zip(pieces) {
            *row += &format!("  {piece:width$}");
        }
    }
    rows.iter().try_for_each(|row| writeln!(out, "{}", row.trim_end()))
}
