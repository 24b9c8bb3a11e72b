//! clamber as a Godot extension. `docs/godot.md` is its manual. The doc comments of its classes are the editor's help.

mod capsule;
mod character;
mod complaint;
mod convert;
#[cfg(feature = "exam")]
mod exam;
mod figure;
#[cfg(feature = "docs")]
mod help;
mod reflect;
mod routes;
mod settings;
mod world;

use godot::prelude::*;

struct Extension;

// SAFETY: the engine is called from its main thread alone.
#[gdextension(entry_symbol = clamber_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Editor {
            #[cfg(feature = "docs")]
            help::describe_settings();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            world::forget_shapes();
        }
    }

    fn on_main_loop_frame() {
        world::drop_unused_shapes();
    }
}
