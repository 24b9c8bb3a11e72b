//! Pose quality metrics, from a figure's joints and the level's triangles alone. docs/figure.md defines each.

use super::Posed;
use crate::oracle::Oracle;
use clamber::Vec3;

/// A sole within this many metres of the level touches it.
const CONTACT_DISTANCE: f32 = 0.015;
/// A palm or sole within this many metres of the level supports the body.
const SUPPORT_DISTANCE: f32 = 0.05;
/// How far a sole is raised toward its ankle before it is tested for penetration, in metres.
const SOLE_LIFT: f32 = 0.02;
/// The finite-difference interval for speeds and jolts, in seconds, rounded to whole frames.
const SAMPLE_INTERVAL: f64 = 1.0 / 60.0;
/// A limb jolt relative to the hips above this many m/s is a snap.
const SNAP_JOLT: f32 = 6.0;
/// Snaps within this many seconds of each other count as one.
const SNAP_MERGE_TIME: f64 = 0.1;
/// A body levitates if it touches nothing for twice this many seconds, and accelerates down at under
/// `MIN_FALL_ACCELERATION` (half of gravity, in m/s²).
const LEVITATION_INTERVAL: f64 = 0.05;
const MIN_FALL_ACCELERATION: f32 = 4.9;

/// In degrees, metres and seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    pub frames: usize,
    pub knee_bend: f32,
    /// The straighter knee's bend, at the 95th percentile.
    pub squat: f32,
    pub knee_speed: f32,
    /// The largest change of velocity from one sample to the next.
    pub hip_jolt: f32,
    pub limb_jolt: f32,
    /// The fraction of frames in which a bone passes through the level.
    pub cutting: f32,
    /// The fraction of frames in which a palm is on the level.
    pub handed: f32,
    /// Foot sliding: the slide of the slowest sole point in contact, per metre that the hips travel.
    pub skate: f32,
    pub snaps: u32,
    /// The fraction of frames in which the body touches nothing and does not fall.
    pub levitating: f32,
}

fn knee_bends(posed: &Posed) -> [f32; 2] {
    posed
        .legs
        .map(|[hip, knee, ankle, ..]| [knee - hip, ankle - knee])
        .map(|[thigh, shin]| thigh.cross(shin).length().atan2(thigh.dot(shin)).to_degrees())
}

/// Each bone that passes through the level.
pub fn cut_bones(posed: &Posed, oracle: &mut Oracle) -> Vec<&'static str> {
    let mut bones = vec![("belly", posed.trunk[0], posed.trunk[1]), ("chest", posed.trunk[1], posed.trunk[2])];
    for ([hip, knee, ankle, heel, toe], [shoulder, elbow, wrist, _]) in posed.legs.into_iter().zip(posed.arms) {
        let lift = (ankle - heel).reject_from(toe - heel).normalize() * SOLE_LIFT;
        bones.extend([("thigh", hip, knee), ("shin", knee, ankle), ("sole", heel + lift, toe + lift)]);
        bones.extend([("upper arm", shoulder, elbow), ("forearm", elbow, wrist)]);
    }
    bones.retain(|&(_, from, to)| oracle.first_crossing(from, to, |_| true).is_some());
    bones.into_iter().map(|(name, ..)| name).collect()
}

fn sole_points(posed: &Posed) -> impl Iterator<Item = Vec3> {
    posed.legs.into_iter().flat_map(|[.., heel, toe]| [heel, toe, heel.midpoint(toe)])
}

fn is_supported(posed: &Posed, oracle: &mut Oracle) -> bool {
    let ends = sole_points(posed).chain(posed.arms.map(|arm| arm[3])).map(|point| (point, SUPPORT_DISTANCE));
    // A knee's joint is inside the leg.
    let mut points = ends.chain(posed.legs.map(|leg| (leg[1], 2.0 * SUPPORT_DISTANCE)));
    points.any(|(point, near)| oracle.distance(point, point, 2.0 * near) < near)
}

fn levitating_frames(run: &[Posed], oracle: &mut Oracle, counts: impl Fn(&Posed) -> bool) -> usize {
    let frame_step =
        run.get(1).map_or(1, |second| ((LEVITATION_INTERVAL / (second.time - run[0].time)).round() as usize).max(1));
    let is_free: Vec<bool> = run.iter().map(|posed| counts(posed) && !is_supported(posed, oracle)).collect();
    let height = |posed: &Posed| posed.hips().midpoint(posed.arms[0][0].midpoint(posed.arms[1][0])).y;
    let levitates = |(window, is_free): &(&[Posed], &[bool])| {
        let ([before, now, after], time) =
            ([0, frame_step, 2 * frame_step].map(|at| height(&window[at])), window[frame_step].time - window[0].time);
        !is_free.contains(&false) && (before + after - 2.0 * now) / (time * time) as f32 > -MIN_FALL_ACCELERATION
    };
    run.windows(2 * frame_step + 1).zip(is_free.windows(2 * frame_step + 1)).filter(levitates).count()
}

/// Measures the frames for which `counts` is true. The level must be static.
pub fn measure(frames: &[Posed], oracle: &mut Oracle, counts: impl Fn(&Posed) -> bool) -> Measured {
    let mut found = Measured::default();
    let (mut squats, mut slid, mut travelled) = (Vec::new(), 0.0, 0.0);
    for posed in frames.iter().filter(|posed| counts(posed)) {
        let [left, right] = knee_bends(posed);
        found.knee_bend = found.knee_bend.max(left).max(right);
        squats.push(left.min(right));
        found.cutting += f32::from(!cut_bones(posed, oracle).is_empty());
        found.handed += f32::from(
            posed.arms.iter().any(|&[.., palm]| oracle.distance(palm, palm, 2.0 * SUPPORT_DISTANCE) < SUPPORT_DISTANCE),
        );
    }
    for run in frames.chunk_by(|_, next| !next.is_first) {
        for pair in run.windows(2).filter(|pair| pair.iter().all(&counts)) {
            let mut touches = |point: Vec3| oracle.distance(point, point, SUPPORT_DISTANCE) < CONTACT_DISTANCE;
            let points = sole_points(&pair[0]).zip(sole_points(&pair[1]));
            let slides = points.filter(|&(from, to)| touches(from) && touches(to)).map(|(from, to)| from.distance(to));
            slid += slides.reduce(f32::min).unwrap_or(0.0);
            travelled += pair[0].hips().distance(pair[1].hips());
        }
        let frame_step =
            run.get(1).map_or(1, |second| ((SAMPLE_INTERVAL / (second.time - run[0].time)).round() as usize).max(1));
        found.levitating += levitating_frames(run, oracle, &counts) as f32;
        let mut last_snap = f64::MIN;
        for window in run.windows(2 * frame_step + 1).filter(|window| counts(&window[frame_step])) {
            let ([before, now, after], time) =
                ([0, frame_step, 2 * frame_step].map(|at| &window[at]), window[frame_step].time - window[0].time);
            let jolt = |place: &dyn Fn(&Posed) -> Vec3| {
                ((place(after) - place(now)) - (place(now) - place(before))).length() / time as f32
            };
            found.hip_jolt = found.hip_jolt.max(jolt(&Posed::hips));
            for (side, joint) in [(0, 1), (0, 2), (1, 1), (1, 2)] {
                let [leg, arm] = [jolt(&|posed| posed.legs[side][joint]), jolt(&|posed| posed.arms[side][joint])];
                found.limb_jolt = found.limb_jolt.max(leg).max(arm);
                let [leg, arm] =
                    [jolt(&|it| it.legs[side][joint] - it.hips()), jolt(&|it| it.arms[side][joint] - it.hips())];
                if leg.max(arm) > SNAP_JOLT {
                    found.snaps += u32::from(now.time - std::mem::replace(&mut last_snap, now.time) > SNAP_MERGE_TIME);
                }
                let bent = (knee_bends(after)[side] - knee_bends(now)[side]).abs();
                found.knee_speed = found.knee_speed.max(bent / time as f32);
            }
        }
    }
    squats.sort_by(f32::total_cmp);
    let (frames, squat) = (squats.len(), squats.get(squats.len() * 95 / 100).copied().unwrap_or(0.0));
    let [cutting, handed, levitating] =
        [found.cutting, found.handed, found.levitating].map(|count| count / frames.max(1) as f32);
    Measured { frames, squat, cutting, handed, levitating, skate: slid / f32::max(travelled, 1.0), ..found }
}
