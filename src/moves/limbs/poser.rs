//! What the figure is posed from.

use crate::motion::SweptBody;
use crate::moves::Holds;
use crate::sense::{Lip, Senses};
use glam::Vec2;

pub(crate) struct Poser<'a> {
    pub senses: &'a Senses<'a>,
    pub body: &'a SweptBody<'a>,
    pub holds: Holds,
    /// The velocity to the figure's right (x) and up (y), if it moves over a wall.
    pub on_wall: Vec2,
}

impl Poser<'_> {
    /// From the root to a lip: inward (x) and up (y).
    pub fn to_lip(&self, lip: &Lip) -> Vec2 {
        let offset = lip.point - self.body.root().position;
        Vec2::new(offset.dot(lip.inward), offset.dot(self.senses.up))
    }
}
