//! Stands in where the crate is compiled without the feature `encoder`.

use super::{Kind, Pin, Prompt};
use crate::meaning::dense::Dense;
use crate::meaning::lesson::Lesson;
use crate::progress::Progress;
use crate::{Error, Result};

pub enum Encoder {}

fn missing(name: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "the encoder {name} cannot be run: this program was compiled without the Cargo feature `encoder`; \
         install it again with `--features encoder`"
    ))
}

impl Encoder {
    pub fn obtain(name: &str, _: &Progress) -> Result<(Pin, Self)> {
        Err(missing(name))
    }

    pub fn open(pin: &Pin) -> Result<Self> {
        Err(missing(pin))
    }

    pub fn width(&self) -> usize {
        match *self {}
    }

    pub fn words_like(&self, _: impl Fn(&str) -> Kind + Sync) -> Result<Vec<String>> {
        match *self {}
    }

    pub fn embed(&self, _: &[String], _: &Prompt) -> Result<Dense> {
        match *self {}
    }

    pub fn embed_tuned(&self, _: &[String], _: Option<&Lesson>, _: &Progress) -> Result<(Prompt, Vec<Vec<i8>>)> {
        match *self {}
    }

    pub fn embed_kept(&self, _: &[String], _: &Progress) -> Result<Vec<Vec<i8>>> {
        match *self {}
    }
}
