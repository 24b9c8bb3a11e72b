//! The bot's roam, with a figure on it.

use super::{Posed, Puppet};
use crate::bot::{Bot, Turn};
use crate::{Level, Rig, Setup};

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
