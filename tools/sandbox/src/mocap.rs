//! Motion capture files: CSV, with a time and the positions of the pelvis and the leg joints in each row.

use crate::text;
use clamber::{Axes, LegPose, Pose, Vec3};
use std::path::Path;

pub(crate) type Failure = Box<dyn std::error::Error>;

const JOINTS: [&str; 4] = ["hip", "knee", "ankle", "ball"];
/// The largest magnitude accepted in a cell, in metres or seconds. Beyond it an `f32` is too coarse for a footstep.
const MAX_CELL: f32 = 1e6;

#[derive(Debug)]
pub struct Row {
    pub time: f32,
    pub pelvis: Vec3,
    /// Hip, knee, ankle and ball, on the left and on the right.
    pub legs: [[Vec3; 4]; 2],
}

pub fn read_rows(path: &Path) -> Result<Vec<Row>, Failure> {
    parse(&text::decode(&std::fs::read(path)?))
}

fn parse(text: &str) -> Result<Vec<Row>, Failure> {
    let mut reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let header = reader.headers()?.clone();
    let mut rows: Vec<Row> = Vec::new();
    for record in reader.records() {
        let record = record?;
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().all(str::is_empty) {
            continue;
        }
        let number = |name: &str| -> Result<f32, Failure> {
            let column = header.iter().position(|title| title.eq_ignore_ascii_case(name));
            let column =
                column.ok_or(format!("the first line must name a column `{name}`, with commas between columns"))?;
            let number = text::number(record.get(column).unwrap_or_default(), -MAX_CELL..=MAX_CELL);
            Ok(number.map_err(|error| format!("line {line}: `{name}`: {error}"))?)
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
        if record.len() != header.len() {
            return Err(format!("line {line} has {} cells, and the first line {}", record.len(), header.len()).into());
        }
        if rows.last().is_some_and(|last| row.time <= last.time) {
            return Err(format!("line {line}: `time` must be later than on the line before").into());
        }
        rows.push(row);
    }
    if rows.len() < 2 { Err("a clip needs two rows or more".into()) } else { Ok(rows) }
}

/// The root pose on the floor under a row's pelvis. Its heading is the hips' mean over `window`, which filters out
/// their swing.
pub fn root(row: &Row, window: &[Row]) -> Pose {
    let right: Vec3 = window.iter().map(|other| other.legs[1][0] - other.legs[0][0]).sum();
    Pose::new(row.pelvis.with_y(0.0), Axes::Y_UP.orient(Vec3::Y.cross(right), Vec3::Y))
}

/// The index of the row in which a foot is flat: where ankle height + ball height is least.
pub fn flattest(rows: &[Row], side: usize) -> usize {
    let height = |&row: &usize| rows[row].legs[side][2].y + rows[row].legs[side][3].y;
    (0..rows.len()).min_by(|one, other| height(one).total_cmp(&height(other))).unwrap_or(0)
}

pub fn leg([hip, knee, ankle, ball]: [Vec3; 4]) -> LegPose {
    let bone = |along: Vec3, across: Vec3| Axes::Y_UP.orient(across, along.normalize_or(Vec3::Y));
    let ankle_axis = (ankle - knee).cross(ball - ankle);
    // The hinge axis comes from the knee's plane. A straight leg has none, so add a little of the ankle's axis.
    let knee_axis = (ankle - knee).normalize_or_zero().cross((knee - hip).normalize_or_zero())
        + ankle_axis.normalize_or_zero() * 0.01;
    LegPose::new(Pose::new(hip, bone(knee - hip, knee_axis)), knee, Pose::new(ankle, bone(ball - ankle, ankle_axis)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two rows, in which each number is that of its column.
    fn sample() -> String {
        let sided = ["left", "right"].into_iter().flat_map(|side| JOINTS.map(|joint| format!("{side}_{joint}")));
        let joints = ["pelvis".to_owned()].into_iter().chain(sided);
        let header: String = joints.map(|name| format!(",{name}_x,{name}_y,{name}_z")).collect::<Vec<_>>().concat();
        let cells = (1..=27).map(|column| column.to_string()).collect::<Vec<_>>().join(",");
        format!("time{header}\n0,{cells}\n1,{cells}\n")
    }

    #[test]
    fn empty_rows_and_capitals_make_no_difference() {
        for text in [sample(), sample().to_uppercase(), sample() + "  \n,,,\n"] {
            let rows = parse(&text).unwrap();
            assert_eq!((rows.len(), rows[1].legs[1][3]), (2, Vec3::new(25.0, 26.0, 27.0)));
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let cases = [
            (sample().replace(',', ";"), "commas"),
            (sample().replace("\n1,1,", "\n1,1,5,"), "line 3 has 29 cells"),
            (sample().replace("\n1,1,", "\n1,n/a,"), "line 3: `pelvis_x`: 'n/a' is not a number"),
            (sample().replace("\n1,1,", "\n1,1e7,"), "line 3: `pelvis_x`: 1e7 is out of range"),
        ];
        for (text, cause) in cases {
            let message = parse(&text).err().unwrap().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
