//! The files that a command reads and writes.

use crate::Failure;
use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::BufWriter;
use std::path::Path;

/// The name that error messages use for a file (such as `--trace`), and its path.
pub type Named<'a> = (&'static str, &'a Path);

/// For `map_err`: prefixes an error with the file's path.
pub fn about<E: Display>(path: &Path) -> impl Fn(E) -> Failure {
    move |error| format!("{}: {error}", path.display()).into()
}

/// Refuses an output that can't be written, or that is an input or another output by any name or link. No file that
/// exists is changed, and none is left behind.
pub fn check_outputs(inputs: &[Named], outputs: &[Named]) -> Result<(), Failure> {
    // Only existing files can be compared, so missing outputs are created here and removed at the end.
    let new: Vec<&Path> = outputs.iter().map(|output| output.1).filter(|path| !path.exists()).collect();
    let checked = outputs.iter().enumerate().try_for_each(|(index, &(flag, path))| {
        // Skip pipes and devices: they cannot be overwritten, and a trial open and close would send a pipe EOF.
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Ok(());
        }
        let is_same = |other: &&Named| other.1.is_file() && same_file::is_same_file(path, other.1).unwrap_or(false);
        if let Some((other, _)) = inputs.iter().chain(&outputs[..index]).find(is_same) {
            return Err(about(path)(format!("{flag} would overwrite {other}: choose another file")));
        }
        OpenOptions::new().append(true).create(true).open(path).map(drop).map_err(about(path))
    });
    // Remove by canonical path, so that a dangling symlink survives.
    new.iter().filter_map(|path| path.canonicalize().ok()).try_for_each(std::fs::remove_file)?;
    checked
}

pub fn create(path: &Path) -> Result<BufWriter<File>, Failure> {
    File::create(path).map(BufWriter::new).map_err(about(path))
}
