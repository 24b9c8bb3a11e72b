//! Plays a recording from any engine, with no engine.

use crate::Failure;
use clamber::replay::{Recording, ReplayError};
use std::io::Write;
use std::path::Path;

/// Prints each frame on which something happened, and the last.
pub fn play(path: &Path) -> Result<(), Failure> {
    let about_it = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let bytes = std::fs::read(path).map_err(|error| about_it(&error))?;
    let recording = Recording::from_bytes(&bytes).map_err(|error| about_it(&error))?;
    let (mut out, mut time, count) = (std::io::stdout(), 0.0, recording.frame_times().count());
    for (frame, (dt, result)) in recording.frame_times().zip(recording.replay()).enumerate() {
        time += dt;
        match result {
            Ok(output) if output.events.is_empty() && frame + 1 < count => {}
            Ok(output) => writeln!(
                out,
                "frame {frame}, {time:.2} s: {:?} at {:.2} {:?}",
                output.mode, output.root.position, output.events
            )?,
            Err(ReplayError::Refused(error)) => writeln!(out, "frame {frame}, {time:.2} s: {error}")?,
            Err(error) => return Err(about_it(&format_args!("it parts at frame {frame} of {count}: {error}")).into()),
        }
    }
    Ok(())
}
