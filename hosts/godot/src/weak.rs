//! A reference to an object that the game may free at any time.

use godot::prelude::*;
use std::marker::PhantomData;

/// Even cloning the `Gd` of a freed object panics, so nodes are held by instance id.
#[derive(Debug)]
pub struct Weak<T>(Option<InstanceId>, PhantomData<T>);

impl<T: GodotClass> Weak<T> {
    pub fn to(object: Option<&Gd<T>>) -> Self {
        Self(object.map(Gd::instance_id_unchecked), PhantomData)
    }

    pub fn is_alive(&self) -> bool {
        self.0.is_some_and(InstanceId::lookup_validity)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }
}

impl<T> Default for Weak<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}
