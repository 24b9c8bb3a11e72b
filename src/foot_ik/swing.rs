//! Swing: taking a foot from one foothold to the next, in step with the animation.
//!
//! Each frame the clip covers `share = step / (step + way to go)` of the rest of its swing. The foot's floor and its
//! shift close that same share of their gaps, so they arrive as the foot lands, even if the forecast changes.

use super::arch::Arch;
use super::foothold::Foothold;
use super::placement::Placement;
use super::stage::{Leg, Stage};
use super::stride::Ending;
use crate::math::{lerp, share_between, sqrt};
use crate::query::Motion;
use crate::smoothing::{Spring, approach, decay, ease};
use glam::Vec3;

/// How far the expected landing may drift before its foothold is looked for again, in leg lengths.
const DRIFT: f32 = 0.07;
/// The progress after which a foot is too near its foothold to change it.
const COMMITTED: f32 = 0.7;
/// How long a foot takes over coming in to its foothold, in seconds.
const COMING_IN: f32 = 0.13;
/// It does so from no further than this, in leg lengths.
const NEAR: f32 = 0.25;
/// How fast a foot catches up with a changed plan, in leg lengths a second, on top of twice its speed.
const CATCH_UP: f32 = 3.0;
/// The least that a swinging foot clears the floor by, in leg lengths.
const SCUFF: f32 = 0.03;
/// The rise or fall, in leg lengths, of a swing that is taken with all haste, and the furthest ahead that this puts it.
const RUGGED: f32 = 0.15;
/// How far ahead of the clip it then is: progress + HASTE × progress² × (1 - progress). At 1 it would stop before it lands.
const HASTE: f32 = 0.6;
/// A foot that steps on the spot counts as going this many leg lengths a second, so that time takes it along.
const CREEP: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swing {
    /// Where heel and toe lifted from, had the foot been flat.
    pub start: [Vec3; 2],
    /// From 0 to 1.
    pub progress: f32,
    /// The foot's print on the straight line to its foothold: from its natural place, and with the height over the root.
    pub line: Vec3,
    /// How far it is ahead of that.
    pub early: Spring<Vec3>,
    /// From 0 to 1: how far it has come in to its foothold.
    pub arrival: f32,
    /// How much of the clip's clearance a lock had pressed out, which the swing gives back.
    pub pressed: f32,
    /// The landing that the foothold was found for. There may have been none.
    pub planned_for: Option<Vec3>,
    pub foothold: Option<Foothold>,
    /// The arch that the plan needs, and the one that the foot is on, which follows it.
    pub arches: [Arch; 2],
}

/// What a swing tells the other stages.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub lift: f32,
    /// How far the foot could be lowered, and still clear the ground.
    pub spare: f32,
    /// The floor under its print, and the grade from foothold to foothold.
    pub floor: Vec3,
    pub grade: Vec3,
    /// What will be added to the natural foot as it lands.
    pub landing: Vec3,
    /// Whether it is over one plane, which needs no watching.
    pub is_over_a_plane: bool,
}

impl Swing {
    /// From a foot that is on the ground with this `lift`.
    pub(super) fn begin(
        stage: &Stage,
        leg: &Leg,
        placement: &Placement,
        lift: f32,
        solved: [Vec3; 2],
        was_locked: bool,
    ) -> Self {
        let pressed = if was_locked && leg.input.contact.is_some() { leg.lowest() } else { 0.0 };
        let floor = floor_under(stage, leg, placement) + lift + pressed;
        let line = stage.level(placement.shift.value - leg.home) + stage.up * floor;
        // It sets off at the speed that it had.
        let early =
            Spring { value: Vec3::ZERO, velocity: if was_locked { placement.shift.velocity } else { Vec3::ZERO } };
        let heel = stage.at_height(leg.print_of(solved), floor);
        let start = [heel, heel + leg.along(stage, stage.grade(placement.tilt))];
        Self {
            start,
            progress: 0.0,
            line,
            early,
            arrival: 0.0,
            pressed,
            planned_for: None,
            foothold: None,
            arches: [Arch::FLAT; 2],
        }
    }

    pub fn carry(&mut self, motion: &Motion) {
        (self.start, self.line) = (self.start.map(|point| motion.point(point)), motion.vector(self.line));
        self.early = Spring { value: motion.vector(self.early.value), velocity: motion.vector(self.early.velocity) };
        self.planned_for = self.planned_for.map(|point| motion.point(point));
        self.foothold.iter_mut().for_each(|foothold| foothold.carry(motion));
        self.arches.iter_mut().for_each(|arch| arch.carry(motion));
    }

    /// `moved` is how far the animation has taken the print since the last frame. `nudge` is toward the tread that
    /// keeps the rhythm of a flight of stairs.
    pub(super) fn advance(
        &mut self,
        stage: &Stage,
        leg: &Leg,
        placement: &mut Placement,
        (moved, ending, lifted_for): (Vec3, &Ending, f32),
        nudge: impl FnOnce(Vec3) -> Vec3,
    ) -> Flight {
        let (length, up) = (leg.rig.length, stage.up);
        let to_go = ending.way_to_landing(stage, leg, leg.velocity(stage, moved));
        let natural = leg.print + to_go;
        self.plan(stage, leg, natural, nudge);

        let (direction, distance) = to_go.normalize_and_length();
        let step = moved.dot(direction).max(0.0) + CREEP * length * stage.dt;
        let share = step / (step + distance + CREEP * length * ending.time_left);
        // A swing that turns out to have a long way to go is not nearly over.
        let whole = distance + stage.level(leg.print - self.start[0]).length();
        self.progress = lerp(self.progress, 1.0, share).min(1.0 - 0.5 * distance / whole.max(0.25 * length));

        let to_foothold = |hold: Foothold| if hold.is_fixed { stage.level(hold.heel - natural) } else { hold.aside };
        let shift = self.foothold.map_or(Vec3::ZERO, to_foothold);
        let height = self.foothold.map_or(0.0, |hold| hold.height_at(stage, natural + shift));
        let closing = (shift + up * height - self.line) * share;
        self.line += closing.clamp_length_max(2.0 * moved.length() + CATCH_UP * length * stage.dt);
        let is_near =
            share_between(2.0 * NEAR * length, NEAR * length, stage.level(to_go + shift - self.line).length());
        self.arrival = approach(
            self.arrival,
            share_between(COMING_IN, 0.0, ending.time_left) * is_near,
            2.0 * stage.dt / COMING_IN,
        );
        // On a tread a foot lands flat, and not on its heel.
        let (tilt, overhangs) =
            self.foothold.map_or((Vec3::ZERO, [false; 2]), |hold| (hold.tilt, [hold.is_fixed, hold.overhangs[1]]));
        let eased = share.max(decay(stage.config.tilt_half_life, stage.dt) * self.progress);
        placement.tilt = placement.tilt.lerp(tilt, eased);
        placement.flatness = [0, 1].map(|end| lerp(placement.flatness[end], f32::from(overhangs[end]), eased));
        placement.untwist(stage);

        // The clip's own clearance counts toward the arch: together they are sqrt(arch² + clearance²).
        self.arches[1] = self.arches[1].lerp(&self.arches[0], decay(stage.config.release_half_life, stage.dt));
        // Off the flat the foot gets there ahead of the clip's, and the leg is straight before the body comes down on it.
        let haste = HASTE * share_between(0.0, RUGGED * length, (height - stage.height(self.start[0])).abs());
        let is_sure = leg.input.forecast.is_some() || self.foothold.is_some_and(|hold| hold.is_fixed);
        let ahead = haste * self.progress * self.progress * f32::from(is_sure);
        let left = to_go + shift + up * height - self.line;
        let early = (left * ahead).clamp_length_max(RUGGED * length);
        self.early.value *= 1.0 - share;
        self.early.step(early, stage.config.raise_half_life, stage.dt);
        let (normal, needed) = self.arches[1].at(lerp(self.progress, 1.0, ahead)).normalize_and_length();
        let upright = if needed > 0.0 { normal.dot(up) } else { 1.0 };
        // A locked foot was pressed to the ground. It is picked cleanly off it, and does not scuff.
        let over_ground = leg.lowest() - self.pressed * (1.0 - self.progress);
        let pick_up =
            (SCUFF * length * (1.0 - self.progress)).min(lifted_for * leg.travel.velocity.length() / leg.travel.stride);
        let picked = if self.pressed == 0.0 { 0.0 } else { (pick_up - over_ground.max(0.0)).max(0.0) };
        let clearance = (over_ground + picked).max(0.0) * upright;
        let together = sqrt(needed * needed + clearance * clearance);
        let on_its_way =
            self.line + self.early.value + up * (picked + over_ground - leg.lowest()) + normal * (together - clearance);
        // It comes in to the foothold itself, and waits there if the clip's foot is later than was expected.
        // On the level the hips do not come down to meet it, so it would be out of reach if it were there too soon.
        let hurry = ease(self.arrival).max(haste / HASTE);
        let to_hold =
            |hold: Foothold| stage.level(hold.heel - leg.print - on_its_way).clamp_length_max(RUGGED * length);
        let there = on_its_way + self.foothold.filter(|hold| hold.is_fixed).map_or(Vec3::ZERO, to_hold) * hurry;
        let there =
            stage.level(there) + up * self.foothold.map_or(0.0, |hold| hold.height_at(stage, leg.print + there));
        let offset = on_its_way.lerp(there, ease(self.arrival));

        let shifted = leg.home + stage.level(offset);
        (placement.shift.velocity, placement.shift.value) =
            (leg.velocity(stage, shifted - placement.shift.value), shifted);
        let (run, floor) = (stage.level(natural + shift - self.start[0]), self.line.dot(up));
        let rise = height - stage.height(self.start[0]);
        Flight {
            lift: offset.dot(up) - floor_under(stage, leg, placement),
            spare: (together - needed) * (1.0 - self.arrival),
            floor: stage.at_height(leg.print + self.line, floor),
            grade: run * (rise / run.length_squared().max(0.25 * length * length)),
            landing: shift + up * height,
            is_over_a_plane: self.foothold.is_some_and(|hold| !hold.is_fixed) && self.arches[1].crown == Vec3::ZERO,
        }
    }

    fn plan(&mut self, stage: &Stage, leg: &Leg, natural: Vec3, nudge: impl FnOnce(Vec3) -> Vec3) {
        let drift =
            self.planned_for.map_or(f32::MAX, |planned| stage.level(planned - natural).length() / leg.rig.length);
        let is_committed =
            (self.progress > COMMITTED || self.arrival > 0.0) && self.foothold.is_some_and(|hold| hold.is_fixed);
        if drift <= if is_committed { 4.0 * DRIFT } else { DRIFT } {
            return;
        }
        self.foothold =
            Foothold::near(stage, leg, natural + nudge(natural)).or(self.foothold.filter(|hold| hold.is_fixed));
        let over = |hold: Foothold| {
            Arch::over(stage, leg, [self.start, [hold.heel, hold.heel + leg.along(stage, stage.grade(hold.tilt))]])
        };
        self.arches[0] = self.foothold.map_or(Arch::FLAT, over);
        if self.planned_for.replace(natural).is_none() {
            self.arches[1] = self.arches[0];
        }
    }
}

/// The height over the root, at the print, of the floor that a foot with no lift has the clip's clearance from. That
/// floor has the sole's tilt.
pub(super) fn floor_under(stage: &Stage, leg: &Leg, placement: &Placement) -> f32 {
    let (points, grade) = (placement.points(stage, leg), stage.grade(placement.tilt));
    let print = leg.print - leg.home + placement.shift.value;
    let [heel, toe] = points.map(|point| stage.height(point) - grade.dot(point - print));
    heel.min(toe) - leg.lowest()
}
