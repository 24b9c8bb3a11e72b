//! Lowering the body over a top edge.

use super::Refusal;
use super::climber::{Climber, unless};
use super::route::Route;
use super::state::{Lip, Then};
use super::transit::Plan;
use crate::event::Move;
use crate::math::heading;
use crate::mover::{Guide, Shell};
use crate::query::{Allows, Probe};
use glam::{Vec2, Vec3};

impl Climber<'_> {
    /// Lowers the body over an edge along `outward`: the probe chain goes out, down, and back to the wall.
    pub fn plan_climb_down(&self, start: &Shell, outward: Vec3) -> Result<Plan, Refusal> {
        let (scene, up) = (self.scene, self.state.up);
        let (soles, reach) = (scene.soles(start), 2.0 * start.radius + self.config.entry.max_reach);
        let below = start.radius + 0.5 * self.config.wall.bump_height;
        unless(scene.scout.ray(Probe::Ledge, start.lower(), outward, reach).is_none(), Refusal::Blocked)?;
        let out = start.lower() + outward * reach;
        unless(scene.scout.ray(Probe::Ledge, out, -up, below + start.radius).is_none(), Refusal::NothingToHold)?;
        let face = [start.radius + 0.5 * self.fist(), below, below + start.radius].into_iter().find_map(|below| {
            let hit = scene.scout.ray(Probe::Ledge, out - up * below, -outward, reach + start.radius);
            hit.filter(|hit| !scene.is_level(hit.normal))
        });
        let face = face.ok_or(Refusal::NothingToHold)?;
        let inward = heading(-face.normal, up).ok_or(Refusal::NothingToHold)?;
        let origin = face.point + up * scene.rise(face.point, start.lower()) - inward * self.fist();
        let top = self.lower_forearm(origin, inward, start.radius, 2.0 * start.radius).hit().ok_or(Refusal::Blocked)?;
        let lip = Lip { point: face.point + up * scene.rise(face.point, top.point), inward, normal: top.normal };

        let mut shell = start.at(self.hang_center(&lip));
        shell.center += up * (scene.rise(shell.center, start.center) + scene.rise(soles, lip.point).max(0.0));
        unless(scene.can_reach(Probe::Route, start, shell.center), Refusal::Blocked)?;
        let route = Route::from(self.state.center).across_to(shell.center)?;
        let drop = self.hang_center(&lip) - shell.center;
        let slid = scene.slide(&mut shell, drop, Guide::Fall).map_err(|_| Refusal::Blocked)?;
        unless(
            slid.floor.is_none()
                && scene
                    .sweep(Probe::Route, &shell, -up, scene.body.skin)
                    .hit()
                    .is_none_or(|hit| !scene.is_floor(&hit)),
            Refusal::TooLow,
        )?;

        let rotation = self.facing(inward);
        let grip = self.feel_wall(&shell, rotation, Vec2::ZERO).ok().filter(|grip| grip.normal.dot(inward) < -0.5);
        let can_hang = self.may_hang()
            && top.allows.contains(Allows::HANG)
            && scene.is_level(top.normal)
            && self.hangs_from(&lip, shell.center);
        let (then, surface) = match grip.filter(|_| self.may_climb() && !(self.input.grab && can_hang)) {
            Some(grip) => (Then::Wall(grip.normal), grip.surface),
            None if can_hang => (Then::Hang, top.surface),
            None => {
                return Err(if self.may_climb() || self.may_hang() {
                    Refusal::Unclimbable
                } else {
                    Refusal::NotPermitted
                });
            }
        };
        let duration = self.config.ledge.climb_down_time;
        Ok(Plan {
            kind: Move::ClimbDown,
            route: route.to(shell.center)?,
            rotation,
            duration,
            lip: Some(lip),
            surface,
            then,
        })
    }
}
