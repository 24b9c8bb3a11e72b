//! Climbing a ladder that the level has marked.

use super::climb::plan_standing_up;
use super::mantle::top_out;
use super::search::{Found, go_on, note_progress, note_stall};
use crate::config::climbing::WallConfig;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::math::{flatten, heading};
use crate::motion::{Carried, Guide, Motion, SweptBody};
use crate::moves::{Effort, Holds, Maneuver, Next, Origin, Plan, Rules, Search, Situation, Start, Status};
use crate::query::{Allows, Ladder, Probe};
use crate::sense::{Senses, probe_wall};
use glam::{Vec2, Vec3};

/// How fast the body is drawn onto the ladder's line, as a share of the top speed.
const PULL_IN: f32 = 0.25;
/// A step that makes less than this share of its travel has come to the end.
const STALLED: f32 = 0.2;
/// How far the stick must be to the side to step off there.
const STICK_THRESHOLD: f32 = 0.7;
/// How far from the body's side the edge of a deck is stepped onto, in radii.
const DECK_REACH: f32 = 2.5;

pub(super) struct LadderClimb<'a>(pub &'a WallConfig);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Rungs {
    /// The middle of the lowest edge of the face that is climbed.
    pub foot: Vec3,
    pub along: Vec3,
    pub normal: Vec3,
    pub length: f32,
    pub half_width: f32,
    /// Whether the stick has been off the side since the body got on.
    pub may_step_off: bool,
    pub effort: Effort,
}

impl Carried for Rungs {
    fn carry(&mut self, motion: &Motion) {
        (self.foot, self.along) = (motion.point(self.foot), motion.vector(self.along));
        self.normal = motion.vector(self.normal);
    }
}

impl Rungs {
    /// The face of `ladder` that a body at `center` is in front of, or from beside it, the one with room for it.
    fn of(senses: &Senses, ladder: &Ladder, center: Vec3) -> Self {
        let axes = Vec3::AXES.map(|axis| ladder.pose.rotation * axis);
        let (half, long) = (ladder.half_extents, Vec3::from(axes.map(|axis| axis.dot(senses.up).abs())).max_position());
        let [one, other] = [(long + 1) % 3, (long + 2) % 3];
        let [thin, wide] = if half[one] <= half[other] { [one, other] } else { [other, one] };
        let (along, offset) = (axes[long] * axes[long].dot(senses.up).signum(), center - ladder.pose.position);
        let mut normal = axes[thin] * offset.dot(axes[thin]).signum();
        if offset.dot(normal) < half[thin] + senses.capsule.radius {
            let face = ladder.pose.position + along * offset.dot(along) + normal * (half[thin] + senses.slop);
            normal *=
                if senses.ray(Probe::Wall, face, normal, 2.0 * senses.wall_distance()).is_some() { -1.0 } else { 1.0 };
        }
        let foot = ladder.pose.position - along * half[long] + normal * half[thin];
        let (length, half_width) = (2.0 * half[long], half[wide]);
        Self { foot, along, normal, length, half_width, may_step_off: false, effort: Effort::default() }
    }

    /// How far up the ladder `center` is, and the offset from that to the line that the body keeps to.
    fn locate(&self, senses: &Senses, body: &SweptBody) -> (f32, Vec3) {
        let distance = senses.wall_distance() + body.query_capsule().half.dot(self.normal).abs();
        let offset = self.foot + self.normal * distance - body.center();
        (-offset.dot(self.along), flatten(offset, self.along))
    }
}

impl Maneuver for LadderClimb<'_> {
    type State = Rungs;

    #[inline]
    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Rungs>, Refusal> {
        let (senses, stick) = (&now.senses, now.input.wall_movement);
        let is_on_wall = now.mode == Mode::Climb && now.action == Some(Move::Climb);
        let surface = if is_on_wall { body.held() } else { now.approach.ladder }.ok_or(Refusal::NotWanted)?;
        let rungs = Rungs::of(senses, &senses.ladder(surface).ok_or(Refusal::NotWanted)?, body.center());
        let (height, offset) = rungs.locate(senses, body);
        // A stick that leads away would take the body straight off again.
        let leaves = match is_on_wall {
            true => stick.x.abs() > stick.y.abs() && offset.dot(body.right()) * stick.x <= 0.0,
            false => body.is_grounded() && stick.y < 0.0,
        };
        let is_within = (-body.capsule().height..=rungs.length).contains(&(height - 0.5 * body.capsule().radius));
        Refusal::NotWanted.unless(!leaves && is_within)?;
        Refusal::NotPermitted.unless(now.may_climb())?;
        senses.check_angle(rungs.normal, senses.tuning.wall.leave_angle)?;
        if !is_on_wall {
            now.check_stamina().and(now.check_fall_speed(body))?;
            now.check_surface_speed(body, surface, body.center())?;
        }
        Ok(Start::new(rungs).holding(surface))
    }

    fn step(&self, rungs: &mut Rungs, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (senses, dt, stick) = (now.senses, now.dt, now.input.wall_movement);
        if !now.clings()
            && let Err(why) = senses.check_angle(rungs.normal, senses.tuning.wall.leave_angle)
        {
            return Next::fall(if why == Refusal::TooSteep {
                ReleaseReason::TooSteep
            } else {
                ReleaseReason::TooShallow
            });
        }
        match go_on(body, now, Origin::Wall) {
            Found::Plan(plan) => return Next::Follow(plan),
            Found::NotYet => return Next::Continue,
            Found::Nothing => {}
        }
        rungs.may_step_off |= stick.x.abs() < STICK_THRESHOLD;
        if rungs.may_step_off
            && stick.x.abs() > STICK_THRESHOLD.max(stick.y.abs())
            && has_wall_beside(&senses, rungs, body, stick.x)
        {
            return Next::Climb { normal: rungs.normal, velocity: Vec2::ZERO, spare_time: Some(dt) };
        }
        let travel = rungs.effort.exert(now, Vec2::new(0.0, stick.y), self.0.ladder_speed, rungs.normal, true).y;
        let budget = PULL_IN * senses.tuning.max_speed * dt;
        let turn_rate = self.0.turn_rate.min(senses.tuning.max_turn_rate);
        body.turn(senses.body.axes.orient(-rungs.normal, rungs.along), turn_rate * dt, 0.2 * budget);

        // The hands stay on it at the top, and the hips at the bottom.
        let ((height, offset), before) = (rungs.locate(&senses, body), *body);
        let room = [(-height).min(0.0), (rungs.length - body.capsule().half_segment() - height).max(0.0)];
        let delta = rungs.along * travel.max(room[0]).min(room[1]) + offset.clamp_length_max(budget);
        let Some(slid) = body.slide(delta, Guide::Free) else { return Next::Continue };
        if (body.center() - before.center()).dot(rungs.along) * travel >= STALLED * travel * travel {
            note_progress(now);
            return Next::Continue;
        }
        let is_on_floor = slid.wall.or(slid.floor.map(|floor| floor.0)).is_some_and(|hit| senses.is_floor(&hit));
        let plan = match now.stall.search {
            _ if travel < 0.0 => plan_standing_up(&senses, body, ReleaseReason::ReachedFloor).filter(|_| is_on_floor),
            // At a dead end the body holds still, and looks for a deck only when the search is due again.
            Search::Failed { direction, ago, .. } if direction.y > 0.0 => {
                *body = before;
                (ago == 0.0).then(|| try_deck(body, now, rungs)).flatten()
            }
            _ => try_deck(body, now, rungs),
        };
        if plan.is_none() {
            note_stall(body, now, Vec2::new(0.0, travel.signum()));
        }
        plan.map_or(Next::Continue, Next::Follow)
    }

    fn holds(&self, rungs: &Rungs, _: &SweptBody) -> Holds {
        Holds::Wall { leaping: rungs.effort.is_in_the_air() }
    }

    fn rules(&self, rungs: &Rungs, _: &SweptBody, now: &Situation) -> Rules {
        Rules::FIRM.with_permitted(now.may_climb()).with_push_off(rungs.normal)
    }

    fn status(&self, rungs: &Rungs) -> Status {
        let status = Status::of(if rungs.effort.leap.is_some() { Move::Leap } else { Move::Ladder });
        status.with_mode(Mode::Ladder).with_timing(rungs.effort.timing(self.0)).with_moves_over_wall(true)
    }

    fn starts_from(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Ground | Mode::Air | Mode::Climb)
    }
}

fn has_wall_beside(senses: &Senses, rungs: &Rungs, body: &SweptBody, side: f32) -> bool {
    let (shape, travel) = (body.query_capsule(), Vec2::new(side.signum(), 0.0));
    let beside =
        shape.at(shape.center + body.right() * (travel.x * (rungs.half_width + shape.radius + senses.body.skin)));
    probe_wall(senses, &beside, body.rotation(), travel).is_ok_and(|grip| Some(grip.surface) != body.held())
}

/// The search keeps the reason that there is no deck, so that it is reported between tries.
fn try_deck(body: &SweptBody, now: &mut Situation, rungs: &Rungs) -> Option<Plan> {
    let plan = onto_deck(body, now, rungs);
    let reason = now.stall.search.obstacle().or(plan.err());
    match &mut now.stall.search {
        // No search starts until the stick is let go, so this is as far as the body gets.
        search if now.has_crossed => *search = Search::Failed { direction: Vec2::Y, obstacle: reason, ago: 0.0 },
        Search::Failed { obstacle, .. } => *obstacle = reason,
        _ => {}
    }
    now.note(plan)
}

/// Onto a deck ahead, or else to either side or behind, as through a hatch.
fn onto_deck(body: &SweptBody, now: &Situation, rungs: &Rungs) -> Result<Plan, Refusal> {
    let (senses, shape) = (&now.senses, body.query_capsule());
    let ahead = heading(-rungs.normal, senses.up).ok_or(Refusal::TooShallow)?;
    let right = senses.body.axes.right_of(ahead, senses.up);
    // The hands are on the ladder, so the deck need only be fit to stand on.
    top_out(body, now, [rungs.foot + rungs.along * rungs.length, ahead], true, Allows::MANTLE).or_else(|refusal| {
        let onto = |way: Vec3| {
            let edge = senses.sweep(Probe::Ledge, &shape, way, DECK_REACH * shape.radius).hit()?;
            top_out(body, now, [edge.point, way], false, Allows::MANTLE).ok()
        };
        [ahead, right, -right, -ahead].into_iter().find_map(onto).ok_or(refusal)
    })
}
