//! A state's exact part: a delta from the base, which is the state rebuilt from the durable part, to the real state.
//!
//! Private types derive [`Exact`], so they can change freely. Any change alters the layout tag, and a build that reads
//! another build's tag ignores the delta and keeps the base.

use super::bits::{Reader, Writer};
use super::durable::Durable;
use super::packed::Packed;
use super::v2;
use crate::config::settings::MAX_MAGNITUDE;
use crate::error::{Error, require};
use crate::moves::Holding;
use crate::query::Loaded;
use crate::smoothing::Spring;
use crate::{Capsule, Detail, Gait, Mode, Move, Phase, Pose, Refusal, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3, Vec4};

/// Delta coding. `base` is the corresponding value in the rebuilt state. Little here is inlined, to keep the wasm
/// small.
pub(crate) trait Exact: Copy {
    /// A hash of the names and types of all that it holds.
    const LAYOUT: u32;
    /// The base to use where the rebuilt state has no corresponding value. It need not be valid.
    const BLANK: Self;

    /// Bitwise equality, so 0.0 and -0.0 differ.
    fn is_same(&self, other: &Self) -> bool;
    fn write_delta(&self, base: &Self, writer: &mut Writer);
    /// Changes the base in place. It fails on an unknown code or an out-of-range number.
    fn read_delta(&mut self, reader: &mut Reader) -> Option<()>;

    /// Writes a changed flag, and then the delta if there is one.
    #[inline(never)]
    fn put_change(&self, base: &Self, writer: &mut Writer) {
        if writer.flag(!self.is_same(base)) {
            self.write_delta(base, writer);
        }
    }

    #[inline(never)]
    fn take_change(&mut self, reader: &mut Reader) -> Option<()> {
        if reader.flag().ok()? { self.read_delta(reader) } else { Some(()) }
    }
}

/// FNV-1a, which can run at compile time.
pub(crate) const fn layout(names: &str, parts: &[u32]) -> u32 {
    const PRIME: u32 = 0x0100_0193;
    let (mut hash, names, mut at) = (0x811C_9DC5_u32, names.as_bytes(), 0);
    while at < names.len() + parts.len() {
        let next = if at < names.len() { names[at] as u32 } else { parts[at - names.len()] };
        (hash, at) = ((hash ^ next).wrapping_mul(PRIME), at + 1);
    }
    hash
}

/// The layout tag. It includes the crate's version, as a field can change its meaning and keep its name.
const fn tag<State: Exact>() -> u64 {
    layout(env!("CARGO_PKG_VERSION"), &[State::LAYOUT]) as u64
}

/// Nothing may follow this in the stream, as a reader of another layout can't find its end.
pub(super) fn write<State: Exact>(state: &State, rebuilt: &State, writer: &mut Writer) {
    if writer.flag(!state.is_same(rebuilt)) {
        writer.bits(const { tag::<State>() }, u32::BITS);
        state.write_delta(rebuilt, writer);
    }
}

pub(super) fn read<State: Exact>(mut state: State, mut reader: Reader) -> Result<State, Error> {
    let has_changes = reader.flag()?;
    if has_changes && reader.bits(u32::BITS)? != const { tag::<State>() } {
        return Ok(state);
    }
    let is_valid = (!has_changes || state.read_delta(&mut reader).is_some()) && reader.finish()?.is_empty();
    require(is_valid, "exact", "made of known codes and of numbers within 1e9").map(|()| state)
}

impl Holding {
    /// The longest that [`to_bytes`](Self::to_bytes) gives.
    pub const MAX_BYTES: usize = 384;

    /// For a binding that passes it through plain memory. Only this build reads the bytes, so do not store them.
    pub fn to_bytes<'a>(&self, buffer: &'a mut [u8; Self::MAX_BYTES]) -> Result<&'a [u8], Error> {
        let mut writer = Writer::new(buffer);
        write(self, &Self::BLANK, &mut writer);
        writer.finish()
    }

    /// From what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let refusal = Error::Invalid { field: "holding", expected: "as an output of this build gave it" };
        read(Self::BLANK, Reader::new(bytes)).ok().filter(|holding| holding.check().is_ok()).ok_or(refusal)
    }
}

/// Leaf values, which are written whole. Each is `Type: its durable form = a blank, |it| its floats`.
macro_rules! exact_values {
    ($($type:ty: $durable:ty = $blank:expr, $floats:expr;)*) => {$(
        impl Exact for $type {
            const LAYOUT: u32 = layout(stringify!($type), &[]);
            const BLANK: Self = $blank;

            #[inline(never)]
            fn is_same(&self, other: &Self) -> bool {
                let floats: fn(Self) -> [f32; _] = $floats;
                self == other && floats(*self).map(f32::to_bits) == floats(*other).map(f32::to_bits)
            }

            fn write_delta(&self, _: &Self, writer: &mut Writer) {
                <$durable>::of(*self).put(writer);
            }

            fn read_delta(&mut self, reader: &mut Reader) -> Option<()> {
                let floats: fn(Self) -> [f32; _] = $floats;
                *self = <$durable>::take(reader).ok()?.rebuild();
                floats(*self).iter().all(|float| float.abs() <= MAX_MAGNITUDE).then_some(())
            }
        }
    )*};
}

exact_values! {
    f32: f32 = 0.0, |it| [it];
    Vec2: Vec2 = Vec2::ZERO, |it| it.to_array();
    Vec3: Vec3 = Vec3::ZERO, |it| it.to_array();
    Vec4: Vec4 = Vec4::ZERO, |it| it.to_array();
    Quat: Quat = Quat::IDENTITY, |it| it.to_array();
    Capsule: Capsule = Capsule::new(0.0, 0.0), |it| [it.radius, it.height];
    Pose: Pose = Pose::IDENTITY, |Pose { position: at, rotation: turn }| [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
    bool: bool = false, |_| [];
    u8: u8 = 0, |_| [];
    u32: u32 = 0, |_| [];
    SurfaceId: SurfaceId = SurfaceId(0), |_| [];
    Detail: Detail = Detail::Full, |_| [];
    Move: Move = Move::Climb, |_| [];
    ReleaseReason: ReleaseReason = ReleaseReason::Finished, |_| [];
    Gait: v2::Gait = Gait::Idle, |_| [];
    Mode: v2::Mode = Mode::Ground, |_| [];
    Phase: v2::Phase = Phase::Approach, |_| [];
    Refusal: v2::Refusal = Refusal::Blocked, |_| [];
}

impl Exact for Loaded {
    const LAYOUT: u32 = 0;
    const BLANK: Self = Self(true);

    fn is_same(&self, _: &Self) -> bool {
        true
    }

    fn write_delta(&self, _: &Self, _: &mut Writer) {}

    fn read_delta(&mut self, _: &mut Reader) -> Option<()> {
        None
    }
}

impl<T: Exact> Exact for Option<T> {
    const LAYOUT: u32 = layout("Option", &[T::LAYOUT]);
    const BLANK: Self = None;

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(ours), Some(theirs)) => ours.is_same(theirs),
            _ => self.is_none() && other.is_none(),
        }
    }

    fn write_delta(&self, base: &Self, writer: &mut Writer) {
        writer.flag(self.is_some());
        self.iter().for_each(|value| value.put_change(&base.unwrap_or(T::BLANK), writer));
    }

    fn read_delta(&mut self, reader: &mut Reader) -> Option<()> {
        *self = reader.flag().ok()?.then(|| self.unwrap_or(T::BLANK));
        self.iter_mut().try_for_each(|value| value.take_change(reader))
    }
}

impl<T: Exact, const N: usize> Exact for [T; N] {
    const LAYOUT: u32 = layout("array", &[T::LAYOUT, N as u32]);
    const BLANK: Self = [T::BLANK; N];

    fn is_same(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(ours, theirs)| ours.is_same(theirs))
    }

    fn write_delta(&self, base: &Self, writer: &mut Writer) {
        self.iter().zip(base).for_each(|(item, base)| item.put_change(base, writer));
    }

    fn read_delta(&mut self, reader: &mut Reader) -> Option<()> {
        self.iter_mut().try_for_each(|item| item.take_change(reader))
    }
}

impl<T: Exact> Exact for Spring<T> {
    const LAYOUT: u32 = layout("Spring", &[T::LAYOUT]);
    const BLANK: Self = Self { value: T::BLANK, velocity: T::BLANK };

    fn is_same(&self, other: &Self) -> bool {
        self.value.is_same(&other.value) && self.velocity.is_same(&other.velocity)
    }

    fn write_delta(&self, base: &Self, writer: &mut Writer) {
        self.value.put_change(&base.value, writer);
        self.velocity.put_change(&base.velocity, writer);
    }

    fn read_delta(&mut self, reader: &mut Reader) -> Option<()> {
        self.value.take_change(reader).and_then(|()| self.velocity.take_change(reader))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One type in four builds.
    macro_rules! builds {
        ($($build:ident { $($field:ident: $type:ty),* })*) => {$(
            mod $build {
                #[derive(Clone, Copy, Debug, Default, PartialEq, clamber_derive::Exact)]
                pub struct Grip { $(pub $field: $type),* }
            }
        )*};
    }

    builds! {
        first { height: f32, cursor: u8 }
        grown { height: f32, cursor: u8, slip: f32 }
        renamed { height: f32, retries: u8 }
        retyped { height: f32, cursor: u32 }
    }

    #[test]
    fn only_the_layout_that_wrote_a_delta_applies_it() {
        let (saved, mut buffer) = (first::Grip { height: -0.0, cursor: 7 }, [0; 16]);
        let mut writer = Writer::new(&mut buffer);
        write(&saved, &first::Grip::default(), &mut writer);
        let bytes = writer.finish().unwrap();

        let back = read(first::Grip::default(), Reader::new(bytes)).unwrap();
        assert!(back.cursor == 7 && back.height.is_sign_negative());
        assert_eq!(read(grown::Grip::default(), Reader::new(bytes)), Ok(Default::default()));
        assert_eq!(read(renamed::Grip::default(), Reader::new(bytes)), Ok(Default::default()));
        assert_eq!(read(retyped::Grip::default(), Reader::new(bytes)), Ok(Default::default()));
    }
}
