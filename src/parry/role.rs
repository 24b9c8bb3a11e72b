//! Which pieces are characters, and what they allow.

use crate::query::{Allows, Purpose};
use core::sync::atomic::{AtomicBool, Ordering};

/// Whether a piece is a character's own collider, as declared or as inferred from sweeps.
#[derive(Debug, Default)]
pub(super) struct Role {
    /// Whether a body has been swept from the piece's centre, through a view that ignores it. Atomic, as a view has no
    /// `&mut`.
    was_swept_as_body: AtomicBool,
    /// That flag, latched when the piece last moved, so that no result depends on the order of queries.
    is_character: bool,
    /// From `set_allows`.
    pub explicit_allows: Option<Allows>,
}

impl Clone for Role {
    fn clone(&self) -> Self {
        Self { was_swept_as_body: self.was_swept_as_body.load(Ordering::Relaxed).into(), ..*self }
    }
}

impl Role {
    pub fn is_character(&self) -> bool {
        self.is_character
    }

    pub fn note_swept_as_body(&self) {
        self.was_swept_as_body.store(true, Ordering::Relaxed);
    }

    pub fn set_character(&mut self) {
        (*self.was_swept_as_body.get_mut(), self.is_character) = (true, true);
    }

    pub fn note_moved(&mut self) {
        self.is_character = *self.was_swept_as_body.get_mut();
    }

    /// Camera casts ignore characters, except one with explicit `allows`, such as a climbable giant.
    #[inline]
    pub fn is_hidden_from(&self, purpose: Purpose) -> bool {
        purpose == Purpose::Camera && self.is_character && self.explicit_allows.is_none()
    }

    #[inline]
    pub fn allows(&self) -> Allows {
        self.explicit_allows.unwrap_or(if self.is_character { Allows::STAND } else { Allows::EVERYTHING })
    }
}
