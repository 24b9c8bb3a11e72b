//! Hanging: catching a lip, and shimmying along it.

use super::Refusal;
use super::climber::{Climber, allowed, unless};
use super::route::Route;
use super::state::{Effort, Hang, Lip, Mode, Then, Wall};
use super::transit::Plan;
use crate::event::{Event, Move, ReleaseReason};
use crate::math::{flatten, heading};
use crate::mover::{Guide, Shell};
use crate::query::{Allows, Hit, Probe, SurfaceId};
use crate::smoothing::decay;
use glam::{Vec2, Vec3};

/// How far the stick must be up or down to leave a hang.
const STICK_THRESHOLD: f32 = 0.5;

impl Climber<'_> {
    /// From the body's centre up to its hands.
    fn hands_above_center(&self) -> f32 {
        let standing = self.scene.body.capsule.height;
        self.config.ledge.hang_height - self.scene.body.skin - standing + 0.5 * self.state.capsule.height
    }

    pub fn hang_center(&self, lip: &Lip) -> Vec3 {
        lip.point - lip.inward * self.wall_distance() - self.state.up * self.hands_above_center()
    }

    /// A wall that bulges may hold the body out a little, but nothing may hold it up.
    pub fn hangs_from(&self, lip: &Lip, center: Vec3) -> bool {
        let (off, radius) = (center - self.hang_center(lip), self.state.capsule.radius);
        flatten(off, self.state.up).length() <= 0.7 * radius && off.dot(self.state.up).abs() <= 0.3 * radius
    }

    pub fn has_room_to_hang(&self, lip: &Lip) -> bool {
        let shell = self.upright_shell(self.hang_center(lip));
        self.scene.fit(shell, shell.radius).is_some_and(|shell| self.hangs_from(lip, shell.center))
    }

    /// Where `shell` comes to when it slides into a hang from `lip`.
    fn slide_into_hang(&self, mut shell: Shell, lip: &Lip) -> Result<Vec3, Refusal> {
        let delta = self.hang_center(lip) - shell.center;
        let slid = self.scene.slide(&mut shell, delta, Guide::Free).map_err(|_| Refusal::Blocked)?;
        let on_floor = slid.wall.is_some_and(|hit| self.scene.is_level(hit.normal));
        unless(self.hangs_from(lip, shell.center), if on_floor { Refusal::TooLow } else { Refusal::Blocked })?;
        Ok(shell.center)
    }

    /// A lip for the fingers at the edge above or below `face`, from `origin` down by `depth`.
    fn finger_hold(&self, origin: Vec3, face: Vec3, inward: Vec3, depth: f32) -> Result<(Lip, SurfaceId), Refusal> {
        let length = (face - origin).dot(inward) + 2.0 * self.fist();
        let top = self.lower_forearm(origin, inward, length, depth).hit().ok_or(Refusal::NothingToHold)?;
        unless(self.scene.is_level(top.normal), Refusal::NothingToHold)?;
        allowed(&top, Allows::HANG)?;
        let point = face + self.state.up * self.scene.rise(face, top.point);
        Ok((Lip { point, inward, normal: top.normal }, top.surface))
    }

    /// A hang from a lip along `direction`, between the chest and the hands, or one that passed them within `fallen`.
    pub fn plan_catch(&self, start: &Shell, direction: Vec3, fallen: f32) -> Result<Plan, Refusal> {
        let (scene, up) = (self.scene, self.state.up);
        let chest = start.center + up * (0.1 * self.state.capsule.height);
        let height = self.hands_above_center() + self.config.ledge.catch_height + fallen;
        let highest = self.raise_fist(start.center, height);
        let arms = Shell { center: chest.midpoint(highest), half: (highest - chest) * 0.5, radius: self.fist() };
        let reach = start.radius + self.config.entry.max_reach;
        let face = scene.sweep(Probe::Ledge, &arms, direction, reach).hit().ok_or(Refusal::NothingToHold)?;
        let inward = heading(-face.normal, up).filter(|inward| inward.dot(direction) > 0.3).unwrap_or(direction);
        let column = highest + direction * face.distance - inward * self.fist();

        let arm = self.config.entry.max_reach + self.wall_gap();
        let is_in_reach = |lip: &Lip| {
            lip.point.distance(start.upper()) <= start.radius + arm + scene.body.skin * 2.0
                || scene.sweep(Probe::Ledge, start, inward, arm).hit().is_some()
        };

        // From the top down, finely enough to find a slot.
        let span = scene.rise(chest, highest);
        let tries = ((span / (3.0 * self.fist())) as u32).min(24) + 1;
        let mut refusal = Refusal::NothingToHold;
        for lowered in (0..tries).map(|index| span * index as f32 / tries as f32) {
            let found = self.finger_hold(column - up * lowered, face.point, inward, span - lowered);
            let found = found.and_then(|hold| unless(is_in_reach(&hold.0), Refusal::NothingToHold).map(|()| hold));
            match found.and_then(|(lip, surface)| Ok((lip, surface, self.slide_into_hang(*start, &lip)?))) {
                Ok((lip, surface, end)) => {
                    let route = Route::from(self.state.center).to(start.center)?.to(end)?;
                    let (rotation, duration) = (self.facing(inward), self.config.ledge.catch_time);
                    return Ok(Plan {
                        kind: Move::Catch,
                        route,
                        rotation,
                        duration,
                        lip: Some(lip),
                        surface,
                        then: Then::Hang,
                    });
                }
                Err(Refusal::NothingToHold) => {}
                Err(other) => {
                    refusal = other;
                    break;
                }
            }
        }
        Err(refusal)
    }

    pub fn hang(&mut self, mut hang: Hang, dt: f32) {
        if self.let_go_if_told(self.may_hang(), -hang.lip.inward) {
            return;
        }
        let inward = heading(hang.lip.inward, self.state.up).filter(|_| self.scene.is_level(hang.lip.normal));
        let Some(inward) = inward else { return self.release(ReleaseReason::TooSteep, Vec3::ZERO) };
        hang.lip.inward = inward;
        if self.leave_hang(&mut hang) {
            return;
        }
        let stick = Vec2::new(self.input.wall_movement.x, 0.0);
        self.input.jump &= stick.x != 0.0;
        let travel = self.exert(&mut hang.effort, stick, self.config.ledge.shimmy_speed, -inward, dt).x;

        let budget = 0.9 * self.config.max_speed * dt;
        let wall = &self.config.wall;
        let wanted = self.state.rotation.slerp(self.facing(inward), decay(wall.turn_half_life, dt)).normalize();
        let (shell, rotation) =
            self.turned(self.shell(), self.state.rotation, wanted, wall.turn_rate * dt, 0.3 * budget);
        (self.state.center, self.state.rotation) = (shell.center, rotation);

        let max_shift = (2.0 * travel.abs() + self.config.ledge.shimmy_speed * dt).min(0.7 * budget);
        let (start, radius) = (shell.center, self.state.capsule.radius);
        let has_given_up = hang.headway.has_given_up(start, Vec2::X * travel, radius);
        // Having given up, it takes only a step that gets somewhere, as when a blocker has moved off.
        let right = self.scene.body.axes.right_of(inward, self.state.up);
        let gets_on = |center: Vec3| !has_given_up || (center - start).dot(right) * travel > 0.8 * travel * travel;
        let shimmied = (travel != 0.0).then(|| self.shimmy(&hang.lip, travel, max_shift));
        let shimmied = shimmied
            .and_then(|step| self.note(step.and_then(|step| unless(gets_on(step.2), Refusal::Blocked).map(|()| step))));
        if let Some((lip, surface, center)) = shimmied {
            (hang.lip, self.state.center) = (lip, center);
            self.hold(surface);
        } else {
            match self.settle_under(shell, &hang.lip, max_shift) {
                Ok(center) => self.state.center = center,
                Err(_) if self.scene.scout.is_spent() => {}
                Err(_) => return self.release(ReleaseReason::Blocked, Vec3::ZERO),
            }
        }
        hang.headway.note_steps([self.state.center - start, Vec3::ZERO], radius);
        let [left, right] = self.feet_on_wall(&hang.lip);
        hang.braced = if left == right { left } else { hang.braced };
        self.state.mode = Mode::Hang(hang);
    }

    /// Pulls up, or passes to the wall. A stick that was up all through the catch needs the grab let go first.
    fn leave_hang(&mut self, hang: &mut Hang) -> bool {
        let stick = self.input.wall_movement;
        hang.up_was_released |= stick.y < STICK_THRESHOLD;
        let leaps = self.input.jump && stick.x.abs() <= stick.y.abs();
        let goes_down = stick.y < -STICK_THRESHOLD;
        let goes_up =
            !goes_down && (leaps || (stick.y > STICK_THRESHOLD && (hang.up_was_released || !self.input.grab)));
        if hang.effort.leap.is_some() || !(goes_up || goes_down) {
            return false;
        }
        if goes_up && let Some(plan) = self.note(self.plan_top_out(hang.lip.point, hang.lip.inward, false)) {
            self.begin(plan);
            return true;
        }
        let travel = if goes_up { Vec2::Y } else { Vec2::NEG_Y };
        if self.may_climb()
            && !(goes_up && self.input.grab)
            && let Ok(grip) = self.feel_wall(&self.shell(), self.state.rotation, travel)
            && self.check_angle(grip.normal, self.config.wall.leave_angle).is_ok()
            && grip.normal.dot(hang.lip.inward) < -0.9
        {
            self.hold(grip.surface);
            self.state.mode =
                Mode::Wall(Wall { effort: Effort { leap: None, ..hang.effort }, ..Wall::facing(grip.normal) });
            self.events.push(Event::Began(Move::Climb));
            if leaps {
                self.exert_leap_on_wall();
            }
            return true;
        }
        false
    }

    /// The press that left the hang is spent on the wall, in no time, so that it is not lost with the frame.
    fn exert_leap_on_wall(&mut self) {
        if let Mode::Wall(mut wall) = self.state.mode {
            self.exert(&mut wall.effort, self.input.wall_movement, 0.0, wall.normal, 0.0);
            self.state.mode = Mode::Wall(wall);
        }
    }

    fn settle_under(&self, mut shell: Shell, lip: &Lip, max_shift: f32) -> Result<Vec3, Refusal> {
        let start = shell.center;
        let delta = (self.hang_center(lip) - start).clamp_length_max(max_shift);
        self.scene.slide(&mut shell, delta, Guide::Free).map_err(|_| Refusal::Blocked)?;
        unless(self.hangs_from(lip, shell.center), Refusal::Blocked)?;
        Ok(shell.center)
    }

    /// The next hold along the lip, and the body's place under it.
    fn shimmy(&self, lip: &Lip, travel: f32, max_shift: f32) -> Result<(Lip, SurfaceId, Vec3), Refusal> {
        let (scene, up, shell) = (self.scene, self.state.up, self.shell());
        let sideways = scene.body.axes.right_of(lip.inward, up) * travel.signum();
        // The hands lead from the body, so they can't wander off while it is held back.
        let hands = shell.center + up * (scene.rise(shell.center, lip.point) - self.fist());
        let hold_toward = |hands: Vec3, direction: Vec3| {
            let ball = Shell::sphere(hands, 0.6 * shell.radius);
            let face = scene.sweep(Probe::Ledge, &ball, direction, self.wall_distance() + 0.5 * shell.radius).hit();
            let face = face.ok_or(Refusal::NothingToHold)?.point;
            // Toward the contact, which rounds an outer corner at an even pace.
            let inward = heading(face - hands, up).ok_or(Refusal::NothingToHold)?;
            let allowance = self.fist() + travel.abs().min(self.fist());
            let origin = hands + up * (2.0 * self.fist() + allowance);
            self.finger_hold(origin, face, inward, 2.0 * allowance + travel.abs())
        };
        let corner = scene.scout.ray(Probe::Ledge, hands, sideways, 1.5 * self.wall_distance() + travel.abs()).filter(
            |hit: &Hit| {
                let squareness = -hit.normal.dot(sideways);
                squareness > 0.5 && hit.distance * squareness <= self.wall_distance() + travel.abs()
            },
        );
        let round_the_corner = corner.and_then(|hit| hold_toward(hands, heading(-hit.normal, up)?).ok());
        let (lip, surface) =
            round_the_corner.map_or_else(|| hold_toward(hands + sideways * travel.abs(), lip.inward), Ok)?;
        Ok((lip, surface, self.settle_under(shell, &lip, max_shift)?))
    }

    /// Whether there is wall for the left and the right foot.
    pub fn feet_on_wall(&self, lip: &Lip) -> [bool; 2] {
        let (shell, right) = (self.shell(), self.scene.body.axes.right_of(lip.inward, self.state.up));
        let reach = self.wall_distance() + shell.radius;
        [-0.4, 0.4].map(|side| {
            let origin = shell.center - shell.half * 0.8 + right * (side * shell.radius);
            self.scene.scout.ray(Probe::Foot, origin, lip.inward, reach).is_some()
        })
    }
}
