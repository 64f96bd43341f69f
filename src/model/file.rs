//! The model file: a header, what the model was built from, and what was learned from that.
//!
//! | Bytes | Content |
//! | --- | --- |
//! | 12 | magic |
//! | 4 | format version |
//! | 8 | length of the rest |
//! | 8 | XXH3-64 checksum of the rest |
//! | … | [`Source`](super::Source), then [`Learned`](super::Learned), field by field |
//!
//! The source comes first and stands alone, so that a release which learns other things can rebuild from it.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use crate::store::Stored;
use crate::{Error, Result};

/// The high byte and the line ends show if the file was handled as text.
const MAGIC: [u8; 12] = *b"\x89ANALOGON\r\n\x1a";
const HEADER: usize = 32;
/// Raise it with any change to what a stored type holds or means.
pub const FORMAT_VERSION: u32 = 1;

/// Passes bytes on, and sums them up.
struct Summed<T> {
    inner: T,
    checksum: Xxh3Default,
    len: u64,
}

impl<T> Summed<T> {
    fn new(inner: T) -> Self {
        Self { inner, checksum: Xxh3Default::new(), len: 0 }
    }

    fn note(&mut self, bytes: &[u8]) -> usize {
        self.checksum.update(bytes);
        self.len += bytes.len() as u64;
        bytes.len()
    }
}

impl<R: Read> Read for Summed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.inner.read(buffer)?;
        Ok(self.note(&buffer[..len]))
    }
}

impl Write for Summed<()> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.note(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The length and checksum that `content` has in a file.
pub fn measure(content: &impl Stored) -> (u64, u64) {
    let mut sink = Summed::new(());
    content.write(&mut sink).expect("summing cannot fail");
    (sink.len, sink.checksum.digest())
}

pub fn write(content: &impl Stored, out: &mut dyn Write) -> io::Result<()> {
    let (len, checksum) = measure(content);
    out.write_all(&[&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &len.to_le_bytes(), &checksum.to_le_bytes()].concat())?;
    content.write(out)
}

/// Reads the content and its checksum from `file`, which has `size` bytes and is called `path` in messages.
pub fn read<T: Stored>(file: impl Read, size: u64, path: &Path) -> Result<(T, u64)> {
    let fault = |problem: &str| Error::file(path, problem);
    let (mut file, mut header) = (BufReader::new(file), Vec::new());
    file.by_ref().take(HEADER as u64).read_to_end(&mut header).map_err(Error::io(path))?;
    if header.is_empty() {
        return Err(fault("the file is empty, so it is no analogon model; make one with `analogon build`"));
    }
    if !header.iter().zip(MAGIC).all(|(found, expected)| *found == expected) {
        return Err(fault(match header.windows(8).take(4).any(|name| name == b"ANALOGON") {
            true => "the model is damaged, as by being copied as text; copy it again, in binary mode",
            false => "this is not an analogon model; if it is a lexicon, make a model of it with `analogon build`",
        }));
    }
    let Some(fields) = header.get(MAGIC.len()..HEADER) else {
        return Err(fault("the model is cut short, inside its header; copy or build it again"));
    };
    let field = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    let (version, len, checksum) = (field(&fields[..4]), field(&fields[4..12]), field(&fields[12..]));
    if version != u64::from(FORMAT_VERSION) {
        return Err(fault(&format!(
            "the model has format version {version}, and this program reads version {FORMAT_VERSION}; use a newer analogon"
        )));
    }
    let expected = len.saturating_add(HEADER as u64);
    if size != expected {
        let state = if size < expected { "cut short" } else { "damaged" };
        return Err(fault(&format!(
            "the model is {state}: it has {size} bytes and should have {expected}; copy or build it again"
        )));
    }

    let mut file = Summed::new(file);
    let mut rest = (&mut file as &mut dyn Read).take(len);
    match T::read(&mut rest).map(|content| (content, rest.limit())) {
        Ok((content, 0)) if file.checksum.digest() == checksum => Ok((content, checksum)),
        Err(cause) if !matches!(cause.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) => {
            Err(Error::io(path)(cause))
        }
        _ => Err(fault("the model is damaged: its content does not match its checksum; copy or build it again")),
    }
}
