//! Calling the C ABI from Rust.

use clamber_c::ClamberStatus::Ok;
use clamber_c::*;
use std::ffi::{CStr, c_void};

/// A zeroed struct with its leading `size` field set.
pub fn sized<T>() -> T {
    let mut value: T = unsafe { std::mem::zeroed() };
    unsafe { (&raw mut value).cast::<u32>().write(size_of::<T>() as u32) };
    value
}

/// Storage for an opaque object, deliberately misaligned by one byte.
pub struct Memory(pub Vec<u8>);

impl Memory {
    pub fn new(size: u32) -> Self {
        Self(vec![0; size as usize + 1])
    }

    pub fn at<T>(&mut self) -> *mut T {
        self.0[1..].as_mut_ptr().cast()
    }
}

#[track_caller]
pub fn assert_fails(status: ClamberStatus, expected: ClamberStatus, words: &str) {
    let message = unsafe { CStr::from_ptr(clamber_last_error()) }.to_string_lossy();
    assert!(status == expected && message.contains(words), "{status:?}: {message}");
}

/// A cast callback that returns `user` as its result code, and writes a NaN distance.
unsafe extern "C" fn answer(user: *mut c_void, _: *const ClamberCast, hit: *mut ClamberHit) -> u32 {
    unsafe { (*hit).distance = f32::NAN };
    user as u32
}

/// A world whose casts all return `cast_result`: 0 is a miss, so `world(0)` is empty.
pub fn world(cast_result: usize) -> ClamberWorld {
    ClamberWorld { user: cast_result as *mut c_void, cast_ray: Some(answer), sweep_capsule: Some(answer), ..sized() }
}

pub fn config(units_per_metre: f32) -> Memory {
    let mut config = Memory::new(clamber_config_size());
    assert_eq!(unsafe { clamber_config_init(config.at(), clamber_config_size(), 0, units_per_metre) }, Ok);
    config
}

pub fn character() -> Memory {
    let (mut character, size) = (Memory::new(clamber_character_size()), clamber_character_size());
    assert_eq!(unsafe { clamber_character_init(character.at(), size, config(1.0).at(), ClamberVec3::default()) }, Ok);
    character
}
