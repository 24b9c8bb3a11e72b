//! Noticing a dead end, so that the body comes to rest there and does not shake.

use glam::{Vec2, Vec3};

/// Whether pushing one way is getting the body anywhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Headway {
    pub from: Vec3,
    pub direction: Vec2,
    /// How far the body has tried to go since it was at `from`.
    pub tried: f32,
    /// The last motion of the centre, and of the facing.
    pub last_steps: [Vec3; 2],
}

impl Headway {
    /// In a dead end, turning from one face to the next would go on for ever.
    pub fn has_given_up(&mut self, center: Vec3, travel: Vec2, radius: f32) -> bool {
        let direction = travel.normalize_or_zero();
        if direction.dot(self.direction) < 0.9 || center.distance(self.from) > 0.5 * radius {
            *self = Self { from: center, direction, tried: 0.0, ..*self };
        }
        self.tried += travel.length();
        self.tried > 2.2 * radius
    }

    /// Doubling back uses up patience quickly, so that the body stops before it is seen to shake.
    pub fn note_steps(&mut self, steps: [Vec3; 2], radius: f32) {
        let mut has_reversed = false;
        for (last, step) in self.last_steps.iter_mut().zip(steps).filter(|(_, step)| step.length() > 1e-3 * radius) {
            has_reversed |= core::mem::replace(last, step).dot(step) < 0.0;
        }
        self.tried += f32::from(has_reversed) * 0.6 * radius;
    }
}
