//! A sentence-transformers model, as its folder describes it: a tokenizer, BERT, pooling and perhaps a dense layer.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Prompt;
use super::bert::{Bert, Config, Linear, Tape};
use super::reader::{Reader, Tokens};
use super::weights::Weights;
use crate::meaning::dense::{Dense, add};
use crate::meaning::matrix::Inputs;
use crate::store::Summed;
use crate::{Error, Result};

pub const MODULES: &str = "modules.json";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// Texts that go through the layers together: enough to pay for reading the weights, and few enough to stay in cache.
pub const BATCH: usize = 24;

/// The folders of a model's modules, relative to its own.
pub struct Layout {
    transformer: PathBuf,
    pooling: PathBuf,
    dense: Option<PathBuf>,
}

impl Layout {
    pub fn of(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Module {
            path: PathBuf,
            r#type: String,
        }
        let path = folder.join(MODULES);
        if !path.exists() {
            return Err(Error::file(folder, format!("has no {MODULES}, so it is no sentence-transformers model")));
        }
        let modules: Vec<Module> = json(&path)?;
        if !modules.iter().flat_map(|module| module.path.components()).all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(Error::file(&path, "names a module outside the model's folder"));
        }
        let kinds: Vec<&str> = modules.iter().filter_map(|module| module.r#type.rsplit('.').next()).collect();
        let at = |module: usize| modules[module].path.clone();
        match kinds.strip_suffix(&["Normalize"]).unwrap_or(&kinds) {
            ["Transformer", "Pooling"] => Ok(Self { transformer: at(0), pooling: at(1), dense: None }),
            ["Transformer", "Pooling", "Dense"] => Ok(Self { transformer: at(0), pooling: at(1), dense: Some(at(2)) }),
            _ => Err(Error::file(
                &path,
                format!("lists {}; only a Transformer, a Pooling and a Dense module can be run", kinds.join(", ")),
            )),
        }
    }

    /// The files that are read besides the list of modules, the small ones first.
    pub fn files(&self) -> Vec<PathBuf> {
        let Self { transformer, pooling, dense } = self;
        let dense = dense.iter().flat_map(|dense| [dense.join(CONFIG), dense.join(WEIGHTS)]);
        let first = [transformer.join(CONFIG), pooling.join(CONFIG), transformer.join(TOKENIZER)];
        first.into_iter().chain(dense).chain([transformer.join(WEIGHTS)]).collect()
    }

    /// XXH3-64 of all those files.
    fn checksum(&self, folder: &Path) -> Result<u64> {
        let mut sink = Summed::new(());
        for path in self.files().iter().map(|file| folder.join(file)) {
            let sum = |file| std::io::copy(&mut BufReader::with_capacity(1 << 18, file), &mut sink);
            File::open(&path).and_then(sum).map_err(Error::io(&path))?;
        }
        Ok(sink.checksum.digest())
    }
}

fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|problem| Error::file(path, problem))
}

/// The network's settings, if it is one that can be run.
pub fn config(folder: &Path, layout: &Layout) -> Result<Config> {
    let path = folder.join(&layout.transformer).join(CONFIG);
    let stated: serde_json::Value = json(&path)?;
    let positions = stated["position_embedding_type"].as_str().unwrap_or("absolute");
    if stated["model_type"] != "bert" || positions != "absolute" {
        let kind = &stated["model_type"];
        return Err(Error::file(
            &path,
            format!("the model is of the type {kind}; only plain BERT models, such as LaBSE, can be run"),
        ));
    }
    let config: Config = json(&path)?;
    if config.hidden_act != "gelu" || config.hidden_size.checked_rem(config.num_attention_heads) != Some(0) {
        return Err(Error::file(&path, "only a network with `gelu`, whose heads divide its width, can be run"));
    }
    Ok(config)
}

pub struct Network {
    pub reader: Reader,
    pub bert: Bert,
    /// A last layer, and whether a tanh follows it.
    pub dense: Option<(Linear, bool)>,
    pub checksum: u64,
}

impl Network {
    pub fn open(folder: &Path) -> Result<Self> {
        let layout = Layout::of(folder)?;
        let (config, transformer) = (config(folder, &layout)?, folder.join(&layout.transformer));
        let by_first = pools_by_first(&folder.join(&layout.pooling).join(CONFIG))?;
        let dense =
            layout.dense.as_ref().map(|dense| read_dense(&folder.join(dense), config.hidden_size)).transpose()?;
        let read_tokenizer = || Reader::open(&transformer.join(TOKENIZER));
        let read_bert = || Bert::read(Weights::open(&transformer.join(WEIGHTS))?, &config, by_first);
        let (checksum, (reader, bert)) =
            rayon::join(|| layout.checksum(folder), || rayon::join(read_tokenizer, read_bert));
        Ok(Self { reader: reader?, bert: bert?, dense, checksum: checksum? })
    }

    /// The numbers in a vector.
    pub fn width(&self) -> usize {
        self.dense.as_ref().map_or(self.bert.width(), |(dense, _)| dense.outputs())
    }

    /// The keys' vectors, of length 1. Each is the same whatever it is asked with.
    pub fn embed(&self, keys: &[String], prompt: &Prompt) -> Result<Dense> {
        let mut sums = Dense::zeros(0, self.width());
        for batch in keys.chunks(BATCH) {
            let readings: Vec<_> =
                batch.iter().map(|key| self.reader.readings(key, prompt.capitals)).collect::<Result<_>>()?;
            let vectors = self.pass(&readings.concat(), &prompt.rows, None)?.normalised();
            let mut vectors = vectors.rows();
            for own in &readings {
                let mut sum = vec![0.0; sums.width];
                vectors.by_ref().take(own.len()).for_each(|vector| add(&mut sum, 1.0, vector));
                sums.values.extend(sum);
            }
        }
        Ok(sums.normalised())
    }

    /// The vectors of one batch, at their own lengths. A prompt stands in for the mark that ends each text.
    pub fn pass(&self, texts: &[Tokens], prompt: &[f32], tape: Option<&mut Tape>) -> Result<Dense> {
        let spared = usize::from(!prompt.is_empty());
        let texts: Vec<&[u32]> = texts.iter().map(|text| &text[..(text.len() - spared).max(1)]).collect();
        let mut vectors = self.bert.pooled(&texts, prompt, tape)?;
        if let Some((dense, has_tanh)) = &self.dense {
            vectors = dense.apply(&Inputs::new(&vectors, self.bert.width()));
            vectors.iter_mut().filter(|_| *has_tanh).for_each(|value| *value = value.tanh());
        }
        Ok(Dense { width: self.width(), values: vectors })
    }
}

/// Whether a text's vector is its first token's state, rather than the mean of all.
fn pools_by_first(path: &Path) -> Result<bool> {
    let settings: serde_json::Map<String, serde_json::Value> = json(path)?;
    let switched =
        settings.iter().filter(|(_, is_on)| **is_on == true).filter_map(|(name, _)| name.strip_prefix("pooling_mode_"));
    let named = settings.get("pooling_mode").and_then(|mode| mode.as_str());
    match switched.chain(named).collect::<Vec<_>>()[..] {
        ["cls_token" | "cls"] => Ok(true),
        ["mean_tokens" | "mean"] => Ok(false),
        _ => Err(Error::file(path, "only pooling by the first token, or by the mean, can be run")),
    }
}

fn read_dense(folder: &Path, width: usize) -> Result<(Linear, bool)> {
    let settings: serde_json::Value = json(&folder.join(CONFIG))?;
    let has_tanh = match settings["activation_function"].as_str().and_then(|name| name.rsplit('.').next()) {
        Some("Tanh") => true,
        Some("Identity") => false,
        _ => return Err(Error::file(&folder.join(CONFIG), "only the activations Tanh and Identity can be run")),
    };
    Ok((Linear::read(&Weights::open(&folder.join(WEIGHTS))?, "linear", width, None)?, has_tanh))
}
