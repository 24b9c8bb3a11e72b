//! Planning a way onto or over a lip. Every leg of a route is swept before it is taken.

use super::Refusal;
use super::climber::{Climber, allowed, unless};
use super::lip::{FarEdge, Search};
use super::route::Route;
use super::state::{Lip, Then};
use super::transit::Plan;
use crate::event::{Move, ReleaseReason};
use crate::math::flatten;
use crate::mover::Shell;
use crate::query::{Allows, Hit, Probe, Sweep};
use glam::Vec3;

/// A lip, and where the body stands to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledge {
    pub lip: Lip,
    pub top: Hit,
    pub far_edge: Option<FarEdge>,
    /// The body upright where it is.
    pub start: Shell,
    /// Its centre once it has come up to the face.
    pub at_face: Vec3,
}

impl Climber<'_> {
    pub fn ledge(&self, (lip, top): (Lip, Hit), start: Shell, at_face: Vec3) -> Ledge {
        let ledge = &self.config.ledge;
        let far_edge = self.find_far_edge(&lip, lip.inward, ledge.vault_depth.max(2.0 * ledge.landing_inset));
        Ledge { lip, top, far_edge, start, at_face }
    }

    /// From a wall or a hang, where `face` is a point on what the body holds.
    pub fn plan_top_out(&self, face: Vec3, inward: Vec3, is_as_high_as_it_goes: bool) -> Result<Plan, Refusal> {
        unless(self.may_top_out(), Refusal::NotPermitted)?;
        let start = self.stood_up().ok_or(Refusal::Blocked)?;
        // Under an overhang the head is further out than the upright body's axis.
        let head = self.shell().upper();
        let column = if (head - start.center).dot(inward) < 0.0 { head } else { start.upper() };
        let reach = self.config.ledge.mantle_height.max(self.config.ledge.hang_height + 2.0 * self.fist());
        let get_onto = |face: Vec3, reach: f32| {
            let found = self.find_lip(&Search { column, face, inward }, self.scene.soles(&start), reach)?;
            let ledge = self.ledge(found, start, start.center);
            self.plan_mantle(&ledge, Move::TopOut).or_else(|refusal| self.plan_going_over(&ledge, refusal))
        };
        get_onto(face, reach).or_else(|refusal| {
            // What keeps the body off the lip may be a railing. With the lip at its chest, it can get over that.
            unless(is_as_high_as_it_goes, refusal)?;
            let railing_reach = 0.75 * self.state.capsule.height + self.config.ledge.vault_height;
            get_onto(face + inward * (0.6 * start.radius), railing_reach.max(reach)).map_err(|_| refusal)
        })
    }

    /// A top too thin to stand on can still be crossed, at a mantle's pace.
    pub fn plan_going_over(&self, ledge: &Ledge, refusal: Refusal) -> Result<Plan, Refusal> {
        unless(refusal == Refusal::TooThin, refusal)?;
        let plan = self.plan_vault(ledge, ledge.lip.inward, 0.0).map_err(|_| refusal)?;
        Ok(Plan { duration: plan.duration.max(1.5 * self.config.ledge.high_mantle_time), ..plan })
    }

    pub fn plan_mantle(&self, ledge: &Ledge, kind: Move) -> Result<Plan, Refusal> {
        let (config, scene, lip) = (&self.config.ledge, self.scene, ledge.lip);
        allowed(&ledge.top, Allows::MANTLE | Allows::STAND)?;
        let depth = ledge.far_edge.map_or(f32::MAX, |edge| edge.distance);
        unless(depth >= config.min_top_depth, Refusal::TooThin)?;
        let inset = config.landing_inset.min(0.5 * depth);

        let over = |clearance: f32, is_last_try: bool| {
            let (route, mut shell) = self.rise_to(ledge, clearance)?;
            let length = (lip.point - shell.center).dot(lip.inward) + inset;
            let obstacle = scene.advance(Probe::Route, &mut shell, lip.inward, length.max(0.0));
            let is_over_the_top = (shell.center - lip.point).dot(lip.inward) >= -scene.body.skin;
            let top_rises = obstacle.hit().is_some_and(|hit| hit.normal.dot(self.state.up) > 0.3);
            unless(is_over_the_top && (is_last_try || !top_rises), Refusal::NoHeadroom)?;

            let route = route.across_to(shell.center)?;
            let ground = scene.find_ground(&mut shell, clearance + inset + scene.body.skin, lip.point, lip.inward);
            let ground = ground.ok().flatten().filter(|ground| !ground.perched).ok_or(Refusal::TooSteep)?;
            Ok((route.to(shell.center)?, ground.surface))
        };
        let high = scene.body.step_height.max(ledge.start.radius);
        let (route, surface) = over(scene.body.skin, false)
            .or_else(|_| over(high, true))
            .or_else(|_: Refusal| over(scene.body.skin, true))?;
        let duration = match kind {
            Move::LowMantle => config.low_mantle_time,
            Move::HighMantle => config.high_mantle_time,
            _ => config.top_out_time,
        };
        let then = Then::Stand { velocity: Vec3::ZERO, reason: ReleaseReason::Finished };
        Ok(Plan { kind, route, rotation: self.facing(lip.inward), duration, lip: Some(lip), surface, then })
    }

    /// Over the top along `direction`, which need not be square to it, at `speed`.
    pub fn plan_vault(&self, ledge: &Ledge, direction: Vec3, speed: f32) -> Result<Plan, Refusal> {
        let (config, scene, lip) = (&self.config.ledge, self.scene, ledge.lip);
        allowed(&ledge.top, Allows::MANTLE)?;
        let far_edge =
            ledge.far_edge.filter(|edge| edge.distance <= config.vault_depth + scene.slop).ok_or(Refusal::Blocked)?;
        let (route, mut shell) = self.rise_to(ledge, 2.0 * scene.body.skin)?;
        let across = (lip.point - shell.center).dot(lip.inward) + far_edge.distance + shell.radius + scene.body.skin;
        let over = shell.center + direction * (across / direction.dot(lip.inward).max(0.3));
        unless(scene.can_reach(Probe::Route, &shell, over), Refusal::NoHeadroom)?;
        shell.center = over;

        let land = |run_out: f32| {
            let mut landed = shell;
            let is_clear = scene.advance(Probe::Route, &mut landed, direction, run_out) == Sweep::Clear;
            let ground = scene.find_ground(&mut landed, config.vault_drop, lip.point, direction).ok()??;
            let is_beyond = !ground.perched && scene.rise(ground.point, lip.point) > 0.5 * scene.body.step_height;
            (is_clear && is_beyond && scene.can_reach(Probe::Route, &shell, landed.center)).then_some(landed.center)
        };
        // The later ones are for a far side that slopes.
        let run_outs = [0.0, 1.0, 3.0, 5.0].map(|radii| radii * shell.radius);
        let landing =
            land(speed * config.vault_lead).or_else(|| run_outs.into_iter().find_map(land)).ok_or(Refusal::Blocked)?;
        let run = flatten(landing - self.state.center, self.state.up).length();
        Ok(Plan {
            kind: Move::Vault,
            route: route.across_to(over)?.to(landing)?,
            rotation: self.facing(direction),
            duration: config.vault_time.unwrap_or(run / speed.max(config.vault_min_speed)),
            lip: Some(lip),
            surface: ledge.top.surface,
            then: Then::Stand { velocity: direction * speed, reason: ReleaseReason::Finished },
        })
    }

    /// A route to just before the lip, with the soles `clearance` above it: straight if it can be, or else by way of
    /// the foot of the face, stepping out round anything that juts.
    fn rise_to(&self, ledge: &Ledge, clearance: f32) -> Result<(Route, Shell), Refusal> {
        let (scene, Ledge { lip, start, at_face, .. }) = (self.scene, *ledge);
        let rise = (scene.rise(scene.soles(&start.at(at_face)), lip.point) + clearance).max(0.0);
        let to_lip = (lip.point - at_face).dot(lip.inward) - start.radius - 2.0 * scene.slop;
        let route = Route::from(self.state.center).to(start.center)?;

        let before_lip = at_face + lip.inward * to_lip + self.state.up * rise;
        if scene.can_reach(Probe::Route, &start, before_lip) {
            return Ok((route.to(before_lip)?, start.at(before_lip)));
        }
        // Round a bulge, keeping as near to it as two legs can.
        for share in [0.4, 0.6, 0.8].into_iter().filter(|_| to_lip > 0.0) {
            let bend = at_face + self.state.up * (rise * share);
            if scene.can_reach(Probe::Route, &start.at(bend), before_lip) && scene.can_reach(Probe::Route, &start, bend)
            {
                return Ok((route.to(bend)?.to(before_lip)?, start.at(before_lip)));
            }
        }
        let by_way_of = |step_out: f32| {
            let foot = at_face + lip.inward * (to_lip.min(0.0) - step_out);
            let above = foot + self.state.up * rise;
            let is_clear =
                scene.can_reach(Probe::Route, &start, foot) && scene.can_reach(Probe::Route, &start.at(foot), above);
            unless(is_clear, Refusal::Blocked)?;
            Ok((route.to(foot)?.to(above)?, start.at(above)))
        };
        by_way_of(0.0).or_else(|_: Refusal| by_way_of(self.config.wall.bump_height + scene.body.skin))
    }
}
