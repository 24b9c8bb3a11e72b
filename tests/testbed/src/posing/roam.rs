//! The bot's roam, with a figure on it.

use super::{Measured, Posed, Puppet, measure};
use crate::bot::{Bot, Turn};
use crate::{Level, Rig, Setup};
use clamber::Mode;

/// Gives every frame's joints, and the rig that has the level's oracle.
pub fn roam(setup: Setup, level: Level, seed: u64, seconds: f64) -> (Vec<Posed>, Rig) {
    let mut bot = Bot::new(&level, seed);
    let mut rig = setup.load(level);
    let (mut puppet, mut frames) = (Puppet::new(&rig).expect("a valid config"), Vec::new());
    while rig.now.time < seconds {
        let turn = bot.play(&mut rig, 1.0 / setup.hz).expect("somewhere to stand");
        frames.push(puppet.pose(&mut rig, matches!(turn, Turn::Respawned)).expect("a valid frame"));
    }
    (frames, rig)
}

/// Metrics for each mode in each of several roams.
#[derive(Debug)]
pub struct Pooled(pub Vec<(Mode, Measured)>);

impl Pooled {
    /// Pools the modes for which `counts` is true: the largest knee bend, total snaps, and frame-weighted fractions.
    pub fn of(&self, counts: impl Fn(Mode) -> bool) -> Measured {
        let parts = || self.0.iter().filter(|(mode, _)| counts(*mode)).map(|(_, found)| found);
        let frames: usize = parts().map(|found| found.frames).sum();
        let mean = |metric: fn(&Measured) -> f32| {
            parts().map(|it| metric(it) * it.frames as f32).sum::<f32>() / frames.max(1) as f32
        };
        Measured {
            frames,
            knee_bend: parts().map(|found| found.knee_bend).fold(0.0, f32::max),
            snaps: parts().map(|found| found.snaps).sum(),
            cutting: mean(|found| found.cutting),
            handed: mean(|found| found.handed),
            levitating: mean(|found| found.levitating),
            ..Measured::default()
        }
    }
}

/// Roams each level from its seed, and shows every frame to `visit`.
pub fn roams(levels: impl Iterator<Item = (Level, u64)>, seconds: f64, mut visit: impl FnMut(&Posed)) -> Pooled {
    let mut pooled = Vec::new();
    for (level, seed) in levels {
        let (frames, mut rig) = roam(Setup::default(), level, seed, seconds);
        frames.iter().for_each(&mut visit);
        let modes = Mode::ALL.iter().filter(|mode| frames.iter().any(|posed| posed.mode == **mode));
        pooled.extend(modes.map(|&mode| (mode, measure(&frames, &mut rig.oracle, |posed| posed.mode == mode))));
    }
    Pooled(pooled)
}
