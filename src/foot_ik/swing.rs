//! Swing: taking a foot from one foothold to the next, in step with the animation.
//!
//! Each frame the clip covers `share = step / (step + way to go)` of the rest of its swing, and the foot covers the same
//! share of the rest of its [`SwingPath`]. So it arrives as the clip lands, even if the forecast changes. On a plane it moves
//! as the clip has it, and where the route is steep it rises or drops before it goes on.

use super::foothold::Foothold;
use super::frame::{FootFrame, Leg};
use super::placement::FootPlacement;
use super::reach::Reach;
use super::stride::StrideEnd;
use super::swing_path::SwingPath;
use super::treads::EVEN;
use crate::math::{lerp, share_between};
use crate::query::Motion;
use crate::smoothing::decay;
use glam::Vec3;

/// How far the expected landing may drift before its foothold is looked for again, in leg lengths: a quarter of a foot.
const DRIFT: f32 = 0.07;
/// The progress after which a foot keeps its foothold, unless the landing has drifted by a whole foot.
const COMMITTED: f32 = 0.7;
/// Among edges a foot is all but there while the clip's still has this many leg lengths to go, and what the body covers
/// in [`STEERING`]. Clips skim the floor as they land, which leaves no time to drop past an edge.
const EARLY: f32 = 0.05;
/// How fast a foot catches up with a changed plan, in leg lengths a second, on top of the clip's own speed.
const CATCH_UP: f32 = 2.0;
/// The half-life of a change in a foot's velocity, in seconds. It rounds the route's corners.
const STEERING: f32 = 1.0 / 60.0;
/// The least that a swinging foot clears the floor by, in leg lengths: about 25 mm, as a person's toe does.
const SCUFF: f32 = 0.03;
/// The share of the clip's clearance over that which a foot may give up, to spare its knee.
const TUCK: f32 = 0.85;
/// How far a foot is raised toward its hip when it gives up half of that, in leg lengths: half of a riser.
const HALF_TUCKED: f32 = 0.08;
/// A foot that steps on the spot counts as going this many leg lengths a second, so that time takes it along.
const CREEP: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Swing {
    /// Where its heel lifted from, had the foot been flat.
    pub start: Vec3,
    /// From 0 to 1.
    pub progress: f32,
    /// Its place on the route: level, from its natural place, and with the height over the root.
    pub offset: Vec3,
    /// The velocity of that, and of the clip's own foot.
    pub velocity: Vec3,
    pub pace: Vec3,
    /// The share of the clip's clearance that is given up, as the route has already raised the foot toward its hip.
    pub tuck: f32,
    /// How much of the clip's clearance a lock had pressed out, which the swing gives back.
    pub pressed: f32,
    /// The landing that the foothold was found for. There may have been none.
    pub planned_for: Option<Vec3>,
    pub foothold: Option<Foothold>,
    pub route: Option<SwingPath>,
}

/// What a swing is told of the clip and the ground in a frame.
#[derive(Clone, Copy)]
pub(super) struct Cue<'a> {
    /// How far the animation has taken the print since the last frame. `None` on the first.
    pub moved: Option<Vec3>,
    pub ending: &'a StrideEnd,
    pub since_lift: f32,
    /// The ground's grade, as last known.
    pub grade: Vec3,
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
        stage: &FootFrame,
        leg: &Leg,
        placement: &FootPlacement,
        lift: f32,
        (solved, pace): ([Vec3; 2], Vec3),
        was_locked: bool,
    ) -> Self {
        let pressed = if was_locked && leg.input.contact.is_some() { leg.lowest() } else { 0.0 };
        let floor = floor_under(stage, leg, placement) + lift + pressed;
        Self {
            start: stage.at_height(leg.print_of(solved), floor),
            progress: 0.0,
            offset: stage.level(placement.shift.value - leg.home) + stage.up * floor,
            velocity: if was_locked { -pace } else { Vec3::ZERO },
            pace,
            tuck: 0.0,
            pressed,
            planned_for: None,
            foothold: None,
            route: None,
        }
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.start = motion.point(self.start);
        for vector in [&mut self.offset, &mut self.velocity, &mut self.pace] {
            *vector = motion.vector(*vector);
        }
        self.planned_for = self.planned_for.map(|point| motion.point(point));
        self.foothold.iter_mut().for_each(|foothold| foothold.carry(motion));
        self.route.iter_mut().for_each(|route| route.carry(motion));
    }

    /// `nudge` is from a natural landing toward the tread that keeps the rhythm of a flight of stairs.
    pub(super) fn advance(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        placement: &mut FootPlacement,
        cue: &Cue,
        nudge: impl FnOnce(Vec3) -> Vec3,
    ) -> Flight {
        let (length, up, moved) = (leg.rig.length, stage.up, cue.moved.unwrap_or_default());
        let to_go = cue.ending.way_to_landing(stage, leg, leg.velocity(stage, moved));
        let (direction, distance) = to_go.normalize_and_length();
        let step = moved.dot(direction).max(CREEP * length * stage.dt);

        // The route is for the sole, which tilt and twist move from under the ankle.
        let shift_before = core::mem::replace(&mut placement.shift.value, leg.home + stage.level(self.offset));
        let print = leg.print_of(placement.points(stage, leg));
        let at = stage.at_height(print - direction * step, self.offset.dot(up));
        let natural = print - stage.level(self.offset) + to_go;
        self.plan(stage, leg, [at, natural], nudge);

        let to_foothold = |hold: Foothold| if hold.is_fixed { stage.level(hold.heel - natural) } else { hold.aside };
        let shift = self.foothold.map_or(Vec3::ZERO, to_foothold);
        let height = self.foothold.map_or(0.0, |hold| hold.height_at(stage, natural + shift));
        let whole = stage.at_height(natural + shift, height) - at;
        self.route.iter_mut().for_each(|route| route.pass(stage, leg, at, whole));

        let share = self.share(leg, step, distance, cue.ending.time_left);
        let run = stage.level(natural + shift - self.start);
        // A swing that turns out to have a long way to go is not nearly over.
        let at_most = 1.0 - 0.5 * distance / run.length().max(leg.rig.foot_length()).max(distance);
        self.progress = lerp(self.progress, 1.0, share).min(at_most);
        // A step of under half a leg says little of the grade, which stays near what it was.
        let surprise = height - stage.height(self.start) - cue.grade.dot(run);
        let grade = cue.grade + run * (surprise / run.length_squared().max(0.25 * length * length));

        // On a plane the foot keeps exactly to the clip's pace.
        let step = if self.is_among_edges() { step } else { share * (step + distance) };
        // Aiming as far ahead as the velocity lags makes up for the lag, and there is none left on arrival.
        let response = decay(STEERING, stage.dt).max(share);
        let aim = self.route.unwrap_or_default().advance(at, whole, share / response) * response - direction * step;
        let fastest = (CATCH_UP * length * stage.dt + moved.length()) * (1.0 + grade.length());
        self.steer(stage, leg, aim, [moved, direction * step], fastest, response);
        self.turn_to_land(stage, placement);

        let clearance = self.clearance(stage, leg, cue.since_lift);
        placement.shift.value = leg.home + stage.level(self.offset);
        if cue.moved.is_some() {
            self.keep_in_reach(stage, leg, clearance - leg.lowest() - floor_under(stage, leg, placement));
        }
        placement.shift.value = leg.home + stage.level(self.offset);
        placement.shift.velocity = leg.velocity(stage, placement.shift.value - shift_before);
        let floor = self.offset.dot(up);
        Flight {
            lift: floor + clearance - leg.lowest() - floor_under(stage, leg, placement),
            spare: TUCK * clearance.max(0.0),
            floor: stage.at_height(leg.print + self.offset, floor),
            grade,
            landing: shift + up * height,
            is_over_a_plane: self.foothold.is_some() && !self.is_among_edges(),
        }
    }

    fn is_among_edges(&self) -> bool {
        self.route.is_some() || self.foothold.is_some_and(|hold| hold.is_fixed)
    }

    fn plan(&mut self, stage: &FootFrame, leg: &Leg, [at, natural]: [Vec3; 2], nudge: impl FnOnce(Vec3) -> Vec3) {
        let fixed = self.foothold.filter(|hold| hold.is_fixed);
        let most = DRIFT * leg.rig.length * if self.progress > COMMITTED && fixed.is_some() { 4.0 } else { 1.0 };
        if self.planned_for.is_some_and(|planned| stage.level(planned - natural).length() <= most) {
            return;
        }
        self.planned_for = Some(natural);
        self.foothold = Foothold::near(stage, leg, natural + nudge(natural)).or(fixed);
        self.route =
            self.foothold.and_then(|hold| SwingPath::over(stage, leg, [at, hold.heel], stage.grade(hold.tilt)));
    }

    /// The share of the rest of its route that the foot covers, as the clip's takes a `step` with `distance` left.
    fn share(&self, leg: &Leg, step: f32, distance: f32, time_left: f32) -> f32 {
        let length = leg.rig.length;
        let early = f32::from(self.is_among_edges()) * (EARLY * length + STEERING * leg.travel.velocity.length());
        let way = (distance * distance / (distance + early).max(f32::MIN_POSITIVE)).max(CREEP * length * time_left);
        // A toe that the clip still drags over the floor may only be skidding, and does not set off over an edge.
        let may_drag = leg.input.contact.is_none() && self.route.is_some() && self.progress < 0.5;
        let is_off = if may_drag { share_between(-0.25 * EVEN, 0.5 * EVEN, leg.lowest() / length) } else { 1.0 };
        is_off * step / (step + way)
    }

    /// Brings the offset's velocity `response` of the way to the one that covers `aim` in this frame. The clip has
    /// `moved` its foot, by `step` toward the landing.
    fn steer(
        &mut self,
        stage: &FootFrame,
        leg: &Leg,
        aim: Vec3,
        [moved, step]: [Vec3; 2],
        fastest: f32,
        response: f32,
    ) {
        // On a plane the foot keeps up with every change in the clip's pace. Among edges half of each is smoothed too.
        let smoothed = 0.5 * f32::from(self.is_among_edges());
        let plane = self.foothold.map_or(Vec3::ZERO, |hold| stage.grade(hold.tilt));
        let on_plane = |vector: Vec3| stage.up * ((1.0 - smoothed) * plane.dot(vector));
        let wanted = leg.velocity(stage, (aim + on_plane(moved - step)).clamp_length_max(fastest));
        let pace = leg.velocity(stage, moved);
        let surge = pace - core::mem::replace(&mut self.pace, pace);
        self.velocity = (self.velocity - surge * smoothed + on_plane(surge)).lerp(wanted, response);
        self.offset += self.velocity * stage.dt;
    }

    /// Tilts the sole to its foothold. On a tread a foot lands flat, and not on its heel.
    fn turn_to_land(&self, stage: &FootFrame, placement: &mut FootPlacement) {
        let (tilt, is_flat) =
            self.foothold.map_or((Vec3::ZERO, [false; 2]), |hold| (hold.tilt, [hold.is_fixed, hold.overhangs[1]]));
        let eased = decay(stage.config.tilt_half_life, stage.dt) * self.progress;
        placement.tilt = placement.tilt.lerp(tilt, eased);
        placement.flatness = [0, 1].map(|end| lerp(placement.flatness[end], f32::from(is_flat[end]), eased));
        placement.untwist(stage);
    }

    /// How far the sole is over its route.
    fn clearance(&mut self, stage: &FootFrame, leg: &Leg, since_lift: f32) -> f32 {
        let scuff = SCUFF * leg.rig.length;
        let mut clearance = leg.lowest() - self.pressed * (1.0 - self.progress);
        if self.pressed != 0.0 {
            // A locked foot was pressed to the ground. It is picked cleanly off it, and does not scuff.
            let still_down = share_between(1.5 * STEERING, 0.0, since_lift);
            let picked_up = scuff * (1.0 - still_down * still_down) * (1.0 - self.progress);
            clearance += (picked_up - clearance.max(0.0)).max(0.0);
        }
        let raised = (self.offset - leg.travel.carried).dot(stage.up).max(0.0) / (HALF_TUCKED * leg.rig.length);
        self.tuck = lerp(self.tuck, TUCK * raised * raised / (1.0 + raised * raised), decay(2.0 * STEERING, stage.dt));
        clearance - self.tuck * (clearance - scuff).max(0.0)
    }

    /// Draws a foot that is `over` its route in toward its hip, so that it goes on from where the leg really has it.
    fn keep_in_reach(&mut self, stage: &FootFrame, leg: &Leg, over: f32) {
        let pose = &leg.input.pose;
        let span = pose.hip - pose.ankle + leg.travel.carried - leg.home - self.offset - stage.up * over;
        self.offset += span - span.clamp_length_max(Reach::of(leg.rig, pose, stage.up, stage.config, 0.0).longest());
    }
}

/// The height over the root, at the print, of the floor that a foot with no lift has the clip's clearance from. That
/// floor has the sole's tilt.
pub(super) fn floor_under(stage: &FootFrame, leg: &Leg, placement: &FootPlacement) -> f32 {
    let (points, grade) = (placement.points(stage, leg), stage.grade(placement.tilt));
    let print = leg.print_of(points);
    let [heel, toe] = points.map(|point| stage.height(point) - grade.dot(point - print));
    heel.min(toe) - leg.lowest()
}
