//! Downloads a model from the Hugging Face hub, into the cache that the hub's own tools use and with their settings.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Method, Response};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::network::{self, Layout, MODULES};
use crate::progress::Progress;
use crate::{Error, Result, atomic};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Repository {
    name: String,
    folder: PathBuf,
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether it can be one step of a path or a URL.
fn is_plain(part: &str) -> bool {
    part.starts_with(|c: char| c.is_ascii_alphanumeric())
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if !name.split_once('/').is_some_and(|(owner, model)| is_plain(owner) && is_plain(model)) {
            return Err(Error::Invalid(format!(
                "{name} is neither a folder nor the name of a model on the Hugging Face hub, such as sentence-transformers/LaBSE"
            )));
        }
        let caches = || setting("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cache")));
        let home = || setting("HF_HOME").map(PathBuf::from).or_else(|| Some(caches()?.join("huggingface")));
        let cache = setting("HF_HUB_CACHE").map(PathBuf::from).or_else(|| Some(home()?.join("hub")));
        let cache = cache
            .ok_or_else(|| Error::Invalid("there is no home folder to keep the encoder in; set HF_HOME".into()))?;
        Ok(Self { name: name.into(), folder: cache.join(format!("models--{}", name.replace('/', "--"))) })
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    /// Downloads what the cache lacks, and returns the commit. A branch that the cache knows is not asked about again.
    pub fn fetch(&self, revision: &str, progress: &Progress) -> Result<String> {
        if !is_plain(revision) {
            return Err(Error::Invalid(format!("{revision:?} is no branch, tag or commit")));
        }
        let reference = self.folder.join("refs").join(revision);
        let known = [Some(revision.into()), std::fs::read_to_string(&reference).ok()].into_iter().flatten();
        let commit = match known.into_iter().find(|commit: &String| is_commit(commit)) {
            Some(commit) => commit,
            None => {
                let answer = self.ask(Method::HEAD, revision, MODULES.as_ref())?;
                let commit = answer.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
                let commit = commit.filter(|commit| is_commit(commit));
                let commit = commit.ok_or_else(|| {
                    self.failure(MODULES.as_ref(), "the hub names no commit; has the model been renamed?")
                })?;
                save(&reference, |out| out.write_all(commit.as_bytes()))?;
                commit.into()
            }
        };
        let snapshot = self.snapshot(&commit);
        self.download(&commit, MODULES.as_ref(), progress)?;
        let layout = Layout::of(&snapshot)?;
        for file in layout.files() {
            self.download(&commit, &file, progress)?;
            // The settings come first, so a model that cannot be run is refused before its weights are fetched.
            network::config(&snapshot, &layout)?;
        }
        Ok(commit)
    }

    fn download(&self, commit: &str, file: &Path, progress: &Progress) -> Result<()> {
        const STEP: u64 = 1 << 20;
        let path = self.snapshot(commit).join(file);
        if path.exists() {
            return Ok(());
        }
        let body = self.ask(Method::GET, commit, file)?.into_body();
        progress.stage(
            format!("Downloading {}", file.display()),
            body.content_length().unwrap_or(0).div_ceil(STEP) as usize,
        );
        let mut bytes = body.into_reader();
        let saved = save(&path, |out| {
            while io::copy(&mut bytes.by_ref().take(STEP), out)? > 0 {
                progress.advance(1);
            }
            Ok(())
        });
        saved.map_err(|error| self.failure(file, error))
    }

    fn ask(&self, method: Method, revision: &str, file: &Path) -> Result<Response<Body>> {
        // The commit is named in the hub's own answer to HEAD, not in that of the store which it redirects to.
        let redirects = if method == Method::HEAD { 0 } else { 10 };
        if setting("HF_HUB_OFFLINE").is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase())) {
            return Err(self.failure(file, "HF_HUB_OFFLINE is set"));
        }
        let roots = rustls_native_certs::load_native_certs().certs;
        let roots: Vec<_> = roots.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
        #[expect(deprecated, reason = "the other provider takes a minute to compile, and a public model is no secret")]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .root_certs(RootCerts::new_with_certs(&roots));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .max_redirects(redirects)
            .max_redirects_will_error(redirects > 0);
        let agent: Agent = config.timeout_connect(Some(PATIENCE)).timeout_recv_response(Some(PATIENCE)).build().into();

        let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let file_name = file.to_string_lossy().replace('\\', "/");
        let url = format!("{}/{}/resolve/{revision}/{file_name}", endpoint.trim_end_matches('/'), self.name);
        let mut request = if method == Method::HEAD { agent.head(url) } else { agent.get(url) };
        if let Some(token) = setting("HF_TOKEN") {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        request.call().map_err(|error| match error {
            ureq::Error::StatusCode(status @ 401..=404) => self.failure(
                file,
                format!("the hub answers {status}; it has no such sentence-transformers model with safetensors, or wants an HF_TOKEN"),
            ),
            other => self.failure(file, other),
        })
    }

    fn failure(&self, file: &Path, cause: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("{} is no folder, and its {} cannot be downloaded: {cause}", self.name, file.display()))
    }
}

fn save(path: &Path, fill: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(Error::io(path))?;
    atomic::write(path, fill)
}
