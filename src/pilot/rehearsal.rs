//! Validates a link by running the real pilot over it.

use super::frozen::{FrozenWorld, spawn_copy};
use super::link::{Link, Waypoint};
use super::path_following::{Pilot, PilotStatus};
use crate::character::Character;
use crate::config::settings::{Finite, Rule};
use crate::error::{Error, in_range};
use crate::frame::time::MAX_DT;
use crate::query::SpatialQuery;
use glam::Vec3;

/// A copy of a character being piloted over one link.
///
/// A link is found in a single simulation, and may depend on a marginal hold that a game's character then misses.
/// Rehearse it from both sides of its start, at the game's lowest and highest frame rates. A rehearsal also tells
/// whether a link still works after the level has changed, or for another character.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsal {
    character: Character,
    pilot: Pilot,
    link: Link,
    dt: f32,
}

impl Rehearsal {
    /// Places a copy of `character` at `offset` from the link's start, to be simulated in frames of `dt` seconds.
    pub fn new<W: SpatialQuery + ?Sized>(
        world: &W,
        character: &Character,
        link: &Link,
        offset: impl Into<Vec3>,
        dt: f32,
    ) -> Result<Self, Error> {
        let offset = offset.into();
        link.validate()?;
        Finite.check("offset", &offset)?;
        in_range("dt", dt, 1e-3, MAX_DT)?;
        let character = spawn_copy(&FrozenWorld(&world), character, link.start + offset, link.direction)?;
        Ok(Self { character, pilot: Pilot::default(), link: *link, dt })
    }

    /// Simulates up to `frames` more frames. Returns whether the body arrived, or `None` if it is still on its way.
    pub fn advance<W: SpatialQuery + ?Sized>(&mut self, world: &W, frames: u32) -> Result<Option<bool>, Error> {
        let (world, path, mut next) = (FrozenWorld(&world), [Waypoint::Link(self.link)], *self);
        for _ in 0..frames {
            let output = next.pilot.update(&world, &next.character, &path, self.dt)?;
            if !matches!(output.status, PilotStatus::Walking | PilotStatus::OnLink) {
                *self = next;
                return Ok(Some(output.status == PilotStatus::Arrived));
            }
            next.character.update(&world, &output.input, self.dt)?;
        }
        *self = next;
        Ok(None)
    }

    /// The copy, as it is now.
    pub fn character(&self) -> &Character {
        &self.character
    }
}
