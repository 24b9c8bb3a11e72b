//! What the body touched in a frame.

use crate::query::SurfaceId;
use crate::reflect::{inline_list, reflected};
use glam::Vec3;

reflected! {
    /// Something that the body stands on, ran into or was hit by. A contact with a dynamic body is reported up to a
    /// frame before it touches, so that it never gets inside.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct BodyContact {
        /// Where to apply the impulse, in world space. It is on the surface, except for a push (in line with the pushed
        /// body's centre of mass) and a climber's weight (at the climber's centre).
        pub point: Vec3,
        /// From the surface toward the body.
        pub normal: Vec3,
        /// What was touched.
        pub surface: SurfaceId,
        /// How fast the two were closing along the normal, or zero.
        pub closing_speed: f32,
        /// The impulse on the surface in this frame: a mass times a velocity. Apply it if the surface is a dynamic
        /// body.
        pub impulse: Vec3,
    }
}

/// One frame's contacts. Read it as a slice. Those with dynamic bodies come first.
#[derive(Clone, Copy, Default)]
pub struct BodyContacts {
    list: [BodyContact; Self::CAPACITY],
    len: u8,
}

impl BodyContacts {
    /// The most that a frame has.
    pub const CAPACITY: usize = 8;

    pub(super) fn is_full(&self) -> bool {
        usize::from(self.len) == Self::CAPACITY
    }

    pub(super) fn push(&mut self, contact: BodyContact) {
        if let Some(slot) = self.list.get_mut(usize::from(self.len)) {
            *slot = contact;
            self.len += 1;
        }
    }
}

impl From<BodyContact> for BodyContacts {
    fn from(contact: BodyContact) -> Self {
        let mut contacts = Self::default();
        contacts.push(contact);
        contacts
    }
}

inline_list!(BodyContacts, BodyContact);
