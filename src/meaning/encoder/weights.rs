//! A safetensors file, read tensor by tensor, since most of it is a table of which few rows are ever needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::{Error, Result};

/// The format's own limit.
const LONGEST_HEADER: u64 = 100_000_000;

pub struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    tensors: Metadata,
    /// Where the tensors' data begins.
    start: u64,
}

/// Where the rows of a tensor lie.
#[derive(Clone, Copy)]
pub struct Tensor {
    start: u64,
    pub len: usize,
    pub width: usize,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(Error::io(path))?;
        let size = file.metadata().map_err(Error::io(path))?.len();
        let mut header = || {
            let mut len = [0; 8];
            file.read_exact(&mut len).ok()?;
            let len = Some(u64::from_le_bytes(len)).filter(|&len| len <= LONGEST_HEADER)?;
            let tensors: Metadata = serde_json::from_reader(io::BufReader::new((&file).take(len))).ok()?;
            (size.checked_sub(8 + len)? == tensors.data_len() as u64).then_some((tensors, 8 + len))
        };
        let (tensors, start) = header().ok_or_else(|| {
            Error::file(path, "is cut short, a Git LFS pointer, or no safetensors file; download it again")
        })?;
        Ok(Self { path: path.into(), file: file.into(), tensors, start })
    }

    /// The tensor `name`, which must have rows of `width` numbers.
    pub fn tensor(&self, name: &str, width: usize) -> Result<Tensor> {
        let fault = |problem: String| Error::file(&self.path, format!("the tensor {name} {problem}"));
        let info = self.tensors.info(name).ok_or_else(|| fault("is missing".into()))?;
        let start = self.start + info.data_offsets.0 as u64;
        match info.shape[..] {
            _ if info.dtype != Dtype::F32 => {
                Err(fault(format!("holds {}; save the model in 32-bit floats", info.dtype)))
            }
            [found] if found == width => Ok(Tensor { start, len: 1, width }),
            [len, found] if found == width && len * width > 0 => Ok(Tensor { start, len, width }),
            _ => Err(fault(format!("has the shape {:?}, where rows of {width} were expected", info.shape))),
        }
    }

    /// `count` rows of a tensor, from the row `first` on.
    pub fn rows(&self, tensor: Tensor, first: usize, count: usize) -> Result<Vec<f32>> {
        if first + count > tensor.len {
            return Err(Error::file(&self.path, "has fewer tokens than its tokenizer"));
        }
        let mut values = vec![0.0f32; count * tensor.width];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(tensor.start + (first * tensor.width * size_of::<f32>()) as u64))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut values)))
            .map_err(Error::io(&self.path))?;
        Ok(values)
    }

    /// All of the tensor `name`.
    pub fn read(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        self.tensor(name, width).and_then(|tensor| self.rows(tensor, 0, tensor.len))
    }
}
