//! Bake settings.

use crate::PlannerError;
use clamber::pilot::LinkConfig;
use clamber::{CharacterConfig, Vec3};

/// The character that a [`Planner`](crate::Planner) is baked for. Every size in the bake comes from its capsule.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlannerConfig {
    /// What its body can do.
    pub character: CharacterConfig,
    /// What it may try.
    pub links: LinkConfig,
    /// A link is pruned if another route takes at most this many seconds longer. Too few, and the bake keeps a link for
    /// every metre of every wall. Too many, and characters visibly go round to the one way up.
    ///
    /// Default: `1.5`.
    pub detour: f32,
    /// Two opposite corners of a box. The bake covers the ground above and below it, to the next whole tile. With
    /// `None`, the default, it covers all of the geometry.
    pub bounds: Option<[Vec3; 2]>,
}

impl Default for PlannerConfig {
    fn default() -> Self {
        Self::new(CharacterConfig::DEFAULT)
    }
}

impl PlannerConfig {
    /// The defaults for `character`, in its axes and units.
    pub fn new(character: CharacterConfig) -> Self {
        Self { character, links: LinkConfig::for_character(&character), detour: 1.5, bounds: None }
    }

    /// Sets [`links`](Self::links).
    #[must_use]
    pub fn with_links(self, links: LinkConfig) -> Self {
        Self { links, ..self }
    }

    /// Sets [`detour`](Self::detour).
    #[must_use]
    pub fn with_detour(self, detour: f32) -> Self {
        Self { detour, ..self }
    }

    /// Sets [`bounds`](Self::bounds).
    #[must_use]
    pub fn with_bounds(self, corner: impl Into<Vec3>, opposite: impl Into<Vec3>) -> Self {
        Self { bounds: Some([corner.into(), opposite.into()]), ..self }
    }

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), PlannerError> {
        self.character.validate()?;
        self.links.validate()?;
        let require =
            |holds: bool, field, expected| holds.then_some(()).ok_or(PlannerError::Invalid { field, expected });
        require((0.0..=3600.0).contains(&self.detour), "detour", "from 0 to 3600")?;
        require(self.character.mover.run_speed > 0.0, "character.mover.run_speed", "above 0")?;
        require(self.bounds.iter().flatten().all(|corner| corner.is_finite()), "bounds", "finite")
    }
}
