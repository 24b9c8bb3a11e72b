//! What happened during a frame.

use crate::config::names::names;
use crate::frame::modes::{Move, ReleaseReason};
use crate::reflect::{Field, Reflect, Value, inline_list, reflect_enum};

/// Something that happened during one update. Each controller gives its own, and `Character` gives them all.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The body jumped, from the ground or in coyote time.
    Jumped,
    /// The body left the ground without jumping.
    LeftGround,
    /// The body came down on ground that it can stand on.
    #[non_exhaustive]
    Landed {
        /// How fast it was falling, relative to that ground.
        speed: f32,
    },
    /// The body overlaps the world and found no way out. Repeats every frame for as long as that lasts.
    Crushed,
    /// The wanted direction reversed sharply at speed.
    #[non_exhaustive]
    Pivoted {
        /// The turn ahead, in radians, positive to the right.
        angle: f32,
    },
    /// A turn on the spot began.
    #[non_exhaustive]
    TurnedInPlace {
        /// The turn ahead, in radians, positive to the right.
        angle: f32,
        /// The nearer of the two usual clips.
        clip: TurnClip,
    },
    /// The behaviour at this index of the table began.
    BehaviorEntered(u8),
    /// The behaviour at this index of the table ended.
    BehaviorExited(u8),
    /// The climber began a move.
    Began(Move),
    /// The climber let go of the wall or finished its move. It hands the body back once that is upright.
    Released(ReleaseReason),
    /// Stamina ran out.
    Exhausted,
    /// A dynamic body and the character struck each other hard. The output's contacts say which, and where.
    #[non_exhaustive]
    Hit {
        /// The momentum that they exchanged: a mass times a speed.
        impulse: f32,
    },
}

/// Gives each variant of [`Event`] its name.
macro_rules! event_types {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum EventType {
            $($variant,)*
        }

        names! { EventType { $($variant = $name,)* } }

        impl Event {
            const fn event_type(self) -> EventType {
                match self {
                    $(Self::$variant { .. } => EventType::$variant,)*
                }
            }
        }
    };
}

event_types! {
    Jumped = "jumped", LeftGround = "left_ground", Landed = "landed", Crushed = "crushed", Pivoted = "pivoted",
    TurnedInPlace = "turned_in_place", BehaviorEntered = "behavior_entered", BehaviorExited = "behavior_exited",
    Began = "began", Released = "released", Exhausted = "exhausted", Hit = "hit",
}

impl Event {
    /// Its kind in lower case, for a log or a script.
    pub const fn name(self) -> &'static str {
        self.event_type().name()
    }
}

/// Every variant is reflected as the same flat struct, so that a script can switch on its `type`. Writes are ignored.
impl Reflect for Event {
    fn reflect(&mut self, visit: &mut dyn FnMut(Value<'_>)) {
        let (mut event_type, mut amount, mut action, mut reason, mut clip) = (self.event_type(), 0.0, None, None, None);
        match *self {
            Self::Jumped | Self::LeftGround | Self::Crushed | Self::Exhausted => {}
            Self::Landed { speed: number } | Self::Pivoted { angle: number } | Self::Hit { impulse: number } => {
                amount = number
            }
            Self::TurnedInPlace { angle, clip: nearer } => (amount, clip) = (angle, Some(nearer)),
            Self::BehaviorEntered(index) | Self::BehaviorExited(index) => amount = index.into(),
            Self::Began(began) => action = Some(began),
            Self::Released(why) => reason = Some(why),
        }
        let doc = "For `landed`, the fall speed. For `hit`, the impulse. For `pivoted` and `turned_in_place`, the angle, positive to the right. For a behaviour, its index.";
        let fields = &mut [
            Field { name: "type", doc: "What happened.", value: &mut event_type },
            Field { name: "amount", doc, value: &mut amount },
            Field { name: "action", doc: "For `began`.", value: &mut action },
            Field { name: "reason", doc: "For `released`.", value: &mut reason },
            Field { name: "clip", doc: "For `turned_in_place`.", value: &mut clip },
        ];
        visit(Value::Struct { name: "Event", fields });
    }
}

/// Which turn-in-place clip fits best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnClip {
    /// About 90 degrees.
    Quarter,
    /// About 180 degrees.
    Half,
}

names! { TurnClip { Quarter = "quarter", Half = "half", } }
reflect_enum!(EventType, TurnClip);

/// One frame's events, in order. Read it as a slice.
#[derive(Clone, Copy)]
pub struct Events {
    list: [Event; Self::CAPACITY],
    len: u8,
}

impl Events {
    /// As many as fit in 128 bytes, which are copied inline, with no call to `memcpy`.
    const CAPACITY: usize = 15;

    pub(crate) fn push(&mut self, event: Event) {
        if let Some(slot) = self.list.get_mut(usize::from(self.len)) {
            *slot = event;
            self.len += 1;
        }
    }

    pub(crate) fn push_once(&mut self, event: Event) {
        if !self.contains(&event) {
            self.push(event);
        }
    }

    pub(crate) fn remove(&mut self, event: Event) {
        let all = core::mem::take(self);
        all.iter().filter(|it| **it != event).for_each(|it| self.push(*it));
    }
}

impl Default for Events {
    fn default() -> Self {
        Self { list: [Event::Jumped; Self::CAPACITY], len: 0 }
    }
}

inline_list!(Events, Event);

impl<'a> Extend<&'a Event> for Events {
    fn extend<I: IntoIterator<Item = &'a Event>>(&mut self, events: I) {
        events.into_iter().for_each(|event| self.push(*event));
    }
}
