//! `--replay`: plays back a recording made in any engine, without that engine.

use crate::Failure;
use crate::files::about;
use crate::progress::Progress;
use clamber::replay::{Recording, ReplayError};
use std::io::Write;
use std::path::Path;

/// Prints each frame that has events or an error, and the last frame.
pub fn play(path: &Path) -> Result<(), Failure> {
    let progress = Progress::start("replaying");
    let bytes = std::fs::read(path).map_err(about(path))?;
    let recording = Recording::from_bytes(&bytes).map_err(about(path))?;
    let (mut out, mut time, count) = (std::io::stdout(), 0.0, recording.frames().count());
    for (frame, (recorded, result)) in recording.frames().zip(recording.replay()).enumerate() {
        time += recorded.dt;
        progress.set(frame as f64 / count as f64);
        match result {
            Ok(output) if output.events.is_empty() && frame + 1 < count => {}
            Ok(output) => writeln!(
                out,
                "frame {frame}, {time:.2} s: {:?} at {:.2} {:?}",
                output.mode, output.root.position, output.events
            )?,
            Err(ReplayError::Refused(error)) => writeln!(out, "frame {frame}, {time:.2} s: {error}")?,
            Err(error) => return Err(about(path)(format!("it parts at frame {frame} of {count}: {error}"))),
        }
    }
    Ok(())
}
