//! The velocity of an area, which Godot does not keep.

use clamber::{Pose, Surface, SurfaceId};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;

thread_local! {
    /// Each area that was asked about in this physics frame or the last, and which of those it was.
    static SEEN: RefCell<Vec<(SurfaceId, u64, Pose)>> = RefCell::default();
}

/// An area at `pose`, with the velocities that brought it there from the last frame. At first sight it is at rest.
pub fn measure(id: SurfaceId, pose: Pose, dt: f32) -> Surface {
    let frame = Engine::singleton().get_physics_frames();
    SEEN.with_borrow_mut(|seen| {
        seen.retain(|&(_, when, _)| when + 1 >= frame);
        let at = |when: u64| seen.iter().find(|it| (it.0, it.1) == (id, when)).map(|it| it.2);
        let (before, is_noted) = (at(frame.wrapping_sub(1)), at(frame).is_some());
        seen.extend((!is_noted).then_some((id, frame, pose)));
        before.map_or(Surface::new(pose), |before| Surface::moved(before, pose, dt))
    })
}
