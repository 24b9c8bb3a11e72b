//! One sub-step off the ground.

use super::frame::{MoverFrame, Orders};
use super::state::{Footing, MoverState};
use super::steep::{Descent, SteepContact};
use crate::event::Event;
use crate::math::flatten;
use crate::motion::{Ground, Guide, Stuck, try_slide};
use crate::smoothing::accelerate;
use crate::time::count_down;
use glam::Vec3;

impl MoverFrame<'_> {
    pub fn fall(&mut self, orders: &Orders) -> Result<(), Stuck> {
        let MoverState { up, center: start, .. } = *self.state;
        if let Footing::Air { coyote_left } = &mut self.state.footing {
            count_down(coyote_left, orders.dt);
        }
        let (level, upward, travel) = self.descend_slope(orders).unwrap_or_else(|| self.fly(orders));
        let (mut shell, delta) = (self.shell(), travel + orders.extra);

        let slid = try_slide(self.scene, &mut shell, delta, Guide::Fall);
        self.state.center = shell.center;
        let slid = slid?;
        self.stop_forces_at(&slid.limits, level + upward);
        let Some((hit, normal)) = slid.floor else {
            self.state.velocity = slid.limits.clip_fall(level + upward, self.outside_velocity(), up);
            let slope = slid.wall.filter(|_| self.state.velocity.dot(up) < 0.0);
            self.state.steep_contact = SteepContact::after(self.state.steep_contact, slope, up, orders.dt);
            return Ok(());
        };
        self.state.velocity = slid.limits.clip_part(level, self.outside_velocity()) + upward;
        self.rebase(self.scene.inherited_from(hit.surface, shell.center));
        self.events.push(Event::Landed { speed: (-self.state.velocity.dot(up)).max(0.0) });
        let ground = Ground::new(&hit, normal);
        self.stand_on(ground);
        self.cross_ground(&ground, flatten(delta - (shell.center - start), up))
    }

    /// The level and the upward velocity after a step of free flight, and the travel.
    fn fly(&mut self, &Orders { wanted, gravity, dt, .. }: &Orders) -> (Vec3, Vec3, Vec3) {
        let MoverState { up, velocity, .. } = *self.state;
        let control = if wanted == Vec3::ZERO { 0.0 } else { self.config.air_acceleration };
        let (level, across) = self.pursue(flatten(velocity, up), wanted, control, dt);
        let terminal = up * -self.config.max_fall_speed.copysign(gravity);
        let (upward, along) = accelerate(up * velocity.dot(up), terminal, gravity.abs(), dt);
        (level, upward, across + along)
    }

    /// The same for a controlled slide, if the config has one and the body lies on a steep slope.
    fn descend_slope(&self, &Orders { wanted, gravity, dt, .. }: &Orders) -> Option<(Vec3, Vec3, Vec3)> {
        let (MoverState { up, velocity, .. }, speed) = (*self.state, self.config.slide_speed?);
        let slide = self.state.steep_contact.filter(|contact| contact.apart_for == 0.0)?.slide;
        // It leaves the slope if gravity can't hold it there for this step, as after a blow.
        if velocity.dot(slide.normal) > gravity * slide.normal.dot(up) * dt {
            return None;
        }
        let friction = self.scene.scout.friction(slide.surface, slide.tag);
        let top_speed = (speed / friction).min(self.config.max_fall_speed.max(speed));
        let descent =
            Descent { gravity, top_speed, wanted, steering: self.config.slide_acceleration * friction.min(1.0) };
        let (velocity, travel) = descent.step(velocity, slide.normal, up, dt)?;
        // Pressing on the slope keeps it in touch, and follows it over the edges of its facets.
        Some((flatten(velocity, up), up * velocity.dot(up), travel - slide.normal * (2.0 * self.scene.slop)))
    }
}
