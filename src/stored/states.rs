//! Which versions each state loads from. All are saved as `v3`.

use super::checks::Checked;
use super::durable::Durable;
use super::exact::Exact;
use super::numbers::check_numbers;
use super::seal::Sealed;
use super::{ErrorContext, Fault, Load, Readable, v1, v2, v3};
use crate::behavior::BehaviorMachine;
use crate::pilot::PilotState;
use crate::{CharacterState, ClimbState, Error, FigureState, FootIkState, MoverState, TurnState};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

/// A state under its version's tag. Binary formats hold the variant's number.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Versioned<First, Second, Third, const BLOCKS: usize = 1> {
    V1(First),
    V2(Second),
    V3(Sealed<Third, BLOCKS>),
}

/// The same, for a state that was new in `v2`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SinceV2<Second, Third, const BLOCKS: usize = 1> {
    V2(Second),
    V3(Sealed<Third, BLOCKS>),
}

/// The state that an older version's fields rebuild.
pub(super) fn migrate<Old: Serialize, New: From<Old> + Durable>(old: Old) -> Result<New::Live, Error> {
    check_numbers(&old).map(|()| New::from(old).rebuild())
}

impl<First, Second, Third, const BLOCKS: usize> Versioned<First, Second, Third, BLOCKS>
where
    First: Serialize,
    Second: Serialize + From<First>,
    Third: Serialize + From<Second> + Durable<Live: Exact>,
{
    fn open(self) -> Result<Third::Live, Error> {
        match self {
            Self::V1(old) => check_numbers(&old).and_then(|()| migrate::<Second, Third>(old.into())),
            Self::V2(old) => migrate::<Second, Third>(old),
            Self::V3(sealed) => sealed.open(),
        }
    }
}

impl<Second: Serialize, Third: Serialize + From<Second> + Durable<Live: Exact>, const BLOCKS: usize>
    SinceV2<Second, Third, BLOCKS>
{
    fn open(self) -> Result<Third::Live, Error> {
        match self {
            Self::V2(old) => migrate::<Second, Third>(old),
            Self::V3(sealed) => sealed.open(),
        }
    }
}

macro_rules! stored_as {
    ($([$($generics:tt)*] $state:ty: $stored:ty;)*) => {$(
        impl<$($generics)*> Serialize for $state {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$stored>::V3(Sealed::new(*self).map_err(ser::Error::custom)?).serialize(serializer)
            }
        }

        impl<$($generics)*> Readable for $state {
            fn read<'de, D: Deserializer<'de>>(deserializer: D, context: &ErrorContext) -> Result<Self, D::Error> {
                let opened = <$stored>::deserialize(deserializer)?.open();
                opened.and_then(Self::checked).map_err(|error| context.raise(Fault::Refused(error), error))
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $state {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::read(deserializer, &ErrorContext::default())
            }
        }

        impl<$($generics)*> Load for $state {}
    )*};
}

stored_as! {
    [] CharacterState: Versioned<v1::Character, v2::Character, v3::Character, 2>;
    [] MoverState: Versioned<v1::Mover, v2::Mover, v2::Mover>;
    [] ClimbState: Versioned<v1::Climb, v2::Climb, v3::Climb>;
    [] TurnState: Versioned<v1::Turn, v1::Turn, v1::Turn>;
    [] BehaviorMachine: Versioned<v1::Behavior, v1::Behavior, v1::Behavior>;
    [const LEGS: usize] FootIkState<LEGS>: Versioned<v1::Feet<LEGS>, v2::Feet<LEGS>, v3::Feet<LEGS>, LEGS>;
    [] FigureState: SinceV2<v2::Figure, v3::Figure, 8>;
    [] PilotState: SinceV2<v2::Pilot, v3::Pilot>;
}
