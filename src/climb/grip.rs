//! Feeling the wall: which way it faces, and whether it goes on.
//!
//! The probes are three balls of the body's own width, at its head, middle and feet. A ball bridges cracks, and its
//! contact normal turns smoothly round any outer corner, so no shape needs a case of its own.

use super::Refusal;
use super::climber::{Climber, allowed, unless};
use crate::math::heading;
use crate::mover::Shell;
use crate::query::{Allows, Hit, Probe, SurfaceId};
use glam::{Quat, Vec2, Vec3};

/// The cosine of the largest turn at which a face under a bump still counts as the same wall.
const SAME_WALL: f32 = 0.94;
/// The cosine of the sharpest bend from wall to ground that is not a lip.
const GENTLE_BEND: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    pub normal: Vec3,
    pub point: Vec3,
    pub surface: SurfaceId,
}

impl Climber<'_> {
    /// How far beyond the shell a wall can be felt. An upright collider leaves one end further from a leaning wall.
    pub fn feel_reach(&self, shell: &Shell, normal: Vec3) -> f32 {
        self.wall_gap() + 1.4 * shell.radius + 2.0 * shell.half.dot(normal).abs()
    }

    /// The wall in front of a body at `shell` that has come there by `travel`.
    pub fn feel_wall(&self, shell: &Shell, rotation: Quat, travel: Vec2) -> Result<Grip, Refusal> {
        let (scene, axes) = (self.scene, &self.scene.body.axes);
        let (inward, along) = (rotation * axes.forward(), rotation * axes.up());
        let reach = self.feel_reach(shell, inward);
        let ball = |center: Vec3| scene.sweep(Probe::Wall, &Shell::sphere(center, shell.radius), inward, reach).hit();
        let [head, middle, feet] = [shell.upper(), shell.center, shell.lower()].map(ball);
        let feet_on_floor = feet.is_some_and(|feet| scene.is_level(feet.normal));
        let ends = head.zip(feet.filter(|_| !feet_on_floor));

        let held = middle.or(ends.map(|(head, _)| head)).ok_or(Refusal::NothingToHold)?;
        allowed(&held, Allows::CLIMB)?;
        let bump = self.config.wall.bump_height + scene.body.skin;
        let face = middle.and_then(|middle| {
            scene.scout.ray(Probe::Wall, shell.center, inward, shell.radius + middle.distance + bump)
        });

        // Of the contact's normal and the face's, take the one that turns the body less: trim is passed, not rounded.
        let mut normal = held.normal;
        if let Some(face) = face.filter(|face| -face.normal.dot(inward) > SAME_WALL.max(-normal.dot(inward))) {
            normal = face.normal;
        }
        let normal = self.lay_body(shell, inward, along, normal, [head, middle, feet.filter(|_| !feet_on_floor)]);
        unless(self.check_angle(normal, 0.0).is_ok(), Refusal::TooSteep)?;

        let depth = shell.radius + held.distance;
        if travel.y < 0.0 {
            // Going down, the feet may dangle, but the middle stays on the wall unless it goes on round the edge.
            feet.filter(|_| !feet_on_floor).map_or(Ok(()), |feet| allowed(&feet, Allows::CLIMB))?;
            if feet.is_none() && face.is_none_or(|face| self.check_climbable(&face).is_err()) {
                self.look_round_edge(shell.center, inward, depth + 2.0 * scene.body.skin, along, shell.radius)?;
            }
        } else if travel != Vec2::ZERO {
            self.check_wall_goes_up(shell, head, inward, along, depth + bump)?;
        }
        Ok(Grip { normal, point: held.point, surface: held.surface })
    }

    /// Pitches `normal` as a stiff body would lie: on its middle over a bulge, as far as its ends have room, and from
    /// end to end across a hollow.
    fn lay_body(
        &self,
        shell: &Shell,
        inward: Vec3,
        along: Vec3,
        normal: Vec3,
        [head, middle, feet]: [Option<Hit>; 3],
    ) -> Vec3 {
        let square_to = |normal: Vec3, line: Vec3| {
            line.try_normalize()
                .filter(|line| line.dot(along).abs() > 0.5)
                .and_then(|line| heading(normal, line))
                .unwrap_or(normal)
        };
        if let Some((head, feet)) = head.zip(feet)
            && middle.is_none_or(|middle| middle.distance > 0.5 * (head.distance + feet.distance) + self.scene.slop)
        {
            let facing = if middle.is_some() { normal } else { (head.normal + feet.normal).normalize_or(normal) };
            return square_to(facing, shell.half * 2.0 + inward * (head.distance - feet.distance));
        }
        let Some(middle) = middle else { return normal };
        let to_ends = [(head, shell.half), (feet, -shell.half)]
            .map(|(end, arm)| Some(arm + inward * (end?.distance - middle.distance)));
        let keep_clear = |normal: Vec3, to_end: Vec3| {
            if normal.dot(to_end) > self.scene.slop { square_to(normal, to_end) } else { normal }
        };
        to_ends.into_iter().flatten().fold(normal, keep_clear)
    }

    fn check_wall_goes_up(
        &self,
        shell: &Shell,
        head: Option<Hit>,
        inward: Vec3,
        along: Vec3,
        depth: f32,
    ) -> Result<(), Refusal> {
        if let Some(head) = head {
            allowed(&head, Allows::CLIMB)?;
            if self.check_climbable(&head).is_ok() {
                return Ok(());
            }
        }
        let reach = shell.radius + self.feel_reach(shell, inward);
        match self.scene.scout.ray(Probe::Wall, shell.upper(), inward, reach) {
            // A gentle bend into ground is followed, until the body is level enough to stand up.
            Some(face) if self.scene.is_floor(&face) && -face.normal.dot(inward) > GENTLE_BEND => {
                allowed(&face, Allows::CLIMB)
            }
            Some(face) => self.check_climbable(&face),
            None => self.look_round_edge(shell.upper(), inward, depth.min(reach), -along, 2.0 * shell.half.length()),
        }
    }

    /// The second link of a probe chain: a ray from `origin` has gone `depth` and missed, so turn back along the wall.
    fn look_round_edge(&self, origin: Vec3, inward: Vec3, depth: f32, back: Vec3, length: f32) -> Result<(), Refusal> {
        let beyond = self.scene.scout.ray(Probe::Wall, origin + inward * depth, back, length);
        let beyond = beyond.ok_or(Refusal::NothingToHold)?;
        // The far side of a ridge leads back the way the body came, head first.
        let headings = heading(beyond.normal, self.state.up).zip(heading(inward, self.state.up));
        unless(headings.is_none_or(|(beyond, inward)| beyond.dot(inward) < 0.5), Refusal::TooThin)?;
        self.check_climbable(&beyond)
    }
}
