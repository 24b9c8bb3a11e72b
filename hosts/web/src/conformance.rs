//! The conformance kit, for a world of callbacks.

use crate::config::RawConfig;
use crate::error::{attempt, succeeds};
use crate::tape::Tape;
use crate::world::{QueryContext, RawWorld};
use clamber::conformance::{Kit, KitConfig, Order, Role, Shape};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawKit(Kit);

#[wasm_bindgen]
impl RawKit {
    pub fn create(config: &RawConfig, scale: f32, has_surfaces: bool, has_mass: bool) -> Option<Self> {
        let config = KitConfig::DEFAULT.with_axes(config.character.body.axes).with_units_per_metre(scale);
        attempt(|| Ok(Self(Kit::new(config.with_moving_surfaces(has_surfaces).with_mass(has_mass))?)))
    }

    /// Tape out: one of this stage's orders, for `js/conformance.ts`. Returns false after the last.
    pub fn order(&self, index: usize) -> bool {
        let tape = &mut Tape::default();
        match self.0.orders().nth(index) {
            // `create` enables neither the friction nor the water checks, so these orders never come.
            None | Some(Order::SetFriction { .. } | Order::SetWater { .. }) => return false,
            Some(Order::Remove { number }) => tape.put(0).put(number),
            Some(Order::Move { number, to, dt }) => tape.put(1).put(number).put_pose(to.pose).put(dt),
            Some(Order::Push { number, contact }) => {
                tape.put(3).put(number).put_id(contact.surface).put_vector(contact.impulse).put_vector(contact.point)
            }
            Some(Order::Add(piece)) => {
                let roles =
                    [Role::Fixed, Role::Unclimbable, Role::Kinematic, Role::Sensor, Role::OwnCollider, Role::Dynamic];
                tape.put(2).put(piece.number).put_pose(piece.pose).put_index(&roles, piece.role).put(piece.mass);
                match piece.shape {
                    Shape::Box(half) => tape.put(true).put_vector(half),
                    Shape::Mesh { vertices, triangles } => {
                        let corners = triangles.as_flattened().iter().map(|&corner| vertices[corner as usize]);
                        corners.fold(tape.put(false), |tape, corner| tape.put_vector(corner))
                    }
                }
            }
        };
        true
    }

    pub fn check(&mut self, world: &RawWorld) -> bool {
        succeeds(|| {
            world.transact(&QueryContext::default(), false, &mut self.0, |kit, world| {
                kit.check(world);
                Ok(())
            })
        })
    }

    pub fn is_done(&self) -> bool {
        self.0.is_done()
    }

    pub fn passed(&self) -> bool {
        self.0.report().passed()
    }

    pub fn report(&self) -> String {
        self.0.report().to_string()
    }
}
