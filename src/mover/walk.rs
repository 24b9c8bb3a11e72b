//! One sub-step on the ground.

use super::frame::{MoverFrame, Orders};
use crate::math::flatten;
use crate::motion::{Ground, Planes, Shell, Stuck, walk};
use crate::query::Probe;
use glam::Vec3;

/// How far the body's axis may swing out past an edge, as a share of its radius. The capsule sags by 3% of it there.
const MAX_OVERHANG: f32 = 0.25;

/// Where a walk ended.
struct Walked {
    shell: Shell,
    ground: Option<Ground>,
    limits: Planes,
}

impl MoverFrame<'_> {
    pub fn walk(
        &mut self,
        ground: &Ground,
        &Orders { wanted, intent, extra, gravity, dt }: &Orders,
    ) -> Result<(), Stuck> {
        let (up, friction) = (self.state.up, self.friction);
        let rate = friction * if wanted == Vec3::ZERO { self.config.braking } else { self.config.acceleration };
        // Gravity's level part down a slope is g sin cos. Plain ground holds against it; slippery ground may not.
        let pull = flatten(ground.normal, up) * (ground.normal.dot(up) * gravity * (1.0 - friction).max(0.0));
        let velocity = flatten(self.state.velocity, up) + if pull.length() > rate { pull * dt } else { Vec3::ZERO };
        let (velocity, travel) = self.pursue(velocity, wanted / friction.max(1.0), rate, dt);
        self.state.velocity = velocity;

        let delta = travel + flatten(extra, up);
        let mut walked = self.try_walk(ground, delta)?;
        if let Some(intent) = intent.filter(|_| friction >= 1.0) {
            // The swing is the part of the body's own run that is not the way that the player asks.
            let swing_of = |run: Vec3| run - intent * run.dot(intent).max(0.0);
            let swing = swing_of(travel - self.state.knock_back * dt);
            if self.swings_off_edge(ground, &walked, swing)
                && let Ok(straight @ Walked { ground: Some(_), .. }) = self.try_walk(ground, delta - swing)
            {
                walked = straight;
                self.state.velocity -= swing_of(velocity - self.state.knock_back);
            }
        }
        self.end_walk(walked);
        Ok(())
    }

    pub fn cross_ground(&mut self, from: &Ground, delta: Vec3) -> Result<(), Stuck> {
        self.try_walk(from, delta).map(|walked| self.end_walk(walked))
    }

    /// A body that is stuck stays wherever it was squeezed to.
    #[inline(always)]
    fn try_walk(&mut self, from: &Ground, delta: Vec3) -> Result<Walked, Stuck> {
        let mut shell = self.shell();
        let (ground, limits) =
            walk(self.scene, &mut shell, from, delta).inspect_err(|_| self.state.center = shell.center)?;
        Ok(Walked { shell, ground, limits })
    }

    #[inline(always)]
    fn end_walk(&mut self, Walked { shell, ground, limits }: Walked) {
        self.state.center = shell.center;
        if !limits.as_slice().is_empty() {
            self.state.velocity = limits.clip_part(self.state.velocity, self.outside_velocity());
            self.stop_forces_at(&limits, self.state.velocity);
        }
        match ground {
            Some(ground) => self.stand_on(ground),
            None => self.leave_ground(self.config.coyote_time),
        }
    }

    /// Whether a walk lost the ground, or took the body's axis further out over a drop along `swing`.
    fn swings_off_edge(&self, from: &Ground, walked: &Walked, swing: Vec3) -> bool {
        let (scene, shell, (outward, length)) = (self.scene, walked.shell, swing.normalize_and_length());
        // On an even slope the overhang is the same all the way, but for rounding.
        let rounding = 0.01 * scene.slop;
        let overhang = |shell: &Shell, ground: &Ground| (shell.center - ground.point).dot(outward);
        let is_further_out = |ground: &Ground| {
            overhang(&shell, ground) > (MAX_OVERHANG * shell.radius).max(overhang(&self.shell(), from) + rounding)
        };
        let has_ground_below = || {
            let below =
                scene.scout.ray(Probe::Ground, shell.lower(), -scene.up, shell.radius + scene.body.snap_distance);
            below.is_some_and(|below| scene.is_floor(&below))
        };
        length > rounding && walked.ground.is_none_or(|ground| is_further_out(&ground) && !has_ground_below())
    }
}
