//! Leg animation from motion capture, which gives joint positions only.

use super::{Clip, Failure, Frame};
use clamber::{Axes, LegPose, LegRig, Pose, Vec3};
use std::path::Path;

/// The pelvis, then hip, knee, ankle, ball and tip of the left leg and of the right.
type Row = [Vec3; 11];

/// The heading is the hips' mean over this many frames either side, which takes out their swing.
const HEADING_WINDOW: usize = 25;

pub(super) fn load(path: &Path, name: &str) -> Result<Clip, Failure> {
    let mut rows: Vec<Row> = Vec::new();
    // From 120 Hz to 60.
    for record in csv::Reader::from_path(path)?.deserialize::<Vec<f32>>().step_by(2) {
        let numbers = record?;
        let joints: Vec<Vec3> =
            numbers.iter().skip(1).copied().collect::<Vec<f32>>().chunks_exact(3).map(Vec3::from_slice).collect();
        rows.push(joints.try_into().map_err(|_| "expected a time and 11 joints in each row")?);
    }
    let root_at = |frame: usize| {
        let window = &rows[frame.saturating_sub(HEADING_WINDOW)..rows.len().min(frame + HEADING_WINDOW)];
        let right: Vec3 = window.iter().map(|row| row[6] - row[1]).sum();
        Pose::new(rows[frame][0].with_y(0.0), Axes::Y_UP.orient(Vec3::Y.cross(right), Vec3::Y))
    };
    let frames: Vec<Frame> = (0..rows.len())
        .map(|frame| Frame {
            root: root_at(0).inverse() * root_at(frame),
            legs: [1, 6].map(|hip| leg(&rows[frame][hip..]).transformed(&root_at(frame).inverse())).to_vec(),
        })
        .collect();

    // For a rest pose, take the frame where ankle and ball are lowest together: the foot is flat there.
    let rig = |(side, hip): (usize, usize)| {
        let height = |&frame: &usize| rows[frame][hip + 2].y + rows[frame][hip + 3].y;
        let flat = (0..rows.len()).min_by(|one, other| height(one).total_cmp(&height(other))).ok_or("no frames")?;
        Ok(LegRig::from_rest(
            &Axes::Y_UP,
            &frames[flat].legs[side],
            root_at(flat).inverse_transform_point(rows[flat][hip + 3]),
        )?)
    };
    Ok(Clip { name: name.into(), rigs: [(0, 1), (1, 6)].into_iter().map(rig).collect::<Result<_, Failure>>()?, frames })
}

fn leg(joints: &[Vec3]) -> LegPose {
    let (hip, knee, ankle, ball) = (joints[0], joints[1], joints[2], joints[3]);
    let bone = |along: Vec3, across: Vec3| Axes::Y_UP.orient(across, along.normalize());
    let ankle_axis = (ankle - knee).cross(ball - ankle);
    // The knee's own plane is the better guide, but a straight leg has none.
    let knee_axis = (ankle - knee).normalize().cross((knee - hip).normalize()) + ankle_axis.normalize() * 0.01;
    LegPose::new(Pose::new(hip, bone(knee - hip, knee_axis)), knee, Pose::new(ankle, bone(ball - ankle, ankle_axis)))
}
