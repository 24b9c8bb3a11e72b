//! The grid of places that a search tries, and the order that it tries them in.

use super::evaluate::SearchContext;
use crate::moves::Candidate;
use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};

/// The step out from the wall, in radii. The body passes a jut with no more than this to spare.
const OUT_STEP: f32 = 0.7;
/// The grid steps in a sideways transfer between a ledge and a wall, with no jump: the body's width, and one more.
const SIDE_STEPS: u8 = 3;
/// The most steps of any kind, whatever the settings.
const MAX_STEPS: f32 = 24.0;

/// A sideways offset or a yaw of the search, to get past a bracket or out of a corner.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    /// To the right, in radii.
    pub shift: f32,
    /// About the up axis, in radians.
    pub turn: f32,
}

impl Side {
    const ALL: [Self; 9] = [
        Self { shift: 0.0, turn: 0.0 },
        Self { shift: 1.4, turn: 0.0 },
        Self { shift: -1.4, turn: 0.0 },
        Self { shift: 0.0, turn: FRAC_PI_4 },
        Self { shift: 0.0, turn: -FRAC_PI_4 },
        Self { shift: 0.0, turn: FRAC_PI_2 },
        Self { shift: 0.0, turn: -FRAC_PI_2 },
        Self { shift: 2.8, turn: 0.0 },
        Self { shift: -2.8, turn: 0.0 },
    ];

    pub fn of(candidate: Candidate) -> Self {
        Self::ALL.get(usize::from(candidate.side)).copied().unwrap_or_default()
    }
}

/// Which of a candidate's indices to increment next.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    Inward,
    Along,
    /// The way along is blocked here, so try the same distance from further out.
    Out,
    Side,
}

impl Axis {
    pub fn after(self, at: Candidate) -> Candidate {
        match self {
            Self::Inward => Candidate { inward: at.inward.saturating_add(1), ..at },
            Self::Along => Candidate { along: at.along + 1, inward: 0, ..at },
            Self::Out => Candidate { out: at.out.saturating_add(1), inward: 0, ..at },
            Self::Side => Candidate { side: at.side + 1, out: 0, along: 1, inward: 0 },
        }
    }
}

/// The grid's size: the number of sides, and the last index out and along.
pub(super) struct Grid {
    pub sides: u8,
    pub out: u8,
    pub along: u8,
    /// The deepest jut that is passed.
    jut: f32,
}

impl Grid {
    pub fn of(context: &SearchContext) -> Self {
        let (tuning, radius) = (context.now.senses.tuning, context.now.senses.capsule.radius);
        let steps = |length: f32, step: f32| (length / step).clamp(0.0, MAX_STEPS);
        let is_sideways = context.is_side_transfer();
        let jut = match () {
            _ if context.is_leap => tuning.reach.leap_jut,
            _ if is_sideways => tuning.reach.jut.min(tuning.wall.bump_height),
            _ => tuning.reach.jut,
        };
        let leap = tuning.wall.leap_distance + tuning.limbs.arm_reach;
        let along = steps(if context.is_leap { leap } else { tuning.reach.height }, context.step()) as u8;
        Self {
            sides: match () {
                _ if is_sideways && !tuning.reach.joins_ledges => 0,
                _ if context.goes_up() && jut > 0.0 => Side::ALL.len() as u8,
                _ => 1,
            },
            out: if jut > 0.0 { steps(jut, OUT_STEP * radius) as u8 + 1 } else { 0 },
            along: if is_sideways { SIDE_STEPS } else { along },
            jut,
        }
    }

    /// How far a candidate is out from the wall.
    pub fn distance_out(&self, context: &SearchContext, at: Candidate) -> f32 {
        let senses = &context.now.senses;
        (f32::from(at.out) * OUT_STEP * senses.capsule.radius).min(self.jut + senses.body.skin)
    }
}
