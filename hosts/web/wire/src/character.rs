//! A character's config, state and input.

use crate::{Outcome, decode, encode};
use clamber::config::{SettingValue, Tunable};
use clamber::stored::Load;
use clamber::{Axes, CharacterConfig, CharacterInput, CharacterState, Facing, Permissions, Vec3};

/// Encodes it as a list of setting values. The main module already has that code, but none of the config's `Serialize`.
pub fn write_config(config: &CharacterConfig) -> Vec<u8> {
    let (axes, mut numbers) = (config.body.axes, Vec::new());
    config.for_each_setting(|setting| {
        numbers.push(match setting.value {
            SettingValue::Number(number) => number,
            SettingValue::Flag(flag) => flag.into(),
            SettingValue::Choice(name) => setting.choices.iter().take_while(|&&it| it != name).count() as f32,
            _ => f32::NAN,
        });
    });
    encode(&([axes.up(), axes.forward(), axes.right()], numbers))
}

pub fn read_config(bytes: &[u8]) -> Outcome<CharacterConfig> {
    let ([up, forward, right], numbers): ([Vec3; 3], Vec<f32>) = decode(bytes)?;
    let (mut config, mut settings) = (CharacterConfig::DEFAULT, Vec::new());
    config.body.axes = Axes::new(up, forward, right)?;
    config.for_each_setting(|setting| settings.push(setting));
    for (setting, number) in settings.into_iter().zip(numbers) {
        let value = match setting.value {
            SettingValue::Flag(_) => SettingValue::Flag(number != 0.0),
            SettingValue::Choice(_) => SettingValue::Choice(setting.choices.get(number as usize).unwrap_or(&"")),
            _ if number.is_nan() => SettingValue::Unset,
            _ => SettingValue::Number(number),
        };
        config.set(setting.path, value)?;
    }
    Ok(config)
}

/// Reads the state at the start of a character's save.
pub fn read_state(bytes: &[u8]) -> Outcome<CharacterState> {
    Ok(CharacterState::load(&mut postcard::Deserializer::from_bytes(bytes)).map_err(|error| error.to_string())?)
}

/// Movement, wall movement and look; the index of the facing; the buttons and permissions.
type Steering = ([Vec3; 3], u8, [bool; 12]);

/// The sticks, the buttons and the permissions, which are all that a pilot sets.
pub fn write_input(it: &CharacterInput) -> Vec<u8> {
    let (may, facing) = (it.permissions, Facing::ALL.iter().take_while(|&&facing| facing != it.facing).count());
    let held = [it.sprint, it.crouch, it.grab, it.request, it.jump, it.jump_held, it.jump_away, it.let_go];
    let flags = [&held[..], &[may.climb, may.hang, may.mantle, may.vault]].concat().try_into().unwrap_or_default();
    let steering: Steering = ([it.movement, it.wall_movement.extend(0.0), it.look], facing as u8, flags);
    encode(&steering)
}

/// Overwrites the fields of `it` that [`write_input`] encodes.
pub fn read_input(bytes: &[u8], mut it: CharacterInput) -> Outcome<CharacterInput> {
    let ([movement, wall_movement, look], facing, [held @ .., climb, hang, mantle, vault]): Steering = decode(bytes)?;
    [it.sprint, it.crouch, it.grab, it.request, it.jump, it.jump_held, it.jump_away, it.let_go] = held;
    (it.movement, it.wall_movement, it.look) = (movement, wall_movement.truncate(), look);
    it.facing = Facing::ALL.get(usize::from(facing)).copied().unwrap_or(it.facing);
    Ok(it
        .with_permissions(Permissions::DEFAULT.with_climb(climb).with_hang(hang).with_mantle(mantle).with_vault(vault)))
}
