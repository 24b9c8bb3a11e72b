//! Writes a corpus for each fuzz target into a folder: packets and short recordings from the bot's roam of a town.

use clamber::CharacterState;
use clamber::packet::Pack;
use clamber::replay::Recording;
use testbed::bot::{Bot, Turn};
use testbed::{Setup, harbour, town};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::path::PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder to write into")?);
    ["packets", "recordings"].into_iter().try_for_each(|target| std::fs::create_dir_all(folder.join(target)))?;
    for (number, level) in [town::street(1), harbour::level(1)].into_iter().enumerate() {
        let mut bot = Bot::new(&level, 1);
        let (mut rig, mut buffer) = (Setup::default().load(level), [0; CharacterState::MAX_PACKED]);
        for frame in 0..12_000 {
            let mut before = rig.character;
            let Turn::Played(input) = bot.play(&mut rig, DT)? else { continue };
            if frame % 101 == 0 {
                let packets = [before.state().pack(&mut buffer)?.to_vec(), input.pack(&mut buffer)?.repeat(3)].concat();
                std::fs::write(folder.join(format!("packets/{number}-{frame}")), packets)?;
                let mut recording = Recording::default();
                rig.with_world(|world, _| recording.update(&mut before, world, &input, DT))?;
                std::fs::write(folder.join(format!("recordings/{number}-{frame}")), recording.to_bytes())?;
            }
        }
    }
    Ok(())
}
