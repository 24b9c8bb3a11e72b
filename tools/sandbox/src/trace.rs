//! The trace that other tools check and plot: a CSV row for each frame.

use crate::rig::Sample;
use std::io::{Result, Write};

pub const HEADER: &str = "time,mode,ax,ay,az,bx,by,bz,radius,fx,fy,fz,queries";

pub fn write_row(out: &mut impl Write, frame: &Sample, is_respawn: bool) -> Result<()> {
    write!(out, "{:.6},{}", frame.time, mode_column(frame.mode, is_respawn))?;
    let numbers = [frame.lower.to_array(), frame.upper.to_array()].into_iter().flatten().chain([frame.radius]);
    numbers.chain(frame.facing.to_array()).try_for_each(|number| write!(out, ",{number:.6}"))?;
    writeln!(out, ",{}", frame.queries)
}

/// A trace spells a wall run as one word.
pub fn mode_column(mode: clamber::Mode, is_respawn: bool) -> &'static str {
    match mode {
        _ if is_respawn => "respawn",
        clamber::Mode::WallRun => "wallrun",
        other => other.name(),
    }
}
