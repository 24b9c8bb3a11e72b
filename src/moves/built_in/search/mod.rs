//! The search for the next hold: past a jut, over a thin top, into an opening, or across a gap.
//!
//! The body is swept out from the wall, along the stick, and back in. Nothing here knows one kind of trim from another.
//! It runs only while the body is stopped or asked to leap, and a slice at a time, within a step's casts.
//!
//! | Stage | In |
//! |---|---|
//! | Generate candidates, nearest first | `candidates` |
//! | Sweep the way to one | `path` |
//! | Classify what the body can do there | `perch` |
//! | Score that, and choose the next | `scan` |

mod candidates;
mod driver;
mod leap;
mod path;
mod perch;
mod scan;

pub(super) use driver::{aim_leap, go_on, go_on_from_ground, note_progress, note_stall, start_if_due};
pub(super) use scan::Found;
