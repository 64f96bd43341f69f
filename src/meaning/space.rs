//! What a model knows of meaning before it has seen its lexicon: an encoder, or vectors for each language.

use std::fmt;
use std::io::{self, Read, Take, Write};
use std::sync::{Arc, OnceLock};

use super::contexts::Contexts;
use super::dense::Dense;
use super::encoder::{Encoder, Pin, Prompt};
use super::thesaurus::Thesaurus;
use super::vectors::Vectors;
use crate::progress::Progress;
use crate::store::{Stored, Summed, named, stored};
use crate::text::{self, Symbol};
use crate::{Error, Result};

stored! {
    /// Part of a model's material, so a change to it is a new file format.
    #[derive(Default)]
    pub(super) struct Content {
        /// With an encoder, the vectors are empty.
        pub pin: Option<Pin>,
        pub source: Vectors,
        pub target: Vectors,
        /// Those of the source's words.
        pub contexts: Contexts,
        pub encoder: Unstored<OnceLock<Encoder>>,
    }
}

/// Places source and target words so that those which mean the same lie close. Clones share it.
#[derive(Clone)]
pub struct Space(pub(super) Arc<Content>);

impl Space {
    /// That of a sentence-transformers model: a folder, or else a name on the Hugging Face hub, perhaps with `@revision`.
    /// What the hub's cache lacks of a named one is downloaded.
    ///
    /// # Errors
    /// If it cannot be had or run, or the crate was compiled without the feature `encoder`.
    pub fn of_encoder(name: &str, progress: &Progress) -> Result<Self> {
        let (pin, encoder) = Encoder::obtain(name, progress)?;
        Ok(Self(Arc::new(Content { pin: Some(pin), encoder: Unstored(encoder.into()), ..Content::default() })))
    }

    /// That of vectors for each language, which the lexicon will map onto each other. Without the target's, only the
    /// translations of a word's known neighbours are proposed.
    ///
    /// # Errors
    /// If a thesaurus has no vectors.
    pub fn of_vectors(source: Thesaurus, target: Option<Thesaurus>) -> Result<Self> {
        let (source, contexts) = source.into_vectors()?;
        let target = target.map(Thesaurus::into_vectors).transpose()?.unwrap_or_default().0;
        Ok(Self(Arc::new(Content { source, target, contexts, ..Content::default() })))
    }

    /// Loads the encoder that it names, if it names one and that is not loaded. Nothing is downloaded.
    pub(crate) fn open(&self) -> Result<Option<&Encoder>> {
        let Content { pin, encoder: Unstored(loaded), .. } = &*self.0;
        if let Some(pin) = pin.as_ref().filter(|_| loaded.get().is_none()) {
            _ = loaded.set(Encoder::open(pin)?);
        }
        Ok(loaded.get())
    }

    /// Those source keys that it has a vector for, by their places among `keys`, and the vectors.
    pub(super) fn vectors(&self, keys: &[&[Symbol]], prompt: &Prompt) -> Result<(Vec<usize>, Dense)> {
        if let Some(encoder) = self.0.encoder.0.get() {
            let texts: Vec<String> = keys.iter().map(|key| text::string(key)).collect();
            return Ok(((0..keys.len()).collect(), encoder.embed(&texts, prompt)?));
        } else if self.0.pin.is_some() {
            return Err(Error::Invalid("the encoder has not been loaded".into()));
        }
        let (places, words): (_, Vec<u32>) =
            keys.iter().enumerate().filter_map(|(at, key)| Some((at, self.0.source.find(key)?))).unzip();
        Ok((places, self.0.source.select(words.into_iter())))
    }

    /// Tells spaces apart.
    pub fn fingerprint(&self) -> u64 {
        let mut sink = Summed::new(());
        self.write(&mut sink).expect("summing cannot fail");
        sink.checksum.digest()
    }
}

impl PartialEq for Space {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

/// What it is made of, for users.
impl fmt::Display for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.pin {
            Some(pin) => write!(out, "the encoder {pin}"),
            None => write!(out, "vectors for {} source and {} target words", self.0.source.len(), self.0.target.len()),
        }
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Space({self})")
    }
}

impl Stored for Space {
    const LAYOUT: u64 = Content::LAYOUT;

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.write(out)
    }

    fn read(input: &mut Take<&mut dyn Read>) -> io::Result<Self> {
        Content::read(input).map(|content| Self(content.into()))
    }
}

/// A field that a file leaves out, and that starts afresh when it is read.
#[derive(Default)]
pub struct Unstored<T>(pub T);

impl<T: Default> Stored for Unstored<T> {
    const LAYOUT: u64 = named(0, "Unstored");

    fn write(&self, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn read(_: &mut Take<&mut dyn Read>) -> io::Result<Self> {
        Ok(Self::default())
    }
}
