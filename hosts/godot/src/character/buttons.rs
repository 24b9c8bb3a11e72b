//! Buttons that act when they go down.

use godot::classes::Engine;
use godot::obj::Singleton;

/// How many physics frames a press waits for a character that is not being stepped.
const KEPT_FRAMES: u64 = 15;

/// Of jump, jump away and let go.
#[derive(Debug, Default)]
pub struct Presses {
    waiting: [bool; 3],
    since: u64,
}

impl Presses {
    pub fn of(waiting: [bool; 3]) -> Self {
        Self { waiting, since: Engine::singleton().get_physics_frames() }
    }

    pub fn waiting(&self) -> [bool; 3] {
        let is_fresh = Engine::singleton().get_physics_frames() <= self.since + KEPT_FRAMES;
        self.waiting.map(|is_waiting| is_waiting && is_fresh)
    }

    /// Sets a button's `level`.
    pub fn note(&mut self, button: usize, level: &mut bool, is_down: bool) {
        if !std::mem::replace(level, is_down) && is_down {
            *self = Self::of(self.waiting());
            self.waiting[button] = true;
        }
    }
}
