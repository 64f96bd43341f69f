//! `analogon healthcheck`.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::process::ExitCode;
use std::time::Duration;

use analogon::server::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// The service, or its /ready or /health route [default: where the settings have `serve` listen]
    #[arg(long)]
    url: Option<String>,
}

/// Exits with 1 for every failure, since Docker reserves 2.
pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(probe(args.url).map_or_else(
        |error| {
            eprintln!("not ready: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    ))
}

fn probe(url: Option<String>) -> anyhow::Result<()> {
    let url = url.map_or_else(local_url, Ok)?;
    let url = url.trim_end_matches('/');
    let scheme = if url.contains("://") { "" } else { "http://" };
    let route = if url.ends_with("/ready") || url.ends_with("/health") { "" } else { "/ready" };
    let url = format!("{scheme}{url}{route}");
    let request = ureq::get(&url).config().proxy(None).timeout_global(Some(Duration::from_secs(3))).build();
    request.call().map(drop).map_err(|error| anyhow::anyhow!("{url}: {error}"))
}

fn local_url() -> anyhow::Result<String> {
    let mut address = Settings::load(None, &[])?.listen;
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    Ok(address.to_string())
}
