//! Writes a file so that a reader, or a crash, sees the old content or the new and nothing between.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Has `fill` write to a temporary file beside `path`, then renames it to `path`.
///
/// A file that is replaced keeps its permissions, and a symbolic link to it stays a link.
/// A pipe or a device, such as `/dev/stdout`, is written in place.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, fill).map_err(Error::io(path))
}

/// Fails now if [`write()`] could not put a file at `path`, so that a long job does not run in vain.
pub fn check(path: &Path) -> Result<()> {
    match path.metadata() {
        Ok(old) if old.is_dir() => Err(Error::file(path, "this is a folder; give the name of a file")),
        Ok(old) if !old.is_file() => Ok(()),
        Err(_) if path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) => {
            Err(Error::file(path, "its folder does not exist"))
        }
        _ => beside(path).map(drop).map_err(Error::io(path)),
    }
}

/// A new temporary file, and the real path that it can be renamed to.
fn beside(path: &Path) -> io::Result<(tempfile::NamedTempFile, PathBuf)> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // The default would make the file private to its owner, whatever the umask says.
    let create = |name: &Path| std::fs::File::create_new(name);
    Ok((tempfile::Builder::new().prefix(".analogon-").make_in(path.parent().unwrap_or(&path), create)?, path))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let old = path.metadata().ok();
    let buffered = |file: &std::fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        out.flush()
    };
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return buffered(&std::fs::File::create(path)?);
    }
    let (temporary, path) = beside(path)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    buffered(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}
