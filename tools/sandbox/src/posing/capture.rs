//! A motion capture of legs, from a CSV file of joint positions, as a game would import it: split into a root's path and
//! a pose, with each foot's contacts marked.

use crate::mocap::{self, Failure, Row, leg, read_rows};
use clamber::{Axes, LegPose, LegRig, Pose, Vec3};
use std::path::Path;

/// Half width of the window that the hips' heading is averaged over, in seconds. It filters out their swing.
const HEADING_WINDOW: f32 = 0.42;
/// Width of the Gaussian that the floor's height is averaged with, in seconds: about one step.
const FLOOR_WINDOW: f32 = 0.5;
/// A foot is planted if its heel or toe is within `CONTACT_HEIGHT` leg lengths of the floor, and slower than
/// `CONTACT_SPEED` × the clip's mean speed.
const CONTACT_HEIGHT: f32 = 0.05;
const CONTACT_SPEED: f32 = 0.35;
/// A stance or swing phase shorter than this many seconds is noise.
const MIN_PHASE_TIME: f32 = 0.07;

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub time: f32,
    /// Under the pelvis. It starts at the origin, facing -Z.
    pub root: Pose,
    /// In the root's space.
    pub pelvis: Vec3,
    pub legs: [LegPose; 2],
    pub planted: [bool; 2],
}

#[derive(Clone, Debug)]
pub struct Capture {
    pub keys: Vec<Key>,
    pub rigs: [LegRig; 2],
    /// A pose of each leg with its foot flat on the floor.
    pub rest: [LegPose; 2],
}

impl Capture {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let rows = read_rows(path)?;
        let root_at = |row: &Row| {
            let [from, to] = [-HEADING_WINDOW, HEADING_WINDOW]
                .map(|side| rows.partition_point(|other| other.time < row.time + side));
            mocap::root(row, &rows[from..to])
        };
        let key = |row: &Row| {
            let to_root = root_at(row).inverse();
            Key {
                time: row.time - rows[0].time,
                root: root_at(&rows[0]).inverse() * root_at(row),
                pelvis: to_root.transform_point(row.pelvis),
                legs: row.legs.map(|joints| leg(joints).transformed(&to_root)),
                planted: [false; 2],
            }
        };
        let keys: Vec<Key> = rows.iter().map(key).collect();

        let flat = [0, 1].map(|side| mocap::flattest(&rows, side));
        let rest = [0, 1].map(|side| keys[flat[side]].legs[side]);
        let ball = |side: usize| root_at(&rows[flat[side]]).inverse_transform_point(rows[flat[side]].legs[side][3]);
        let rig = |side: usize| LegRig::from_rest(&Axes::Y_UP, &rest[side], ball(side));
        let mut capture = Self { keys, rigs: [rig(0)?, rig(1)?], rest };
        [0, 1].into_iter().for_each(|side| capture.mark_contacts(side));
        capture.level_floor();
        [0, 1].into_iter().for_each(|side| capture.mark_contacts(side));
        Ok(capture)
    }

    pub fn duration(&self) -> f32 {
        self.keys[self.keys.len() - 1].time
    }

    /// A capture's floor is off by a centimetre or two, unevenly along the clip. This subtracts the local mean height
    /// of the planted soles from each key.
    fn level_floor(&mut self) {
        let lowest = |key: &Key, side: usize| {
            let [heel, toe] =
                self.rigs[side].sole().map(|point| key.legs[side].ankle + key.legs[side].foot_rotation * point);
            key.planted[side].then_some((key.time, heel.y.min(toe.y)))
        };
        let soles: Vec<(f32, f32)> =
            self.keys.iter().flat_map(|key| [0, 1].map(|side| lowest(key, side))).flatten().collect();
        for key in &mut self.keys {
            let weighted =
                soles.iter().map(|(time, height)| ((-((time - key.time) / FLOOR_WINDOW).powi(2)).exp(), height));
            let (weight, sum) = weighted.fold((f32::MIN_POSITIVE, 0.0), |(total, sum), (weight, height)| {
                (total + weight, sum + weight * height)
            });
            let drop = Pose::at(Vec3::NEG_Y * (sum / weight));
            (key.pelvis, key.legs) = (drop.transform_point(key.pelvis), key.legs.map(|leg| leg.transformed(&drop)));
        }
    }

    fn mark_contacts(&mut self, side: usize) {
        let (keys, rig) = (&self.keys, self.rigs[side]);
        let path_length: f32 = keys.windows(2).map(|pair| pair[0].root.position.distance(pair[1].root.position)).sum();
        let sole = |key: &Key| {
            let pose = key.legs[side].transformed(&key.root);
            rig.sole().map(|point| pose.ankle + pose.foot_rotation * point)
        };
        let is_down = |index: usize| {
            let [before, after] = [&keys[index.saturating_sub(1)], &keys[(index + 1).min(keys.len() - 1)]];
            let allowed = CONTACT_SPEED * path_length / self.duration() * (after.time - before.time);
            let moved = |end: usize| (sole(after)[end] - sole(before)[end]).with_y(0.0).length();
            (0..2).any(|end| sole(&keys[index])[end].y < CONTACT_HEIGHT * rig.length() && moved(end) <= allowed)
        };
        let planted: Vec<bool> = (0..keys.len()).map(is_down).collect();
        self.keys.iter_mut().zip(planted).for_each(|(key, planted)| key.planted[side] = planted);
        let end = self.duration();
        for flickering in [false, true] {
            for run in self.keys.chunk_by_mut(|one, other| one.planted[side] == other.planted[side]) {
                let [from, to] = [run[0].time, run[run.len() - 1].time];
                if run[0].planted[side] == flickering && to - from < MIN_PHASE_TIME && from > 0.0 && to < end {
                    run.iter_mut().for_each(|key| key.planted[side] = !flickering);
                }
            }
        }
    }

    /// The pose at a time, between keys.
    pub fn sample(&self, time: f32) -> Key {
        let next = self.keys.partition_point(|key| key.time <= time).clamp(1, self.keys.len() - 1);
        let (from, to) = (&self.keys[next - 1], &self.keys[next]);
        let t = ((time - from.time) / (to.time - from.time)).clamp(0.0, 1.0);
        let pose =
            |from: Pose, to: Pose| Pose::new(from.position.lerp(to.position, t), from.rotation.slerp(to.rotation, t));
        let leg = |side: usize| {
            let [from, to] = [from, to].map(|key| key.legs[side]);
            let thigh = pose(Pose::new(from.hip, from.thigh_rotation), Pose::new(to.hip, to.thigh_rotation));
            let foot = pose(Pose::new(from.ankle, from.foot_rotation), Pose::new(to.ankle, to.foot_rotation));
            // Interpolate each bone's direction, and keep its length.
            let bone = |from: Vec3, to: Vec3| from.lerp(to, t).normalize_or_zero() * from.length();
            let knee = thigh.position + bone(from.knee - from.hip, to.knee - to.hip);
            LegPose::new(thigh, knee, Pose::new(knee + bone(from.ankle - from.knee, to.ankle - to.knee), foot.rotation))
        };
        Key {
            time,
            root: pose(from.root, to.root),
            pelvis: from.pelvis.lerp(to.pelvis, t),
            legs: [0, 1].map(leg),
            planted: from.planted,
        }
    }

    /// The first key after `time` at which a foot's contact changes.
    pub fn next_change(&self, time: f32, side: usize) -> Option<&Key> {
        let planted = self.sample(time).planted[side];
        self.keys[self.keys.partition_point(|key| key.time <= time)..].iter().find(|key| key.planted[side] != planted)
    }

    /// Twice the median distance that the root moves between consecutive footfalls.
    pub fn stride_length(&self) -> Option<f32> {
        let has_landed = |pair: &&[Key]| (0..2).any(|side| pair[1].planted[side] && !pair[0].planted[side]);
        let landings: Vec<Vec3> = self.keys.windows(2).filter(has_landed).map(|pair| pair[1].root.position).collect();
        let mut steps: Vec<f32> = landings.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        steps.sort_by(f32::total_cmp);
        Some(steps.get(steps.len() / 2)? + steps.get(steps.len().saturating_sub(1) / 2)?)
    }
}
