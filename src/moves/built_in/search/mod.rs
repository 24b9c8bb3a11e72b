//! The search for the next hold: past a jut, over a thin top, into an opening, or across a gap.
//!
//! The body is swept out from the wall, along the stick, and back in, so no kind of trim needs a special case. The
//! search runs only while the body is blocked or asked to leap, and is time-sliced to fit each step's query budget.
//!
//! | Stage | In |
//! |---|---|
//! | Generate candidates, nearest first | `candidates` |
//! | Sweep the way to one | `path` |
//! | Classify what the body can do there | `evaluate` |
//! | Score that, and choose the next | `scan` |

mod candidates;
mod driver;
mod evaluate;
mod leap;
mod path;
mod scan;

pub(super) use driver::{aim_leap, note_progress, note_stall, resume_ground_search, resume_search, start_if_due};
pub(super) use scan::SearchResult;
