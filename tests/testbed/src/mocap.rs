//! Motion capture files: CSV, with a time and the positions of the pelvis and the leg joints in each row.

use clamber::{Axes, LegPose, Pose, Vec3};
use std::path::Path;

type Failure = Box<dyn std::error::Error>;

const JOINTS: [&str; 4] = ["hip", "knee", "ankle", "ball"];

pub struct Row {
    pub time: f32,
    pub pelvis: Vec3,
    /// Hip, knee, ankle and ball, on the left and on the right.
    pub legs: [[Vec3; 4]; 2],
}

pub fn read_rows(path: &Path) -> Result<Vec<Row>, Failure> {
    let text = crate::text::decode(&std::fs::read(path)?);
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes());
    let header = reader.headers()?.clone();
    let mut rows: Vec<Row> = Vec::new();
    for record in reader.records() {
        let record = record?;
        let line = record.position().map_or(0, csv::Position::line);
        let number = |name: &str| -> Result<f32, Failure> {
            let column = header.iter().position(|title| title == name).ok_or(format!("there is no column `{name}`"))?;
            let number = record[column].parse().ok().filter(|number: &f32| number.abs() <= 1e6);
            Ok(number.ok_or(format!("line {line}: `{name}` must be a number, not '{}'", &record[column]))?)
        };
        let point = |joint: &str| -> Result<Vec3, Failure> {
            Ok(Vec3::new(
                number(&format!("{joint}_x"))?,
                number(&format!("{joint}_y"))?,
                number(&format!("{joint}_z"))?,
            ))
        };
        let mut row = Row { time: number("time")?, pelvis: point("pelvis")?, legs: [[Vec3::ZERO; 4]; 2] };
        for (side, leg) in ["left", "right"].into_iter().zip(&mut row.legs) {
            for (joint, place) in JOINTS.into_iter().zip(leg) {
                *place = point(&format!("{side}_{joint}"))?;
            }
        }
        if rows.last().is_some_and(|last| row.time <= last.time) {
            return Err(format!("line {line}: `time` must be later than on the line before").into());
        }
        rows.push(row);
    }
    if rows.len() < 2 { Err("a clip needs two rows or more".into()) } else { Ok(rows) }
}

/// The root under a row's pelvis. It faces as the hips do over the `window`, which takes out their swing.
pub fn root(row: &Row, window: &[Row]) -> Pose {
    let right: Vec3 = window.iter().map(|other| other.legs[1][0] - other.legs[0][0]).sum();
    Pose::new(row.pelvis.with_y(0.0), Axes::Y_UP.orient(Vec3::Y.cross(right), Vec3::Y))
}

/// The row in which a foot is flat: where ankle and ball are lowest together.
pub fn flattest(rows: &[Row], side: usize) -> usize {
    let height = |&row: &usize| rows[row].legs[side][2].y + rows[row].legs[side][3].y;
    (0..rows.len()).min_by(|one, other| height(one).total_cmp(&height(other))).unwrap_or(0)
}

pub fn leg([hip, knee, ankle, ball]: [Vec3; 4]) -> LegPose {
    let bone = |along: Vec3, across: Vec3| Axes::Y_UP.orient(across, along.normalize_or(Vec3::Y));
    let ankle_axis = (ankle - knee).cross(ball - ankle);
    // The knee's own plane is the better guide, but a straight leg has none.
    let knee_axis = (ankle - knee).normalize_or_zero().cross((knee - hip).normalize_or_zero())
        + ankle_axis.normalize_or_zero() * 0.01;
    LegPose::new(Pose::new(hip, bone(knee - hip, knee_axis)), knee, Pose::new(ankle, bone(ball - ankle, ankle_axis)))
}
