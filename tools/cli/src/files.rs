//! The files that a command reads and writes.

use crate::Failure;
use std::fmt::Display;
use std::fs::{File, OpenOptions};
use std::io::BufWriter;
use std::path::Path;

/// A file, and what the command line calls it.
pub type Named<'a> = (&'static str, &'a Path);

/// Puts the file's name before an error.
pub fn about<E: Display>(path: &Path) -> impl Fn(E) -> Failure {
    move |error| format!("{}: {error}", path.display()).into()
}

/// Refuses an output that can't be written, or that is an input or another output by any name or link. No file that
/// exists is changed, and none is left behind.
pub fn check_outputs(inputs: &[Named], outputs: &[Named]) -> Result<(), Failure> {
    // Only files that exist can be compared, so new ones are made for the while.
    let new: Vec<&Path> = outputs.iter().map(|output| output.1).filter(|path| !path.exists()).collect();
    let checked = outputs.iter().enumerate().try_for_each(|(index, &(flag, path))| {
        // A pipe or a device has nothing to lose, and a pipe's reader would take a trial for the end.
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Ok(());
        }
        let is_same = |other: &&Named| other.1.is_file() && same_file::is_same_file(path, other.1).unwrap_or(false);
        if let Some((other, _)) = inputs.iter().chain(&outputs[..index]).find(is_same) {
            return Err(about(path)(format!("{flag} would overwrite {other}: choose another file")));
        }
        OpenOptions::new().append(true).create(true).open(path).map(drop).map_err(about(path))
    });
    // By the real path, so that a link to a file that is yet to be made stays.
    new.iter().filter_map(|path| path.canonicalize().ok()).try_for_each(std::fs::remove_file)?;
    checked
}

pub fn create(path: &Path) -> Result<BufWriter<File>, Failure> {
    File::create(path).map(BufWriter::new).map_err(about(path))
}
