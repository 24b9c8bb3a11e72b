//! When the plugin's systems run.

use bevy::prelude::*;

/// The plugin's systems, to order your own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClamberSystems {
    /// In the plugin's schedule, after physics: reads inputs, and writes transforms, outputs and events.
    Step,
    /// In `First`: restores the bones' pre-IK transforms.
    RestoreBones,
    /// In `PostUpdate`, after animation and before transforms are propagated: applies IK to the bones.
    PoseBones,
    /// In `PostUpdate`, before the bones are posed: moves each [`ClamberCamera`](crate::ClamberCamera).
    Follow,
}

/// Whether characters step in a fixed schedule, and so are interpolated for rendering.
#[derive(Resource)]
pub(crate) struct StepsAreFixed(pub bool);
