//! Depenetration: getting out of things.

use super::planes::{Plane, Planes};
use super::scene::{Scene, Shell};
use crate::query::{Overlap, Probe, Sweep};
use glam::Vec3;

/// A host that gives rough depths needs several for each surface.
const MAX_PUSHES: usize = Planes::CAPACITY;
/// The most that a body is pushed in one go, as a multiple of how deep it is.
const MAX_LEVERAGE: f32 = 4.0;

/// The shell overlaps the world, and there is no way out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stuck {
    /// Nothing says which side it belongs on.
    Inside,
    /// Something presses it this way, against something else.
    Pressed(Vec3),
    /// What carries it presses it this way, into something that does not go along.
    CarriedInto(Vec3),
}

impl Scene<'_> {
    pub fn overlap(&self, shell: &Shell) -> Option<Overlap> {
        match self.sweep(Probe::Fit, shell, self.up, 0.0) {
            Sweep::Overlap(overlap) => Some(overlap),
            // Only the scout's refusal to ask stops a sweep of no length for certain.
            _ => self.scout.is_spent().then(|| Overlap::new(self.up, 0.0, Default::default())),
        }
    }

    /// The nearest place within `max_push` where the whole shell fits.
    pub fn fit(&self, shell: Shell, max_push: f32) -> Option<Shell> {
        match self.overlap(&shell) {
            Some(overlap) => self.push_out(shell, overlap, max_push, None),
            None => Some(shell),
        }
    }

    /// Gets a shell that has `overlap` clear: ahead of what ran into it, or else by a push, by giving up its skin, or
    /// by a search.
    pub fn recover(&self, shell: &mut Shell, overlap: Overlap) -> Result<(), Stuck> {
        if self.keep_ahead_of(shell, overlap.surface)?.is_some() {
            return Ok(());
        }
        let (height, pin) = (2.0 * (shell.half.length() + shell.radius), self.pinned.get());
        let closing = self.closing(overlap.surface, shell.center);
        // Only what was put there, by the game or a spawn, has no side to keep to.
        let is_buried =
            overlap.depth >= shell.radius && pin.is_none() && closing.dot(overlap.normal) < 0.5 * shell.radius;
        let stuck = |shell: &Shell| {
            if is_buried { Stuck::Inside } else { self.squeeze(shell, overlap.surface, overlap.normal) }
        };
        // Rays are blind from inside a crusher, but a push of less than the body's width can't take it through a wall.
        let max_push =
            if pin.is_some() && overlap.depth >= shell.radius { 2.0 * shell.radius } else { height + overlap.depth };
        let bare = Shell { radius: shell.radius.min(self.body.capsule.radius) - 0.5 * self.slop, ..*shell };
        let without_skin =
            || self.overlap(&bare).map_or(Some(bare), |overlap| self.push_out(bare, overlap, shell.radius, pin));
        let freed = (self.push_out(*shell, overlap, max_push, pin))
            .or_else(without_skin)
            .or_else(|| if is_buried { self.escape(*shell, overlap, height) } else { None })
            .ok_or_else(|| stuck(shell))?;

        // A closing wedge would shoot the body out like a pip, so it crushes it. Once all is still the body works its
        // way out, a little in each step.
        let new_depth = if pin.is_some() { overlap.depth.min(closing.length()) } else { overlap.depth };
        let (push, max_push) = (freed.center - shell.center, MAX_LEVERAGE * new_depth + self.body.skin);
        if push.length() > max_push && !is_buried {
            let stuck = stuck(shell);
            if self.world_step.get().dt > 0.0 && closing == Vec3::ZERO && matches!(stuck, Stuck::Pressed(_)) {
                shell.center += push.clamp_length_max(max_push);
            }
            return Err(stuck);
        }
        *shell = freed;
        Ok(())
    }

    /// With `pin`, the push has no part against that.
    fn push_out(&self, shell: Shell, first: Overlap, max_push: f32, pin: Option<Vec3>) -> Option<Shell> {
        let (mut planes, mut push, mut overlap) = (Planes::default(), Vec3::ZERO, first);
        pin.into_iter().for_each(|pin| planes.push(Plane::through(pin * -self.body.skin, pin)));
        for _ in 0..MAX_PUSHES {
            planes.push(Plane::through(push + overlap.normal * (overlap.depth + self.slop), overlap.normal));
            push = planes.nearest(Vec3::ZERO, 0.05 * self.slop).filter(|push| push.length() <= max_push)?;
            match self.overlap(&shell.at(shell.center + push)) {
                Some(next) => overlap = next,
                None => return self.stays_on_its_side(&shell, push, first).then(|| self.draw_back(shell, push)),
            }
        }
        None
    }

    /// A host's depths may be rough, so a long push is taken back as far as it safely can be.
    fn draw_back(&self, shell: Shell, push: Vec3) -> Shell {
        let (pushed, (direction, length)) = (shell.at(shell.center + push), push.normalize_and_length());
        let mut drawn = pushed;
        let was_too_far = length > 0.5 * self.body.skin
            && self
                .advance(Probe::Fit, &mut drawn, -direction, length)
                .hit()
                .is_some_and(|hit| hit.distance > 2.0 * self.slop);
        // A sweep may be blind to the backs of faces.
        if was_too_far && self.overlap(&drawn).is_none() { drawn } else { pushed }
    }

    /// For a body deep inside something, where the shortest way out is walled off.
    fn escape(&self, shell: Shell, inside: Overlap, height: f32) -> Option<Shell> {
        let (across, along) = self.up.any_orthonormal_pair();
        let pushes = [0.5, 1.0, 2.0].into_iter().flat_map(|heights| {
            [self.up, across, -across, along, -along].map(|direction| direction * (heights * height))
        });
        let mut clear = pushes.filter(|&push| self.overlap(&shell.at(shell.center + push)).is_none());
        clear.find(|&push| self.stays_on_its_side(&shell, push, inside)).map(|push| shell.at(shell.center + push))
    }

    /// A push out of one thing must not be a push through another.
    fn stays_on_its_side(&self, shell: &Shell, push: Vec3, from: Overlap) -> bool {
        let (direction, length) = push.normalize_and_length();
        // From both ends, as a ray may be blind from inside a solid or behind a face.
        let is_open = |origin: Vec3, direction: Vec3| {
            (self.scout.ray(Probe::Fit, origin, direction, length))
                .is_none_or(|hit| from.depth >= shell.radius && hit.surface == from.surface)
        };
        length < shell.radius || (is_open(shell.center, direction) && is_open(shell.center + push, -direction))
    }
}
