//! Counts steps, to know which are played for the second time after a rollback.

use godot::classes::Engine;
use godot::obj::Singleton;

#[derive(Debug, Default)]
pub struct Timeline {
    /// How many steps lead to the present state.
    pub tick: u32,
    /// The furthest tick before a rollback, and the physics frame of that. A load that is played on in later frames is a saved game.
    replay: Option<(u32, u64)>,
}

impl Timeline {
    fn replays_until(&self) -> Option<u32> {
        self.replay.filter(|&(_, frame)| frame == Engine::singleton().get_physics_frames()).map(|(tick, _)| tick)
    }

    pub fn rewind(&mut self, tick: u32) {
        let furthest = self.replays_until().unwrap_or(0).max(self.tick);
        (self.tick, self.replay) = (tick, Some((furthest, Engine::singleton().get_physics_frames())));
    }

    pub fn end_replay(&mut self) {
        self.replay = None;
    }

    /// Counts a step, and says whether it has been played before.
    pub fn advance(&mut self) -> bool {
        self.tick = self.tick.saturating_add(1);
        self.replays_until().is_some_and(|furthest| self.tick <= furthest)
    }
}
