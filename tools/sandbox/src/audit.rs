//! Invariants that are checked on every frame of every run. Units are metres and seconds, in scene space.

use crate::level::Level;
use crate::oracle::Oracle;
use crate::rig::Sample;
use clamber::{BodyConfig, CharacterConfig, Control, Event, Mode, Move, Pose, Vec3};
use std::fmt;

/// The [`Fault::kind`] that [`check_jitter`] reports.
pub const TREMOR: &str = "tremor";

/// Maximum penetration of the capsule into the level.
pub const MAX_OVERLAP: f32 = 0.005;
const MAX_GROUND_GAP: f32 = 0.1;
const MAX_WALL_GAP: f32 = 0.6;
const MAX_WALL_SPEED: f32 = 10.0;
const MAX_GROUND_SPEED: f32 = 12.0;
/// Maximum acceleration from the grappling hook and gravity together, in m/s².
const MAX_GRAPPLE_ACCELERATION: f32 = 105.0;
/// Maximum depenetration of a falling body in one frame, to restore its skin width.
const MAX_DEPENETRATION: f32 = 0.05;
const MAX_STEP_HEIGHT: f32 = 0.5;
/// In degrees per second.
const MAX_TURN_RATE: f32 = 1100.0;
/// Maximum sustained walking slope (rise over run), unless the config's walkable angle is steeper.
const MAX_GRADE: f32 = 2.5;

#[derive(Clone, Debug)]
pub struct Fault {
    pub time: f64,
    pub kind: &'static str,
    pub detail: String,
}

impl Fault {
    pub fn new(sample: &Sample, kind: &'static str, detail: impl fmt::Display) -> Self {
        Self { time: sample.time, kind, detail: format!("{detail}, in {:?} at {:.3}", sample.mode, sample.feet) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.3} s, {}: {}", self.time, self.kind, self.detail)
    }
}

/// The surface that a body reports standing on or holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Nothing,
    Piece(usize),
    Character,
}

/// Checks one frame: the body is finite, does not penetrate the level, and is near whatever supports it. Only a moving
/// piece may penetrate it, and only on a frame with `Event::Crushed`.
pub fn check_pose(
    oracle: &mut Oracle,
    level: &Level,
    config: &CharacterConfig,
    now: &Sample,
    support: Support,
) -> Result<(), Fault> {
    if ![now.lower, now.upper, now.facing, now.velocity, now.feet].iter().all(|vector| vector.is_finite()) {
        return Err(Fault::new(now, "invalid", "not finite"));
    }
    // Allow a larger gap if the config attaches from further away than the default does.
    let attach_distance = |config: &CharacterConfig| config.climb.entry.max_reach + config.climb.wall.standoff;
    let max_wall_gap = MAX_WALL_GAP + (attach_distance(config) - attach_distance(&CharacterConfig::DEFAULT)).max(0.0);
    let max_gap = match now.mode {
        Mode::Ground if support != Support::Character => MAX_GROUND_GAP,
        Mode::Climb | Mode::Hang | Mode::WallRun | Mode::Ladder => max_wall_gap,
        _ => f32::MAX,
    };
    let search_distance = now.radius + if max_gap == f32::MAX { 0.0 } else { 1.1 * max_gap };
    let gap = oracle.distance(now.lower, now.upper, search_distance) - now.radius;
    let mut depth = -gap;
    if now.has(Event::Crushed) {
        let fixed = (0..level.pieces.len()).filter(|&piece| !level.pieces[piece].moves());
        depth = now.radius
            - fixed.fold(now.radius, |nearest, piece| oracle.distance_to(piece, now.lower, now.upper, nearest));
    }
    if depth > MAX_OVERLAP {
        return Err(Fault::new(now, "inside", format_args!("{:.0} mm deep", depth * 1e3)));
    }
    // A move may land on another character as on any floor, but the hands must be on the level.
    let needs_handhold = match now.output.climb.traversal {
        Some(timed) if matches!(timed.action, Move::LowMantle | Move::HighMantle | Move::Vault) => {
            // `lip` is in host space, which is fine: runs with several characters always use scene space.
            support == Support::Character && timed.lip.is_some_and(|lip| oracle.distance(lip, lip, 1.0) > now.radius)
        }
        Some(timed) if !matches!(timed.action, Move::Attach | Move::Catch) => false,
        _ => !matches!(now.mode, Mode::Ground | Mode::Custom),
    };
    if support == Support::Character && needs_handhold {
        return Err(Fault::new(now, "piggyback", "another character is its hold"));
    }
    // With `upright_collider` the capsule is not aligned with the figure, so also measure along the figure's axis.
    let (down, length) = (now.feet - now.center()).normalize_and_length();
    let [feet, head] = [1.0, -1.0].map(|end| now.center() + down * (end * (length - now.radius)));
    if gap > max_gap
        && (!config.climb.upright_collider || oracle.distance(feet, head, search_distance) - now.radius > max_gap)
    {
        return Err(Fault::new(now, "floating", format_args!("over {max_gap:.2} m from anything")));
    }
    // During a timed move the reported surface is the destination, which may still be far away.
    let is_holding = max_gap == max_wall_gap && now.output.climb.traversal.is_none();
    // The held piece may be a hand's length beyond the nearest surface, and an upright collider stands off a leaning
    // wall.
    let max_hold_distance = max_wall_gap + 2.0 * now.radius + (now.upper - now.lower).dot(now.facing).abs();
    match support {
        Support::Piece(held)
            if is_holding
                && oracle.distance_to(held, now.lower, now.upper, 2.0 * max_hold_distance) > max_hold_distance =>
        {
            Err(Fault::new(now, "unheld", "out of reach of what it holds"))
        }
        Support::Nothing if is_holding => Err(Fault::new(now, "unheld", "it names no surface")),
        _ => Ok(()),
    }
}

/// Checks that the body did not move or turn too far since `before`. `carry` is its support's motion over the frame.
/// `pushed` is the extra distance allowed for the input and for other moving pieces.
pub fn check_motion(before: &Sample, now: &Sample, carry: Pose, pushed: f32) -> Result<(), Fault> {
    let dt = (now.time - before.time) as f32;
    let moved = carry
        .transform_point(before.lower)
        .distance(now.lower)
        .min(carry.transform_point(before.center()).distance(now.center()));
    // A walker crouches about its soles, which moves the centre but not the lower sphere.
    let is_walker = matches!(before.mode, Mode::Ground | Mode::Air) || matches!(now.mode, Mode::Ground | Mode::Air);
    let moved = if is_walker { moved } else { carry.transform_point(before.center()).distance(now.center()) };
    let speed =
        [before, now].map(|it| it.output.body.own_velocity().length() * it.radius / it.output.body.capsule.radius);
    let speed = speed[0].max(speed[1]);
    let allowed = match (before.mode, now.mode) {
        (Mode::Ground, _) => MAX_GROUND_SPEED * dt + MAX_STEP_HEIGHT * (dt / clamber::MAX_STEP).ceil(),
        // Airborne, it keeps the velocity inherited from its last support, and a landing may step up.
        (Mode::Air, _) | (_, Mode::Air) => {
            let carried = [before, now]
                .map(|it| it.output.body.carried_velocity.length() * it.radius / it.output.body.capsule.radius);
            // A body that is still rotating upright after a climb is pushed off the wall as it falls.
            let is_righting = [before, now].iter().any(|it| it.output.climb.control != Control::Host);
            let own = if is_righting { MAX_WALL_SPEED + speed } else { speed };
            let landed = if now.has_landed() { MAX_STEP_HEIGHT * (dt / clamber::MAX_STEP).ceil() } else { 0.0 };
            (own + carried[0].max(carried[1]) + MAX_GRAPPLE_ACCELERATION * dt) * dt + landed + MAX_DEPENETRATION
        }
        // These modes keep their entry speed, and the grappling hook adds to it.
        (Mode::Swim | Mode::Custom, _) | (_, Mode::Custom) => {
            (MAX_WALL_SPEED + speed) * dt
                + if now.mode == Mode::Custom { MAX_GRAPPLE_ACCELERATION * dt * dt } else { 0.0 }
        }
        // So does a wall run, which also moves toward its wall, at right angles to that speed.
        (Mode::WallRun, _) => MAX_WALL_SPEED.max(1.1 * speed) * dt + 0.002,
        _ => MAX_WALL_SPEED * dt + 0.002,
    };
    // A capsule whose radius has changed is depenetrated.
    if moved > allowed + pushed + 2.0 * (now.radius - before.radius).abs() {
        return Err(Fault::new(now, "popped", format_args!("{moved:.3} m in one frame after {:?}", before.mode)));
    }
    let turn = |before: Vec3, now: Vec3| {
        let carried = carry.rotation * before;
        [carried, before]
            .map(|from| from.cross(now).length().atan2(from.dot(now)).to_degrees())
            .into_iter()
            .fold(f32::MAX, f32::min)
    };
    let turned = turn(before.facing, now.facing);
    // A sphere has no axis.
    let axes = (before.upper - before.lower).try_normalize().zip((now.upper - now.lower).try_normalize());
    let turned = axes.map_or(turned, |(before, now)| turned.max(turn(before, now)));
    if turned > MAX_TURN_RATE * dt {
        return Err(Fault::new(now, "snapped", format_args!("{turned:.0} degrees in one frame")));
    }
    Ok(())
}

/// Checks that the body did not land on static ground while rising faster than `deceleration` (m/s²) could cancel in
/// one frame.
pub fn check_landing(before: &Sample, now: &Sample, deceleration: f32) -> Result<(), Fault> {
    let rising = before.velocity.dot(now.up) - deceleration * (now.time - before.time) as f32;
    let is_still = [before, now].iter().all(|frame| frame.output.body.carried_velocity == Vec3::ZERO);
    match before.mode == Mode::Air && now.has_landed() && is_still && rising > 0.0 {
        true => Err(Fault::new(now, "snagged", format_args!("landed while rising at {rising:.1} m/s"))),
        false => Ok(()),
    }
}

/// Accumulates in `excess` the height gained on the ground beyond the maximum slope. More than one step height is a
/// fault.
pub fn check_rise(
    excess: &mut f32,
    [before, now]: [&Sample; 2],
    carry: Pose,
    pushed: f32,
    walkable_angle: f32,
) -> Result<(), Fault> {
    let step = now.lower - carry.transform_point(before.lower);
    let (rise, across) = (step.dot(now.up), step.reject_from_normalized(now.up).length());
    let gained = rise - MAX_GRADE.max(walkable_angle.tan()) * across - pushed;
    *excess = if [before.mode, now.mode] == [Mode::Ground; 2] { (*excess + gained).max(0.0) } else { 0.0 };
    if *excess > MAX_STEP_HEIGHT {
        *excess = 0.0;
        return Err(Fault::new(now, "scaled", "walked up something too steep to walk"));
    }
    Ok(())
}

/// Detects rapid A-B-A mode changes in frames with constant input. A landing from higher than `snap_distance` is a hop
/// down a stair, and does not count.
pub fn check_flicker(frames: &[Sample], body: &BodyConfig) -> Result<(), Fault> {
    const MAX_BLIP_TIME: f64 = 0.07;
    let runs: Vec<&[Sample]> = frames.chunk_by(|one, other| one.mode == other.mode).collect();
    let is_blip =
        |runs: &&[&[Sample]]| runs[0][0].mode == runs[2][0].mode && runs[2][0].time - runs[1][0].time < MAX_BLIP_TIME;
    let is_hop = |runs: &[&[Sample]]| {
        runs[0][0].mode == Mode::Air && (runs[0][0].feet - runs[1][0].feet).dot(runs[1][0].up) > body.snap_distance
    };
    let blips: Vec<&Sample> =
        runs.windows(3).filter(is_blip).filter(|runs| !is_hop(runs)).map(|runs| &runs[1][0]).collect();
    match blips.windows(3).find(|three| three[2].time - three[0].time < 0.5) {
        Some(three) => Err(Fault::new(three[0], "flicker", "three blips in half a second")),
        None => Ok(()),
    }
}

/// Detects oscillation with no net movement, in frames with constant input on a static level.
pub fn check_jitter(frames: &[Sample]) -> Result<(), Fault> {
    let mut start = 0;
    while let Some(length) = frames[start..].iter().position(|frame| frame.time - frames[start].time >= 0.5) {
        let window = &frames[start..start + length];
        let ends: [fn(&Sample) -> Vec3; 3] =
            [|frame| frame.lower, |frame| frame.upper, |frame| frame.center() + frame.facing * 0.5];
        for point in ends {
            let steps: Vec<Vec3> = window
                .windows(2)
                .map(|pair| point(&pair[1]) - point(&pair[0]))
                .filter(|step| step.length() > 2e-4)
                .collect();
            let reversals = steps.windows(2).filter(|pair| pair[0].dot(pair[1]) < 0.0).count();
            let (path, net) =
                (steps.iter().map(|step| step.length()).sum::<f32>(), steps.iter().sum::<Vec3>().length());
            if reversals >= 5 && path > 0.04 && path > 3.0 * net {
                return Err(Fault::new(
                    &window[0],
                    TREMOR,
                    format_args!("{path:.3} m back and forth in half a second"),
                ));
            }
        }
        start += length.max(1);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Piece, Setup};

    /// A level, and a frame in which a wall has crushed a body that stands at the origin.
    fn crushed() -> (crate::Rig, Sample) {
        let walls = [Piece::wall(4.0, 3.0).moving([0.0, 0.0, 1.0]), Piece::block([-4.0, 0.0, 0.33], [4.0, 4.0, 1.0])];
        let mut rig = Setup::default().spawn(Level::on_floor(walls), Vec3::ZERO);
        rig.until("2:-", |frame| frame.has(Event::Crushed));
        let now = rig.play("0.1:-")[5];
        (rig, now)
    }

    fn later(frame: Sample, offset: [f32; 3]) -> Sample {
        let offset = Vec3::from(offset);
        Sample { time: frame.time + 1.0 / 60.0, lower: frame.lower + offset, upper: frame.upper + offset, ..frame }
    }

    #[test]
    fn a_crush_excuses_only_being_cut_by_what_moves() {
        let (mut rig, now) = crushed();
        let mut kind = |offset| {
            check_pose(&mut rig.oracle, &rig.level, &rig.setup.config, &later(now, offset), Support::Nothing)
                .err()
                .map(|fault| fault.kind)
        };
        assert_eq!(
            [[0.0; 3], [0.0, 0.0, 0.1], [0.0, 9.0, 0.0]].map(&mut kind),
            [None, Some("inside"), Some("floating")]
        );
        assert_eq!(check_motion(&now, &later(now, [0.0, 3.7, 0.0]), Pose::IDENTITY, 0.1).unwrap_err().kind, "popped");
    }

    #[test]
    fn walking_up_a_cliff_is_a_fault_and_up_stairs_is_not() {
        let (_, start) = crushed();
        for (step, is_fault) in [([0.04, 0.22, 0.0], true), ([0.3, 0.4, 0.0], false)] {
            let mut excess = 0.0;
            let mut rise = || check_rise(&mut excess, [&start, &later(start, step)], Pose::IDENTITY, 0.0, 0.87);
            assert_eq!((0..20).any(|_| rise().is_err()), is_fault);
        }
    }
}
