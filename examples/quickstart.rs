use clamber::{Character, CharacterConfig, CharacterInput, Error, ParryWorld, Pose};

fn main() -> Result<(), Error> {
    let mut world = ParryWorld::new();
    world.add_box([20.0, 0.5, 20.0], Pose::at([0.0, -0.5, 0.0]))?; // A floor,
    world.add_box([3.0, 2.0, 5.0], Pose::at([0.0, 2.0, -7.0]))?; // and a wall 4 m high.

    let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
    let forward = CharacterInput::default().with_movement([0.0, 0.0, -1.0]).with_wall_movement([0.0, 1.0]);
    for frame in 0..240 {
        let output = character.update(&world, &forward, 1.0 / 60.0)?;
        // Draw the character at `output.root`.
        for event in &output.events {
            println!("frame {frame}: {event:?} at {:.2}", output.root.position);
        }
    }
    Ok(())
}
