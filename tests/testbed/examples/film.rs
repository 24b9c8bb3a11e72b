//! Has the bot roam levels with a follow camera and no look input, and prints the camera's flaws. `docs/camera.md` has
//! the method.

use testbed::bot::{Bot, Turn};
use testbed::filming::CameraAudit;
use testbed::{Level, Setup, data_path, generated, harbour, obj, showcase, town};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seconds: f64 = std::env::args().nth(1).map_or(Ok(120.0), |text| text.parse())?;
    let mut levels: Vec<(&str, Level)> = vec![
        ("town", showcase::level()),
        ("street", town::street(1)),
        ("boulders", generated::boulder_field(1)),
        ("harbour", harbour::level(1)),
    ];
    for name in ["levels/dungeon", "levels/nav_test", "levels/gym", "buildings/tavern"] {
        levels.extend(
            data_path(&format!("{name}.obj")).map(|path| obj::load_level(&path)).transpose()?.map(|it| (name, it)),
        );
    }
    for (name, level) in levels {
        let mut rig = Setup::default().load(level.clone());
        let mut film = CameraAudit::new(&rig)?;
        for (seed, hz) in [(1, 30.0), (2, 60.0), (3, 60.0), (4, 120.0)] {
            rig = Setup::default().at(hz).load(level.clone());
            let mut bot = Bot::new(&level, seed);
            while rig.now.time < seconds {
                let turn = bot.play(&mut rig, 1.0 / hz)?;
                film.shoot(&mut rig, matches!(turn, Turn::Respawned))?;
            }
        }
        println!("{name}: {}", film.flaws);
    }
    Ok(())
}
