//! Whatever unpacks must pack again to the same, and play with no panic and no NaN.
#![no_main]

use clamber::packet::Pack;
use clamber::{Character, CharacterConfig, CharacterInput, CharacterState, ParryWorld, Pose, Vec3};
use std::sync::LazyLock;

static WORLD: LazyLock<ParryWorld> = LazyLock::new(|| {
    let mut world = ParryWorld::new();
    world.add_box([50.0, 0.5, 50.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
    world.add_box([3.0, 2.0, 3.0], Pose::at([0.0, 2.0, -4.0])).unwrap();
    world
});

fn unpacked<T: Pack + PartialEq + std::fmt::Debug>(bytes: &mut &[u8]) -> Option<T> {
    let value = T::unpack(bytes).ok()?;
    let again = T::unpack(&mut value.pack(&mut vec![0; T::MAX_PACKED]).unwrap());
    assert_eq!(again.as_ref(), Ok(&value));
    Some(value)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A checksum would stop every change at the door, so it is put right.
    let mut bytes = bytes.to_vec();
    if let [first @ 0x13, low, high, rest @ ..] = &mut bytes[..]
        && let Some((checksum, rest)) = rest.split_first_chunk_mut()
        && let Some(parts) = rest.get(..u16::from_le_bytes([*low, *high]).into())
    {
        *checksum = crc32fast::hash(&[&[*first, *low, *high], parts].concat()).to_le_bytes();
    }
    let mut rest = &bytes[..];
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    unpacked::<CharacterState>(&mut rest).into_iter().for_each(|state| character.set_state(state));
    for input in std::iter::from_fn(|| unpacked::<CharacterInput>(&mut rest)).take(8) {
        let played = character.update(&*WORLD, &input, 1.0 / 30.0);
        assert!(played.is_err() || played == { played }, "{played:?}");
    }
});
