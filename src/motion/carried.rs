//! Data that rides a moving surface.

use crate::query::Motion;

/// World-space data that moves with the surface that the body holds, and with an origin shift.
pub trait Carried {
    /// Pass each point through [`Motion::point`], each direction and velocity through [`Motion::vector`], and each
    /// rotation through [`Motion::rotation`].
    fn carry(&mut self, motion: &Motion);
}

impl Carried for () {
    fn carry(&mut self, _: &Motion) {}
}

impl<T: Carried> Carried for Option<T> {
    fn carry(&mut self, motion: &Motion) {
        self.iter_mut().for_each(|value| value.carry(motion));
    }
}
