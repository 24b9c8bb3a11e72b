//! Leg animation from motion capture, which gives joint positions only.

use super::{Clip, Failure, Frame};
use crate::mocap::{self, Row, leg};
use clamber::{Axes, LegRig};
use std::path::Path;

/// Half width of the window that the hips' heading is averaged over, in frames. It filters out their swing.
const HEADING_WINDOW: usize = 25;

pub(super) fn load(path: &Path, name: &str) -> Result<Clip, Failure> {
    // From 120 Hz to 60.
    let rows: Vec<Row> = mocap::read_rows(path)?.into_iter().step_by(2).collect();
    let root_at = |frame: usize| {
        mocap::root(&rows[frame], &rows[frame.saturating_sub(HEADING_WINDOW)..rows.len().min(frame + HEADING_WINDOW)])
    };
    let frames: Vec<Frame> = (0..rows.len())
        .map(|frame| Frame {
            root: root_at(0).inverse() * root_at(frame),
            legs: rows[frame].legs.map(|joints| leg(joints).transformed(&root_at(frame).inverse())).to_vec(),
        })
        .collect();
    let rig = |side: usize| {
        let flat = mocap::flattest(&rows, side);
        let ball = root_at(flat).inverse_transform_point(rows[flat].legs[side][3]);
        LegRig::from_rest(&Axes::Y_UP, &frames[flat].legs[side], ball)
    };
    Ok(Clip { name: name.into(), rigs: vec![rig(0)?, rig(1)?], frames })
}
