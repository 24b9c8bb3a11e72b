//! What the change signals compare against.

use clamber::Mode;
use godot::prelude::*;

/// The values as of the last signals, to detect changes.
#[derive(Debug)]
pub struct Signalled {
    pub mode: StringName,
    pub action: StringName,
    pub refusal: StringName,
    pub navigation: StringName,
}

impl Default for Signalled {
    fn default() -> Self {
        let (action, refusal) = Default::default();
        Self { mode: Mode::Ground.name().into(), action, refusal, navigation: "idle".into() }
    }
}
