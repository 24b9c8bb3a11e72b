//! Which version each state is saved as, and which it loads from.

use super::checks::Checked;
use super::numbers::check_numbers;
use super::v1::{self, Tagged};
use super::wire::Wire;
use super::{Blame, Fault, Load, Readable, v2};
use crate::{BehaviorMachine, CharacterState, ClimbState, FigureState, FootIkState, MoverState, TurnState};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The tags of a state that changed in `v2`. One that did not is still saved as `v1`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Versioned<Old, New> {
    V1(Old),
    V2(New),
}

impl<Old, New: Wire + From<Old>> Wire for Versioned<Old, New> {
    type Live = New::Live;

    fn of(live: New::Live) -> Self {
        Self::V2(New::of(live))
    }

    fn live(self) -> New::Live {
        match self {
            Self::V1(old) => New::from(old).live(),
            Self::V2(new) => new.live(),
        }
    }
}

/// The tag of a state that is new in `v2`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SinceV2<Fields> {
    V2(Fields),
}

impl<Fields: Wire> Wire for SinceV2<Fields> {
    type Live = Fields::Live;

    fn of(live: Fields::Live) -> Self {
        Self::V2(Fields::of(live))
    }

    fn live(self) -> Fields::Live {
        let Self::V2(fields) = self;
        fields.live()
    }
}

impl<Fields: Wire> Wire for Tagged<Fields> {
    type Live = Fields::Live;

    fn of(live: Fields::Live) -> Self {
        Self::V1(Fields::of(live))
    }

    fn live(self) -> Fields::Live {
        let Self::V1(fields) = self;
        fields.live()
    }
}

macro_rules! stored_as {
    ($([$($generics:tt)*] $state:ty: $wire:ty;)*) => {$(
        impl<$($generics)*> Serialize for $state {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$wire>::of(*self).serialize(serializer)
            }
        }

        impl<$($generics)*> Readable for $state {
            fn read<'de, D: Deserializer<'de>>(deserializer: D, blame: &Blame) -> Result<Self, D::Error> {
                let stored = <$wire>::deserialize(deserializer)?;
                let numbers = check_numbers(&stored);
                let state = stored.live();
                let checked = numbers.and_then(|()| state.check_loaded());
                checked.map(|()| state).map_err(|error| blame.raise(Fault::Refused(error), error))
            }
        }

        impl<'de, $($generics)*> Deserialize<'de> for $state {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::read(deserializer, &Blame::default())
            }
        }

        impl<$($generics)*> Load for $state {}
    )*};
}

stored_as! {
    [] CharacterState: Versioned<v1::Character, v2::Character>;
    [] MoverState: Versioned<v1::Mover, v2::Mover>;
    [] ClimbState: Versioned<v1::Climb, v2::Climb>;
    [] TurnState: Tagged<v1::Turn>;
    [] BehaviorMachine: Tagged<v1::Behavior>;
    [const LEGS: usize] FootIkState<LEGS>: Versioned<v1::Feet<LEGS>, v2::Feet<LEGS>>;
    [] FigureState: SinceV2<v2::Figure>;
    [] crate::pilot::PilotState: SinceV2<v2::Pilot>;
}
