//! clamber as a Godot extension. `docs/godot.md` is its manual. The doc comments of its classes are the editor's help.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::unreachable, clippy::disallowed_methods)]

mod behavior;
mod camera;
mod capsule;
mod character;
mod convert;
#[cfg(feature = "exam")]
#[allow(clippy::expect_used, reason = "it is a test, and fails by panicking")]
mod exam;
mod figure;
mod help;
mod log;
mod reflect;
mod routes;
mod scripted;
mod settings;
mod tree;
mod weak;
mod world;

use godot::prelude::*;

struct Extension;

// SAFETY: the physics space and the caches are used on the main thread alone, which `Space` checks.
#[gdextension(entry_symbol = clamber_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            help::describe_settings();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            world::clear_caches();
        }
    }

    fn on_main_loop_frame() {
        world::evict_stale();
    }
}
