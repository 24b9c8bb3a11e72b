//! The trace that other tools check and plot: a CSV row for each frame.

use crate::rig::Sample;
use clamber::Mode;
use std::io::{Result, Write};

pub const HEADER: &str = "time,mode,ax,ay,az,bx,by,bz,radius,fx,fy,fz,queries";

pub fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Ground => "ground",
        Mode::Climb => "climb",
        Mode::Hang => "hang",
        Mode::Mantle => "mantle",
        Mode::Vault => "vault",
        _ => "air",
    }
}

pub fn write_row(out: &mut impl Write, frame: &Sample, is_respawn: bool) -> Result<()> {
    write!(out, "{:.6},{}", frame.time, if is_respawn { "respawn" } else { mode_name(frame.mode) })?;
    let numbers = [frame.lower.to_array(), frame.upper.to_array()].into_iter().flatten().chain([frame.radius]);
    numbers.chain(frame.facing.to_array()).try_for_each(|number| write!(out, ",{number:.6}"))?;
    writeln!(out, ",{}", frame.queries)
}
