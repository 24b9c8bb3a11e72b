//! Links and waypoints: plain data.

use crate::body::space::Pose;
use crate::config::settings::{Any, Between, FRACTION, Finite, MAX_MAGNITUDE, Nested, Rule, SECONDS, Unit, record};
use crate::error::Error;
use crate::frame::modes::Move;
use crate::moves::inner::Permissions;
use glam::Vec3;

/// How a link begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Technique {
    /// By heading along the link: off an edge, into water, or at something to climb, mantle or vault.
    #[default]
    Push,
    /// With a jump.
    Jump,
    /// With a jump to hang from a ledge.
    Grab,
    /// By lowering the body over an edge.
    ClimbDown,
}

/// A set of [`Move`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct MoveSet(u32);

impl MoveSet {
    /// No move: a walk, a drop or a jump.
    pub const EMPTY: Self = Self(0);

    /// The set with these [`bits`](Self::bits).
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// Bit `i` stands for the `i`th variant of [`Move`].
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// This set, and `action`.
    #[must_use]
    pub const fn with(self, action: Move) -> Self {
        Self(self.0 | 1 << action as u32)
    }

    /// Whether `action` is in it.
    pub const fn contains(self, action: Move) -> bool {
        self.0 & 1 << action as u32 != 0
    }

    /// Whether it has no move.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl core::fmt::Debug for MoveSet {
    fn fmt(&self, formatter: &mut core::fmt::Formatter) -> core::fmt::Result {
        formatter.debug_set().entries(Move::ALL.iter().filter(|&&action| self.contains(action))).finish()
    }
}

const NOT_NEGATIVE: Between = Between(0.0, MAX_MAGNITUDE);

record! {
    /// A one-way off-mesh link. A navmesh needs only `start`, `end` and `cost`. The next four fields give what the link
    /// demands, for a game that weights or filters links. The rest tell a [`Pilot`](super::Pilot) how to cross it.
    pub struct Link in "link" {
        /// Where the soles are at the start.
        start: Vec3 = Vec3::ZERO, with_start(impl Into<Vec3>), Finite;
        /// Where they come to rest.
        end: Vec3 = Vec3::ZERO, with_end(impl Into<Vec3>), Finite;
        /// The distance that the character could run in the same time. It is never less than the straight line, as A*
        /// needs.
        cost: f32 = 0.0, with_cost(f32), NOT_NEGATIVE;
        /// How long it takes, from rest to rest.
        seconds: f32 = 0.0, with_seconds(f32), SECONDS;
        /// The stamina that it needs, as a fraction of full.
        stamina: f32 = 0.0, with_stamina(f32), FRACTION;
        /// The longest fall on the way.
        drop: f32 = 0.0, with_drop(f32), NOT_NEGATIVE;
        /// The moves on the way.
        moves: MoveSet = MoveSet::EMPTY, with_moves(MoveSet), Any;
        /// Which way to head: a unit vector, perpendicular to the up axis.
        direction: Vec3 = Vec3::NEG_Z, with_direction(impl Into<Vec3>), Unit;
        /// How it begins.
        technique: Technique = Technique::Push, with_technique(Technique), Any;
        /// How fast to head that way.
        speed: f32 = 0.0, with_speed(f32), NOT_NEGATIVE;
        /// How far from the start a jump takes off.
        take_off: f32 = 0.0, with_take_off(f32), NOT_NEGATIVE;
        /// Whether to steer for `end`, in the air too, rather than along `direction`.
        is_aimed: bool = false, with_is_aimed(bool), Any;
        /// What climbing to allow.
        permissions: Permissions = Permissions::DEFAULT, with_permissions(Permissions), Nested;
        /// Whether to leap where a climb stalls.
        leaps: bool = false, with_leaps(bool), Any;
        /// Traverse points on a wall, in order. The body climbs to the height of each, then moves sideways to it. On a
        /// ladder it also climbs down to a lower point, and stays there if that is the `end`.
        traverses: [Option<Vec3>; 3] = [None; 3], with_traverses([Option<Vec3>; 3]), Finite;
        /// Whether to climb down after the last traverse point, rather than up.
        descends: bool = false, with_descends(bool), Any;
    }
}

impl Link {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }

    pub(super) fn ends_on_ladder(&self) -> bool {
        self.moves.contains(Move::Ladder) && self.traverses.contains(&Some(self.end))
    }

    /// The same link on geometry that has been moved by `pose`, such as an instance of a prefab.
    #[must_use]
    pub fn transformed(self, pose: &Pose) -> Self {
        Self {
            start: pose.transform_point(self.start),
            end: pose.transform_point(self.end),
            direction: pose.rotation * self.direction,
            traverses: self.traverses.map(|place| place.map(|place| pose.transform_point(place))),
            ..self
        }
    }
}

impl Rule<[Option<Vec3>; 3]> for Finite {
    fn check(&self, field: &'static str, places: &[Option<Vec3>; 3]) -> Result<(), Error> {
        places.iter().try_for_each(|place| self.check(field, place))
    }
}

/// One step of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Waypoint {
    /// Walk straight to this point on the ground, or swim to it.
    Walk(Vec3),
    /// Walk straight to this link's start, and take it.
    Link(Link),
}

impl Waypoint {
    /// Where the walk goes to.
    pub const fn start(&self) -> Vec3 {
        match self {
            Self::Walk(point) => *point,
            Self::Link(link) => link.start,
        }
    }

    /// Where the character is afterwards.
    pub const fn end(&self) -> Vec3 {
        match self {
            Self::Walk(point) => *point,
            Self::Link(link) => link.end,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Walk(point) => Finite.check("waypoint", point),
            Self::Link(link) => link.validate(),
        }
    }
}
