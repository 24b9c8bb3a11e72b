//! A state's exact part: how it differs from the state that its durable part rebuilds, as a delta against that base.
//!
//! Private types derive [`Exact`], so they change freely. Any change gives another layout tag, and a build that meets
//! a tag that is not its own keeps the base.

use super::bits::{Reader, Writer};
use super::durable::Durable;
use super::packed::Packed;
use super::v2;
use crate::config::settings::HUGE;
use crate::error::{Error, in_range};
use crate::query::Loaded;
use crate::smoothing::Spring;
use crate::{Capsule, Detail, Gait, Mode, Move, Phase, Pose, Refusal, ReleaseReason, SurfaceId};
use glam::{Quat, Vec2, Vec3};

/// `base` is the same place in the rebuilt state, if that has one.
pub(crate) trait Exact: Copy {
    /// A hash of the names and types of all that it holds.
    const LAYOUT: u32;

    /// To the bit, so zero is not its negative.
    fn is_same(&self, other: &Self) -> bool;
    fn put_parts(&self, base: Option<&Self>, writer: &mut Writer);
    fn take_parts(base: Option<&Self>, reader: &mut Reader) -> Result<Self, Error>;

    /// One bit, if it is as its base is.
    fn put_change(&self, base: Option<&Self>, writer: &mut Writer) {
        if base.is_none_or(|base| writer.flag(!self.is_same(base))) {
            self.put_parts(base, writer);
        }
    }

    fn take_change(base: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
        match base {
            Some(base) if !reader.flag()? => Ok(*base),
            _ => Self::take_parts(base, reader),
        }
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

/// A field can change its meaning and keep its name, so the release counts too.
const fn tag<State: Exact>() -> u64 {
    layout(env!("CARGO_PKG_VERSION"), &[State::LAYOUT]) as u64
}

/// Nothing may follow this in the stream, as a reader of another layout can't find its end.
pub(super) fn write<State: Exact>(state: &State, rebuilt: &State, writer: &mut Writer) {
    if writer.flag(!state.is_same(rebuilt)) {
        writer.bits(const { tag::<State>() }, u32::BITS);
        state.put_parts(Some(rebuilt), writer);
    }
}

pub(super) fn read<State: Exact>(rebuilt: State, mut reader: Reader) -> Result<State, Error> {
    let has_changes = reader.flag()?;
    if has_changes && reader.bits(u32::BITS)? != const { tag::<State>() } {
        return Ok(rebuilt);
    }
    let state = if has_changes { State::take_parts(Some(&rebuilt), &mut reader)? } else { rebuilt };
    crate::error::require(reader.finish()?.is_empty(), "exact", "no longer than its state")?;
    Ok(state)
}

/// Values that are written whole, each as `Type = |it| its floats`.
macro_rules! exact_floats {
    ($($type:ty = $floats:expr;)*) => {$(
        impl Exact for $type {
            const LAYOUT: u32 = layout(stringify!($type), &[]);

            fn is_same(&self, other: &Self) -> bool {
                let floats: fn(Self) -> _ = $floats;
                floats(*self).map(f32::to_bits) == floats(*other).map(f32::to_bits)
            }

            fn put_parts(&self, _: Option<&Self>, writer: &mut Writer) {
                self.put(writer);
            }

            fn take_parts(_: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
                let (value, floats): (Self, fn(Self) -> _) = (Self::take(reader)?, $floats);
                floats(value).into_iter().try_for_each(|float| in_range("exact", float, -HUGE, HUGE)).map(|()| value)
            }
        }
    )*};
}

exact_floats! {
    f32 = |it| [it];
    Vec2 = |it| it.to_array();
    Vec3 = |it| it.to_array();
    Quat = |it| it.to_array();
    Capsule = |it| [it.radius, it.height];
    Pose = |Pose { position: at, rotation: turn }| [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
}

/// Values with no floats, each as `Type: its durable form`.
macro_rules! exact_codes {
    ($($type:ty: $durable:ty),*) => {$(
        impl Exact for $type {
            const LAYOUT: u32 = layout(stringify!($type), &[]);

            fn is_same(&self, other: &Self) -> bool {
                self == other
            }

            fn put_parts(&self, _: Option<&Self>, writer: &mut Writer) {
                <$durable>::of(*self).put(writer);
            }

            fn take_parts(_: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
                <$durable>::take(reader).map(Durable::rebuild)
            }
        }
    )*};
}

exact_codes!(bool: bool, u8: u8, u32: u32, SurfaceId: SurfaceId, Detail: Detail, Move: Move, ReleaseReason: ReleaseReason);
exact_codes!(Gait: v2::Gait, Mode: v2::Mode, Phase: v2::Phase, Refusal: v2::Refusal);

impl Exact for Loaded {
    const LAYOUT: u32 = 0;

    fn is_same(&self, _: &Self) -> bool {
        true
    }

    fn put_parts(&self, _: Option<&Self>, _: &mut Writer) {}

    fn take_parts(_: Option<&Self>, _: &mut Reader) -> Result<Self, Error> {
        Ok(Self(true))
    }
}

impl<T: Exact> Exact for Option<T> {
    const LAYOUT: u32 = layout("Option", &[T::LAYOUT]);

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Some(ours), Some(theirs)) => ours.is_same(theirs),
            _ => self.is_none() && other.is_none(),
        }
    }

    fn put_parts(&self, base: Option<&Self>, writer: &mut Writer) {
        writer.flag(self.is_some());
        self.iter().for_each(|value| value.put_parts(base.and_then(Option::as_ref), writer));
    }

    fn take_parts(base: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
        reader.flag()?.then(|| T::take_parts(base.and_then(Option::as_ref), reader)).transpose()
    }
}

impl<T: Exact, const N: usize> Exact for [T; N] {
    const LAYOUT: u32 = layout("array", &[T::LAYOUT, N as u32]);

    fn is_same(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(ours, theirs)| ours.is_same(theirs))
    }

    fn put_parts(&self, base: Option<&Self>, writer: &mut Writer) {
        (0..N).for_each(|at| self[at].put_change(base.map(|base| &base[at]), writer));
    }

    fn take_parts(base: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
        let mut take = |at: usize| T::take_change(base.map(|base| &base[at]), reader);
        let mut items = [take(0)?; N];
        (1..N).try_for_each(|at| take(at).map(|item| items[at] = item))?;
        Ok(items)
    }
}

impl<T: Exact> Exact for Spring<T> {
    const LAYOUT: u32 = layout("Spring", &[T::LAYOUT]);

    fn is_same(&self, other: &Self) -> bool {
        self.value.is_same(&other.value) && self.velocity.is_same(&other.velocity)
    }

    fn put_parts(&self, base: Option<&Self>, writer: &mut Writer) {
        [self.value, self.velocity].put_parts(base.map(|base| [base.value, base.velocity]).as_ref(), writer);
    }

    fn take_parts(base: Option<&Self>, reader: &mut Reader) -> Result<Self, Error> {
        let [value, velocity] = Exact::take_parts(base.map(|base| [base.value, base.velocity]).as_ref(), reader)?;
        Ok(Self { value, velocity })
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
