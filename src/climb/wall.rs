//! Moving on a wall: turn, slide, hold the standoff, and keep the step only if the wall is still there.

use super::Refusal;
use super::climber::{Climber, unless};
use super::grip::Grip;
use super::headway::Headway;
use super::route::Route;
use super::state::{Effort, Mode, Then, Wall};
use super::transit::Plan;
use crate::event::{Move, ReleaseReason};
use crate::math::{angle_between, angle_between_rotations, degrees, flatten, heading};
use crate::mover::{Guide, Shell};
use crate::query::{Allows, Hit, Probe};
use crate::smoothing::{decay, turn_toward};
use crate::time::count_down;
use core::f32::consts::PI;
use glam::{Quat, Vec2, Vec3};

/// How far past the maximum a wall that is itself turning may go before the body drops.
const ANGLE_GRACE: f32 = degrees(3.0);
/// The sine of the least angle at which the world's up says which way is up the wall.
const HAS_AN_UP: f32 = 0.4;

impl Wall {
    pub fn facing(normal: Vec3) -> Self {
        Self { normal, level: None, cornering_for: 0.0, headway: Headway::default(), effort: Effort::default() }
    }
}

/// A step that keeps hold of the wall.
struct Stride {
    center: Vec3,
    rotation: Quat,
    grip: Grip,
    /// What stood in the way: a wall to turn onto, or why it is none.
    blocker: Option<Result<Vec3, Refusal>>,
    met_floor: bool,
}

impl Climber<'_> {
    pub fn climb(&mut self, mut wall: Wall, dt: f32) {
        let (normal, config) = (-self.forward(), self.config);
        if self.let_go_if_told(self.may_climb(), normal) {
            return;
        }
        if angle_between(normal, self.state.up) > config.wall.max_angle + ANGLE_GRACE {
            return self.release(ReleaseReason::TooSteep, Vec3::ZERO);
        }
        let travel = self.exert(&mut wall.effort, self.input.wall_movement, config.wall.speed, normal, dt);
        wall.level = (travel.y == 0.0).then(|| wall.level.unwrap_or(self.state.center));
        let has_given_up = wall.headway.has_given_up(self.state.center, travel, self.state.capsule.radius);
        let Some((stride, went)) = self.best_stride(&wall, travel, has_given_up, dt) else {
            // With no casts left the wall can't be felt, which is not to say that it has gone.
            if !self.scene.scout.is_spent() {
                self.release(ReleaseReason::NothingToHold, Vec3::ZERO);
            }
            return;
        };

        let gained = (stride.center - self.state.center).dot(self.state.rotation * self.scene.body.axes.up());
        let (radius, turned) = (self.state.capsule.radius, stride.rotation * self.scene.body.axes.forward() + normal);
        wall.headway.note_steps([stride.center - self.state.center, turned * radius], radius);
        (self.state.center, self.state.rotation) = (stride.center, stride.rotation);
        self.hold(stride.grip.surface);
        // At rest the goal is left alone, so that the body settles and can't hunt between two facets.
        count_down(&mut wall.cornering_for, dt);
        if has_given_up {
            wall.normal = -self.forward();
        } else if went && wall.cornering_for == 0.0 {
            self.steer(&mut wall, &stride, dt);
        }
        self.state.mode = Mode::Wall(wall);
        if let Some(plan) = self.way_off_wall(&stride, travel, gained < 0.2 * travel.y) {
            self.begin(plan);
        }
    }

    fn steer(&self, wall: &mut Wall, stride: &Stride, dt: f32) {
        let config = &self.config.wall;
        if let Some(Ok(normal)) = stride.blocker {
            let angle = angle_between(-self.forward(), normal);
            (wall.normal, wall.cornering_for) = (normal, 0.7 * angle / config.turn_rate);
        } else {
            // Smoothing the goal as well as the body keeps the turn rate continuous from facet to facet.
            let share = decay(0.6 * config.turn_half_life, dt);
            wall.normal =
                (turn_toward(wall.normal, stride.grip.normal, share, PI, self.state.up) * wall.normal).normalize();
        }
    }

    /// Tries the whole move, then less and less of it. Also gives whether any of it was made.
    fn best_stride(&mut self, wall: &Wall, travel: Vec2, has_given_up: bool, dt: f32) -> Option<(Stride, bool)> {
        let along = self.state.rotation * self.scene.body.axes.up();
        let steepness = along.dot(self.state.up);
        let drift =
            wall.level.filter(|_| steepness > HAS_AN_UP).map_or(0.0, |level| self.scene.rise(self.state.center, level));
        let correction = (drift / steepness.max(HAS_AN_UP)).min(travel.x.abs()).max(-travel.x.abs());

        let is_diagonal = travel.x != 0.0 && travel.y != 0.0;
        let moves = [
            (travel != Vec2::ZERO).then_some((travel, correction, true)),
            // A leap can outrun the turn round a corner.
            wall.effort.leap.is_some().then_some((travel * 0.3, correction * 0.3, true)),
            (travel != Vec2::ZERO).then_some((travel, 0.0, false)),
            is_diagonal.then_some((travel * Vec2::Y, 0.0, true)),
            is_diagonal.then_some((travel * Vec2::X, 0.0, true)),
            Some((Vec2::ZERO, 0.0, true)),
            Some((Vec2::ZERO, 0.0, false)),
        ];
        // Having given up, it takes only a plain step that gets somewhere, as when a blocker has moved off.
        let heading = self.state.rotation * self.scene.body.axes.right() * travel.x + along * travel.y;
        let start = self.state.center;
        let gets_on = |stride: &Stride| (stride.center - start).dot(heading) > 0.3 * travel.length_squared();
        let is_tried = |&(travel, _, turns): &(Vec2, f32, bool)| !has_given_up || (travel != Vec2::ZERO && !turns);
        for (travel, correction, turns) in moves.into_iter().flatten().filter(is_tried) {
            let stride = self.stride(turns.then_some(wall.normal), travel, correction, dt);
            let hindrance =
                stride.as_ref().ok().filter(|stride| !stride.met_floor).and_then(|stride| stride.blocker?.err());
            self.refusal = hindrance.or(self.refusal);
            let why = hindrance.unwrap_or(Refusal::Blocked);
            let stride = stride.and_then(|stride| unless(!has_given_up || gets_on(&stride), why).map(|()| stride));
            if let Some(stride) = self.note(stride) {
                return Some((stride, travel != Vec2::ZERO));
            }
        }
        // Even settling would lose the wall, so stay exactly put if it is still there.
        let grip = self.feel_wall(&self.shell(), self.state.rotation, Vec2::ZERO).ok()?;
        Some((
            Stride { center: self.state.center, rotation: self.state.rotation, grip, blocker: None, met_floor: false },
            false,
        ))
    }

    fn stride(&self, goal: Option<Vec3>, travel: Vec2, correction: f32, dt: f32) -> Result<Stride, Refusal> {
        let (scene, axes, budget) = (self.scene, &self.scene.body.axes, self.config.max_speed * dt);
        let (mut shell, mut rotation) = (self.shell(), self.state.rotation);
        if let Some(wanted) = goal.map(|goal| self.frame_toward(goal, dt))
            && angle_between_rotations(rotation, wanted) > 1e-5
        {
            (shell, rotation) = self.turned(shell, rotation, wanted, self.config.max_turn_rate * dt, 0.5 * budget);
        }
        let (normal, along) = (rotation * -axes.forward(), rotation * axes.up());
        unless(along.dot(self.state.up) > -0.3 || travel.y <= 0.0, Refusal::TooSteep)?;

        // Walking, with the wall for a floor: bumps are ridden over, and anything steeper blocks.
        let delta = rotation * axes.right() * travel.x + along * (travel.y + correction);
        let min_cos = ((shell.radius - self.config.wall.bump_height) / shell.radius - 0.02).max(0.4);
        let guide = Guide::Along { axis: normal, floor: normal, min_cos, needs: Allows::NOTHING };
        let slid = scene.slide(&mut shell, delta, guide).map_err(|_| Refusal::Blocked)?;
        self.hold_standoff(&mut shell, normal, delta.length() + self.config.wall.speed * dt);
        unless(shell.center.distance(self.state.center) <= budget, Refusal::Blocked)?;

        let is_flat_floor = |hit: &Hit| scene.is_floor(hit) && hit.normal.dot(self.state.up) > 0.85;
        let met_floor =
            slid.wall.is_some_and(|hit| scene.is_floor(&hit)) || slid.floor.is_some_and(|(hit, _)| is_flat_floor(&hit));
        let is_head_on = |hit: &Hit| hit.normal.dot(delta) < -0.5 * delta.length();
        let blocker = slid.wall.filter(is_head_on).map(|hit| self.check_climbable(&hit).map(|()| hit.normal));
        let grip = self.feel_wall(&shell, rotation, travel)?;
        Ok(Stride { center: shell.center, rotation, grip, blocker, met_floor })
    }

    /// One step of turning to face the wall with normal `goal`, with the head toward the world's up.
    fn frame_toward(&self, goal: Vec3, dt: f32) -> Quat {
        let (wall, axes) = (&self.config.wall, &self.scene.body.axes);
        let (share, max_angle) = (decay(wall.turn_half_life, dt), wall.turn_rate * dt);
        let along = self.state.rotation * axes.up();
        let turn = turn_toward(-self.forward(), goal, share, max_angle, along);
        let (forward, mut along) = (turn * self.forward(), turn * along);
        // Near a floor or ceiling there is no up to speak of, so the last one is carried.
        let uphill = flatten(self.state.up, forward);
        if uphill.length() > HAS_AN_UP {
            along = turn_toward(along, uphill.normalize(), 1.0, max_angle, forward) * along;
        }
        axes.orient(forward, along.normalize())
    }

    /// Moves along the normal, by at most `max_shift`, to keep the gap from the wall.
    fn hold_standoff(&self, shell: &mut Shell, normal: Vec3, max_shift: f32) {
        let scene = self.scene;
        let Some(hit) = scene.sweep(Probe::Wall, shell, -normal, self.feel_reach(shell, normal)).hit() else { return };
        let squareness = hit.normal.dot(normal);
        // Only what the body faces is kept at the standoff; a floor or a side wall just stops it.
        let excess = if squareness > 0.9 {
            hit.distance - self.wall_gap() / squareness
        } else {
            (hit.distance - self.wall_gap() / 0.9).min(scene.clear_distance(&hit, -normal)).max(0.0)
        };
        if excess > 0.05 * scene.slop {
            shell.center -= normal * excess.min(max_shift);
        } else if excess < -0.5 * scene.slop {
            scene.advance(Probe::Wall, shell, normal, (-excess).min(0.1 * max_shift));
        }
    }

    /// A hang, a top-out or standing up, if the body has come to one.
    fn way_off_wall(&mut self, stride: &Stride, travel: Vec2, is_stalled: bool) -> Option<Plan> {
        let normal = -self.forward();
        if stride.met_floor && travel.y < 0.0 {
            return self.plan_standing_up(ReleaseReason::ReachedFloor);
        }
        if self.check_angle(normal, self.config.wall.leave_angle) == Err(Refusal::TooShallow)
            && let Some(plan) = self.plan_standing_up(ReleaseReason::TooShallow)
        {
            return Some(plan);
        }
        let inward = heading(-normal, self.state.up)?;
        if self.input.grab
            && travel.y >= 0.0
            && self.may_hang()
            && let Some(Ok(plan)) = self.stood_up().map(|shell| self.plan_catch(&shell, inward, 0.0))
        {
            return Some(plan);
        }
        let is_at_the_top = travel.y > 0.0 && self.hands_are_over_the_top();
        if !(is_at_the_top || (travel.y > 0.0 && is_stalled)) {
            return None;
        }
        let plan = self.plan_top_out(stride.grip.point, inward, is_stalled);
        if plan.is_err()
            && is_stalled
            && self.config.ledge.let_go_when_blocked
            && is_at_the_top
            && !self.scene.scout.is_spent()
        {
            self.release(ReleaseReason::Blocked, Vec3::ZERO);
        }
        // A wall that merely goes on has its own reason for stopping the body, if it did.
        if matches!(plan, Err(Refusal::TooHigh)) || !is_stalled { plan.ok() } else { self.note(plan) }
    }

    fn hands_are_over_the_top(&self) -> bool {
        let (shell, inward) = (self.shell(), self.forward());
        let hands = shell.upper() + self.state.rotation * self.scene.body.axes.up() * (0.9 * shell.radius);
        let reach = self.wall_distance()
            + self.config.wall.bump_height
            + self.scene.body.skin
            + 2.0 * shell.half.dot(inward).abs();
        self.scene.scout.ray(Probe::Ledge, hands, inward, reach).is_none_or(|hit| self.scene.is_level(hit.normal))
    }

    fn plan_standing_up(&self, reason: ReleaseReason) -> Option<Plan> {
        let mut shell = self.stood_up()?;
        let (soles, reach) = (self.scene.soles(&shell), shell.half.length() + shell.radius);
        let ground = self.scene.find_ground(&mut shell, reach, soles, Vec3::ZERO).ok()??;
        Some(Plan {
            kind: Move::Climb,
            route: Route::from(self.state.center).to(shell.center).ok()?,
            rotation: self.upright(self.state.rotation),
            duration: if self.is_upright() { 0.0 } else { self.config.wall.upright_time },
            lip: None,
            surface: ground.surface,
            then: Then::Stand { velocity: Vec3::ZERO, reason },
        })
    }
}
