//! What the body touched in a frame.

use crate::query::SurfaceId;
use crate::reflect::{Placeholder, Reflect, Value, reflected};
use core::fmt;
use glam::Vec3;

reflected! {
    /// Something that the body stands on, ran into or was hit by. A dynamic body is met up to a frame before it touches, so that
    /// it never gets inside.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[non_exhaustive]
    pub struct BodyContact {
        /// Where to apply the impulse. It is on the surface, but for a push, which is in line with the centre of mass, and the
        /// weight of a climber, which is at its own.
        pub point: Vec3,
        /// From the surface toward the body.
        pub normal: Vec3,
        /// What was touched.
        pub surface: SurfaceId,
        /// How fast the two were closing along the normal, or zero.
        pub closing_speed: f32,
        /// What the body does to the surface in this frame: a mass times a velocity. Apply it, if that is a dynamic body.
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

impl core::ops::Deref for BodyContacts {
    type Target = [BodyContact];

    fn deref(&self) -> &[BodyContact] {
        &self.list[..usize::from(self.len)]
    }
}

impl<'a> IntoIterator for &'a BodyContacts {
    type Item = &'a BodyContact;
    type IntoIter = core::slice::Iter<'a, BodyContact>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Reflect for BodyContacts {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        visit(Value::List(&mut self.list.each_mut().map(|it| it as &mut dyn Reflect)[..usize::from(self.len)]));
    }
}

impl Placeholder for BodyContacts {
    fn placeholder() -> Self {
        Self::default()
    }
}

impl PartialEq for BodyContacts {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Debug for BodyContacts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self).finish()
    }
}
