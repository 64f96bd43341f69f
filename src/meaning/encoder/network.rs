//! A sentence-transformers model, as its folder describes it: a tokenizer, BERT, pooling and perhaps a dense layer.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;

use super::bert::{Bert, Config, Linear, Tape};
use super::weights::Weights;
use crate::meaning::dense::Dense;
use crate::meaning::matrix::Inputs;
use crate::store::Summed;
use crate::{Error, Result};

pub const MODULES: &str = "modules.json";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// What WordPiece and SentencePiece make of text that they cannot spell.
const UNKNOWN: [&str; 2] = ["[UNK]", "<unk>"];
/// The most tokens of a text that are read, which bounds its cost.
const LONGEST: usize = 24;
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
    tokenizer: Tokenizer,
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
        let read_tokenizer = || {
            let path = transformer.join(TOKENIZER);
            let bytes = std::fs::read(&path).map_err(Error::io(&path))?;
            let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(|problem| Error::file(&path, problem))?;
            tokenizer.with_padding(None).with_truncation(None).map_err(|problem| Error::file(&path, problem))?;
            Ok::<_, Error>(tokenizer)
        };
        let read_bert = || Bert::read(Weights::open(&transformer.join(WEIGHTS))?, &config, by_first);
        let (checksum, (tokenizer, bert)) =
            rayon::join(|| layout.checksum(folder), || rayon::join(read_tokenizer, read_bert));
        Ok(Self { tokenizer: tokenizer?, bert: bert?, dense, checksum: checksum? })
    }

    /// The numbers in a vector.
    pub fn width(&self) -> usize {
        self.dense.as_ref().map_or(self.bert.width(), |(dense, _)| dense.outputs())
    }

    /// The tokens that are whole words, in the order of their numbers. SentencePiece marks a word's start.
    pub fn words(&self) -> Vec<String> {
        let mut tokens: Vec<(String, u32)> = self.tokenizer.get_vocab(false).into_iter().collect();
        tokens.sort_unstable_by_key(|token| token.1);
        let mark = if tokens.iter().any(|token| token.0.starts_with("##")) { "" } else { "▁" };
        let words = tokens.iter().filter_map(|token| token.0.strip_prefix(mark));
        words.filter(|word| !word.is_empty() && word.chars().all(crate::text::is_letter)).map(String::from).collect()
    }

    /// A key with a capital, if that makes fewer tokens: the encoder knows names and German nouns only so.
    pub fn best_known(&self, key: &str) -> Result<String> {
        let mut letters = key.chars();
        let capitalised: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let tokens = self.tokens(&capitalised)?;
        let is_unknown =
            UNKNOWN.iter().filter_map(|name| self.tokenizer.token_to_id(name)).any(|id| tokens.contains(&id));
        Ok(if !is_unknown && tokens.len() < self.tokens(key)?.len() { capitalised } else { key.into() })
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let encoded = self.tokenizer.encode_fast(text, true);
        let encoded =
            encoded.map_err(|problem| Error::Invalid(format!("the encoder's tokenizer failed: {problem}")))?;
        let mut tokens = encoded.get_ids().to_vec();
        let last = tokens.pop().ok_or_else(|| Error::Invalid("the encoder's tokenizer gave no token".into()))?;
        tokens.truncate(LONGEST - 1);
        tokens.push(last);
        Ok(tokens)
    }

    /// The texts' vectors, of length 1. Each is the same whatever it is asked with.
    pub fn embed(&self, texts: &[String], prompt: &[f32]) -> Result<Dense> {
        let batches = texts.chunks(BATCH).map(|batch| self.pass(batch, prompt, None)).collect::<Result<Vec<_>>>()?;
        Ok(Dense { width: self.width(), values: batches.concat() }.normalised())
    }

    /// The vectors of one batch, at their own lengths.
    pub fn pass(&self, texts: &[String], prompt: &[f32], tape: Option<&mut Tape>) -> Result<Vec<f32>> {
        let tokens: Vec<Vec<u32>> = texts.iter().map(|text| self.tokens(text)).collect::<Result<_>>()?;
        let mut vectors = self.bert.pooled(&tokens, prompt, tape)?;
        if let Some((dense, has_tanh)) = &self.dense {
            vectors = dense.apply(&Inputs::new(&vectors, self.bert.width()));
            vectors.iter_mut().filter(|_| *has_tanh).for_each(|value| *value = value.tanh());
        }
        Ok(vectors)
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
