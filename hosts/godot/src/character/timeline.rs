//! Counts steps, to tell which are resimulated after a rollback.

use godot::classes::Engine;
use godot::obj::Singleton;

#[derive(Debug, Default)]
pub struct Timeline {
    /// The number of steps that led to the current state.
    pub tick: u32,
    /// The highest tick before a rollback, and the physics frame of the rollback. Only steps in that frame are replays:
    /// a load that continues in later frames is a saved game.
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
