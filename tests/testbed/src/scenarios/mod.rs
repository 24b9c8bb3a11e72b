//! Behaviour that must hold on every host and in every space. Each scenario is written once, and
//! [`scenario_tests!`](crate::scenario_tests) makes tests of them for a host.
//!
//! A default capsule has radius 0.3 and skin 0.02, so it rests with its axis 0.32 from a wall, and climbs at 0.35.

pub mod animation;
pub mod collisions;
pub mod corners;
pub mod edges;
pub mod entries;
pub mod interruptions;
pub mod juts;
pub mod ladders;
pub mod leaps;
pub mod ledges;
pub mod links;
mod list;
pub mod mantles;
pub mod openings;
pub mod platforms;
pub mod swimming;
pub mod traction;
pub mod upsets;
pub mod walking;
pub mod wall_runs;
pub mod walls;

use crate::{Sample, Setup};
use clamber::{Allows, Event, Mode, Move, ReleaseReason};

pub type Scenario = fn(Setup);

/// A surface whose top can be hung from, mantled and stood on, but whose face cannot be climbed.
const ONLY_HOLDS: Allows = Allows::EVERYTHING.without(Allows::CLIMB);

/// Every scenario and its name, for a host that can't run under `cargo test`.
pub const ALL: &[(&str, Scenario)] = crate::scenario_tests!(*);

/// Runs a scenario in every space, and says which one failed.
pub fn run(setup: Setup, scenario: fn(Setup)) {
    for setup in setup.in_every_space() {
        println!("in {:?}", setup.space);
        scenario(setup);
    }
}

fn always(frames: &[Sample], mode: Mode) -> bool {
    frames.iter().all(|frame| frame.mode == mode)
}

fn ever(frames: &[Sample], mode: Mode) -> bool {
    frames.iter().any(|frame| frame.mode == mode)
}

fn count(frames: &[Sample], event: Event) -> usize {
    frames.iter().filter(|frame| frame.has(event)).count()
}

fn began(kind: Move) -> impl Fn(&Sample) -> bool {
    move |frame| frame.has(Event::Began(kind))
}

fn released(reason: ReleaseReason) -> impl Fn(&Sample) -> bool {
    move |frame| frame.has(Event::Released(reason))
}

/// The minimum and maximum of `of` over the frames.
fn range(frames: &[Sample], of: impl Fn(&Sample) -> f32) -> (f32, f32) {
    frames.iter().map(of).fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

/// The furthest that either end of the capsule gets from its position in the first frame.
fn wander(frames: &[Sample]) -> f32 {
    range(frames, |frame| frame.lower.distance(frames[0].lower).max(frame.upper.distance(frames[0].upper))).1
}
