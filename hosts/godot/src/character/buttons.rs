//! Edge detection and buffering of button presses.

use godot::classes::Engine;
use godot::obj::Singleton;

/// How many physics frames a press stays buffered while the character is not stepped.
const BUFFER_FRAMES: u64 = 15;

pub const JUMP: usize = 0;
pub const JUMP_AWAY: usize = 1;
pub const LET_GO: usize = 2;

/// Buffered presses, indexed by [`JUMP`], [`JUMP_AWAY`] and [`LET_GO`].
#[derive(Debug, Default)]
pub struct Presses {
    waiting: [bool; 3],
    /// The physics frame in which they were last buffered.
    since: u64,
}

impl Presses {
    pub fn of(waiting: [bool; 3]) -> Self {
        Self { waiting, since: Engine::singleton().get_physics_frames() }
    }

    pub fn waiting(&self) -> [bool; 3] {
        let is_fresh = Engine::singleton().get_physics_frames() <= self.since + BUFFER_FRAMES;
        self.waiting.map(|is_waiting| is_waiting && is_fresh)
    }

    /// Sets a button's `level`, and buffers a press on its rising edge.
    pub fn set_button(&mut self, button: usize, level: &mut bool, is_down: bool) {
        if !std::mem::replace(level, is_down) && is_down {
            *self = Self::of(self.waiting());
            self.waiting[button] = true;
        }
    }
}
