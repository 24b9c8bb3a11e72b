//! Telling which pieces are characters, and which of those may bear which.

use crate::query::{Allows, Purpose};
use core::sync::atomic::{AtomicBool, Ordering};

/// What a world has learnt of whether a piece is some character's own collider.
#[derive(Debug, Default)]
pub(super) struct Role {
    /// Whether a body has been swept from the piece's middle, through a view that ignores it. A view has no `&mut`.
    was_worn: AtomicBool,
    /// That, as of the piece's last move, so that no answer depends on the order of the questions.
    is_character: bool,
    /// What the game has said that it allows.
    pub marked: Option<Allows>,
}

impl Clone for Role {
    fn clone(&self) -> Self {
        Self { was_worn: self.was_worn.load(Ordering::Relaxed).into(), ..*self }
    }
}

impl Role {
    pub fn is_character(&self) -> bool {
        self.is_character
    }

    pub fn note_worn(&self) {
        self.was_worn.store(true, Ordering::Relaxed);
    }

    pub fn set_character(&mut self) {
        (*self.was_worn.get_mut(), self.is_character) = (true, true);
    }

    pub fn note_moved(&mut self) {
        self.is_character = *self.was_worn.get_mut();
    }

    /// A camera looks through characters, but not through a giant that is climbed.
    #[inline]
    pub fn is_hidden_from(&self, purpose: Purpose) -> bool {
        purpose == Purpose::Camera && self.is_character && self.marked.is_none()
    }

    #[inline]
    pub fn allows(&self) -> Allows {
        self.marked.unwrap_or(if self.is_character { Allows::STAND } else { Allows::EVERYTHING })
    }
}
