//! A game's own moves, as a component.

use arrayvec::ArrayVec;
use bevy::prelude::*;
use clamber::moves::{AnyMove, CustomMove, MAX_CUSTOM_MOVES, Maneuver};
use std::any::Any;

/// A character's own [moves](clamber::moves), and their state. They are asked in this order, before the built-in ones.
/// To roll back, clone it along with the [`Clamber`](crate::Clamber).
#[derive(Component, Debug, Default)]
pub struct ClamberMoves(Vec<Box<dyn StoredMove>>);

trait StoredMove: AnyMove + Any + Send + Sync + std::fmt::Debug {
    fn clone_box(&self) -> Box<dyn StoredMove>;
}

impl<M: Maneuver<State: Send + Sync> + Clone + Send + Sync + 'static> StoredMove for CustomMove<M> {
    fn clone_box(&self) -> Box<dyn StoredMove> {
        Box::new(self.clone())
    }
}

impl Clone for ClamberMoves {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|stored| stored.clone_box()).collect())
    }
}

impl ClamberMoves {
    /// Adds a move after the others. Its index is [`ClamberOutput::custom`](crate::ClamberOutput::custom) while it runs.
    #[must_use]
    pub fn with<M: Maneuver<State: Send + Sync> + Clone + Send + Sync + 'static>(mut self, maneuver: M) -> Self {
        self.0.push(Box::new(CustomMove::new(maneuver)));
        self
    }

    /// The settings and state of the move at `index`, if it is an `M`.
    pub fn get<M: Maneuver + 'static>(&self, index: usize) -> Option<&CustomMove<M>> {
        (&**self.0.get(index)? as &dyn Any).downcast_ref()
    }

    /// The same, to change them.
    pub fn get_mut<M: Maneuver + 'static>(&mut self, index: usize) -> Option<&mut CustomMove<M>> {
        (&mut **self.0.get_mut(index)? as &mut dyn Any).downcast_mut()
    }

    /// The moves, as the core takes them. There is room for one too many, so that the core reports the excess.
    pub(crate) fn as_dyn(&mut self) -> ArrayVec<&mut dyn AnyMove, { MAX_CUSTOM_MOVES + 1 }> {
        self.0.iter_mut().take(MAX_CUSTOM_MOVES + 1).map(|stored| &mut **stored as _).collect()
    }
}
