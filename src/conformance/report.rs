//! What the kit found, in plain words.

use crate::{Sweep, Vec3};
use core::fmt;

/// The likely reason for a wrong answer. Printed, it says what to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is explained by its text")]
pub enum Cause {
    Missed,
    PastTheEnd,
    NotTheNearest,
    FractionForDistance,
    Early,
    Late,
    FlippedNormal,
    LocalNormal,
    UnscaledNormal,
    WrongNormal,
    WrongPoint,
    OverlapNotReported,
    WrongDepth,
    Margin,
    OwnCollider,
    Sensor,
    WrongAllows,
    UnstableId,
    SharedId,
    ReusedId,
    NoSurface,
    StaleWorld,
    WrongPose,
    WrongVelocity,
    WrongFriction,
    MovingNotListed,
    WrongWater,
    WrongMass,
    WrongInertia,
    DynamicNotListed,
    FilterIgnored,
    WrongImpulse,
    GatherDiffers,
}

impl Cause {
    /// The number of the rule of the [contract](crate::SpatialQuery) that it breaks.
    pub fn rule(self) -> u8 {
        self.explained().0
    }

    fn explained(self) -> (u8, &'static str) {
        match self {
            Self::Missed => (
                1,
                "the cast passes through a solid. Check its layers, its length, and that the engine's queries were brought up to date",
            ),
            Self::PastTheEnd => (1, "the cast goes further than `max_distance`"),
            Self::NotTheNearest => (1, "the adapter gives the first hit that it finds, and not the nearest"),
            Self::FractionForDistance => {
                (1, "a fraction of the cast is given for the distance. Multiply it by `max_distance`")
            }
            Self::Early => (
                3,
                "the hit is too early. Take any margin off the cast, and check the capsule's size: `a` and `b` are the centres of its spheres",
            ),
            Self::Late => (
                1,
                "the hit is too late. Check the capsule's size and its rotation: it may lie any way, or be a sphere",
            ),
            Self::FlippedNormal => (1, "the normal is flipped. It must point back at the caster"),
            Self::LocalNormal => (1, "the normal is in the collider's local space. Rotate it into the world"),
            Self::UnscaledNormal => (1, "the normal is not of length 1"),
            Self::WrongNormal => {
                (1, "the normal is not the contact's. On an edge it points at the capsule's axis, and is no face's")
            }
            Self::WrongPoint => (
                1,
                "the point is not on the surface, in world space. It may be the capsule's position, or a local point",
            ),
            Self::OverlapNotReported => (
                2,
                "a sweep that starts in a collider is not reported as an overlap. Many engines skip such colliders, so test for overlap first",
            ),
            Self::WrongDepth => {
                (2, "the depth is not the deepest overlap's, as a positive length. It may be off by half at most")
            }
            Self::Margin => {
                (3, "a capsule that only comes close is taken to touch. Take out any margin or contact offset")
            }
            Self::OwnCollider => (3, "the character's own collider is not skipped"),
            Self::Sensor => (3, "sensors are not skipped"),
            Self::WrongAllows => {
                (5, "what the surface allows is wrong. By default it is everything, and an unclimbable one lacks CLIMB")
            }
            Self::UnstableId => (
                6,
                "the id of one piece changes between casts or frames. Use the collider's handle, not a triangle's index or a counter",
            ),
            Self::SharedId => (6, "two pieces have one id"),
            Self::ReusedId => {
                (6, "a removed piece's id still answers, or was given to a new one. Put a generation in the id")
            }
            Self::NoSurface => (6, "`surface` does not know an id that a hit gave"),
            Self::StaleWorld => (
                7,
                "casts see a moved piece where it was. Move platforms, and update the engine's queries, before characters",
            ),
            Self::WrongPose => (
                7,
                "the pose from `surface` does not move with the piece. Check the order of the quaternion's parts: x, y, z, w",
            ),
            Self::WrongVelocity => (
                7,
                "the velocities from `surface` are wrong. They are in world space, about the pose's origin, in radians a second",
            ),
            Self::WrongFriction => {
                (5, "`friction` is wrong. It is 1 on a surface that is not marked, whatever the engine's own default")
            }
            Self::MovingNotListed => (
                7,
                "`moving_surfaces` leaves out a moving piece that reaches into the ball, though its origin is outside",
            ),
            Self::WrongWater => (
                1,
                "`water` is wrong. Inside a marked volume it gives the length up to its top, its current, and an id that `surface` knows. Elsewhere it gives none",
            ),
            Self::WrongMass => (
                8,
                "`dynamic_body` is wrong. It gives a dynamic body's mass and its centre in the world, and none for any other",
            ),
            Self::WrongInertia => (8, "the inertia is wrong. It is the inverse of the tensor, in the world's axes"),
            Self::DynamicNotListed => {
                (8, "`dynamic_surfaces` leaves out a dynamic body that is at rest and reaches into the ball")
            }
            Self::GatherDiffers => (
                9,
                "a cast at what `gather` lists gives another answer than the adapter's own. List the same colliders, poses and marks, and cast by the functions in `clamber::gather`",
            ),
            Self::FilterIgnored => (8, "a sweep does not obey its filter"),
            Self::WrongImpulse => (
                8,
                "a contact's impulse is not applied once, at its point. That is in the world, and no offset from the body",
            ),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.explained().1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Words(&'static str),
    Number(&'static str, f32),
    Vector(&'static str, Vec3),
    Id(u64),
    Answer(Sweep),
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => formatter.write_str(words),
            Self::Number(name, number) => write!(formatter, "{name} {number:.4}"),
            Self::Vector(name, vector) => write!(formatter, "{name} {vector:.3}"),
            Self::Id(id) => write!(formatter, "id {id}"),
            Self::Answer(Sweep::Clear) => formatter.write_str("nothing"),
            Self::Answer(Sweep::Hit(hit)) => write!(formatter, "a hit at distance {:.4}", hit.distance),
            Self::Answer(Sweep::Overlap(overlap)) => write!(formatter, "an overlap of depth {:.4}", overlap.depth),
        }
    }
}

/// The first wrong answer that had one cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub(super) cause: Cause,
    pub(super) question: [&'static str; 2],
    pub(super) expected: Value,
    pub(super) actual: Value,
    pub(super) count: u32,
}

impl Finding {
    /// The likely reason.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, question: [cast, target], expected, actual, count } = self;
        writeln!(formatter, "Rule {} fails, in {count} of the checks. For {cast} {target}:", cause.rule())?;
        write!(formatter, "  expected {expected}, but got {actual}.\n  Likely cause: {cause}.")
    }
}

/// All that the kit found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// One for each cause.
    findings: [Option<Finding>; Cause::GatherDiffers as usize + 1],
    checks: u32,
    pub(super) is_whole: bool,
}

impl Report {
    pub(super) fn new() -> Self {
        Self { findings: [None; _], checks: 0, is_whole: false }
    }

    pub(super) fn add(&mut self, failure: Option<Finding>) {
        self.checks += 1;
        let Some(new) = failure else { return };
        if let Some(slot) = self.findings.iter_mut().find(|slot| slot.is_none_or(|old| old.cause == new.cause)) {
            slot.get_or_insert(new).count += 1;
        }
    }

    /// Whether every stage has been checked, and nothing was wrong.
    pub fn passed(&self) -> bool {
        self.is_whole && self.findings().next().is_none()
    }

    /// What was wrong, in the order that it was found. Fix the first one first.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().flatten()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings().try_for_each(|finding| writeln!(formatter, "{finding}"))?;
        let passed = self.checks - self.findings().map(|finding| finding.count).sum::<u32>();
        let unfinished = if self.is_whole { "" } else { " Some stages have not been checked." };
        write!(formatter, "{passed} of {} checks pass.{unfinished}", self.checks)
    }
}
