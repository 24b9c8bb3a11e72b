//! Reads a file's bytes, up to a size limit.

use crate::error::{ImportError, at_most, malformed};
use std::path::Path;

/// The largest file, in bytes.
pub const MAX_FILE_SIZE: usize = 512 << 20;

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, ImportError> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(malformed("it is not a file"));
    }
    at_most("the file's size in bytes", usize::try_from(metadata.len()).unwrap_or(usize::MAX), MAX_FILE_SIZE)?;
    Ok(std::fs::read(path)?)
}
