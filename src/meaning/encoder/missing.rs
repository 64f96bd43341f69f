//! Stands in where the crate is compiled without the feature `encoder`.

use super::Pin;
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

    pub fn words(&self) -> Vec<String> {
        match *self {}
    }

    pub fn embed(&self, _: &[String], _: &[f32]) -> Result<Dense> {
        match *self {}
    }

    pub fn prompt(&self, _: &[String], _: Option<&Lesson>, _: &Progress) -> Result<Vec<f32>> {
        match *self {}
    }

    pub fn embed_kept(&self, _: &[String], _: &Progress) -> Result<Vec<Vec<i8>>> {
        match *self {}
    }

    pub fn embed_all(&self, _: &[String], _: &[f32], _: &Progress) -> Result<Vec<Vec<i8>>> {
        match *self {}
    }
}
