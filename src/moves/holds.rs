//! What a move tells the figure.

use crate::frame::modes::Move;
use crate::motion::{Carried, Motion};
use crate::sense::Lip;
use glam::Vec3;

/// Hand and foot targets. A [`Figure`](crate::Figure) moves the limbs to them, and blends them in and out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub enum Holds {
    /// No targets: the game's animation poses the limbs.
    #[default]
    None,
    /// On the wall in front, finding holds in turn as the body moves.
    Wall {
        /// All four limbs are off the wall, in a leap.
        leaping: bool,
    },
    /// The hands on a lip.
    Ledge {
        /// The lip.
        lip: Lip,
        /// The feet are on the wall under it.
        braced: bool,
        /// All four limbs are off the wall, in a leap.
        leaping: bool,
    },
    /// Getting to a lip, or over it in either direction.
    Crossing {
        /// The lip.
        lip: Lip,
        /// Which style: a catch, a vault, or else a mantle.
        action: Move,
    },
    /// At these places, left and then right. They may move with the body, as a zip line's handle does.
    At {
        /// For the palms.
        hands: [Option<Contact>; 2],
        /// For the tips of the toes.
        feet: [Option<Contact>; 2],
    },
}

impl Holds {
    /// The left and right hands at these places, and the feet free.
    pub fn hands(hands: [Contact; 2]) -> Self {
        Self::At { hands: hands.map(Some), feet: [None; 2] }
    }
}

impl Carried for Holds {
    fn carry(&mut self, motion: &Motion) {
        match self {
            Self::None | Self::Wall { .. } => {}
            Self::Ledge { lip, .. } | Self::Crossing { lip, .. } => lip.carry(motion),
            Self::At { hands, feet } => {
                for contact in hands.iter_mut().chain(feet).flatten() {
                    *contact = Contact::new(motion.point(contact.point), motion.vector(contact.normal));
                }
            }
        }
    }
}

/// A place for a hand or a foot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
#[non_exhaustive]
pub struct Contact {
    /// In world space.
    pub point: Vec3,
    /// The normal of what is touched: a unit vector.
    pub normal: Vec3,
}

impl Contact {
    /// A contact from its parts.
    pub fn new(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Self {
        Self { point: point.into(), normal: normal.into() }
    }
}
