//! Motion that Godot does not keep: of an area or a static body that is animated, and of a turntable.

use clamber::{Pose, Quat, Surface, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;

/// The most physics frames between two moves of one animation, which may play at the slower rate of drawing. A move after a longer
/// rest puts the node in a new place, and has no velocity.
const MAX_GAP: u64 = 4;

/// The fields that are whole numbers count physics frames.
struct Track {
    surface: Surface,
    seen: u64,
    moved: u64,
    gap: u64,
}

thread_local! {
    static TRACKS: RefCell<HashMap<InstanceId, Track>> = RefCell::default();
    /// How far each turntable has gone round, and the frame of that.
    static TURNS: RefCell<HashMap<InstanceId, (Quat, u64)>> = RefCell::default();
}

/// A node at `pose`, with the velocities that brought it there. At first sight it is at rest.
pub fn measure(node: &Gd<Node3D>, pose: Pose, is_drawn: bool) -> Surface {
    let frame = Engine::singleton().get_physics_frames();
    let at_rest = || Track { surface: Surface::new(pose), seen: frame, moved: frame, gap: 0 };
    TRACKS.with_borrow_mut(|tracks| {
        let track = tracks.entry(node.instance_id()).or_insert_with(at_rest);
        let gap = frame - track.moved;
        match frame - track.seen {
            0 => {}
            _ if is_drawn => {}
            2.. => *track = at_rest(),
            _ if pose == track.surface.pose && gap < track.gap => track.seen = frame,
            _ if pose == track.surface.pose => (track.surface, track.seen) = (Surface::new(pose), frame),
            _ if gap > MAX_GAP => *track = at_rest(),
            _ => {
                let seconds = gap as f32 * node.get_physics_process_delta_time() as f32;
                *track = Track { surface: Surface::moved(track.surface.pose, pose, seconds), gap, ..at_rest() };
            }
        }
        let mut surface = track.surface;
        surface.pose = pose;
        surface
    })
}

/// How far `constant_angular_velocity` has turned a body's skin. The core carries a rider by a surface's pose alone, and never casts
/// against that, so the turn is added to the pose.
pub fn turntable(node: &Gd<Node3D>, rate: Vec3, is_drawn: bool) -> Quat {
    TURNS.with_borrow_mut(|turns| {
        if rate == Vec3::ZERO || !rate.is_finite() {
            return turns.get(&node.instance_id()).map_or(Quat::IDENTITY, |(turn, _)| *turn);
        }
        let (engine, step) = (Engine::singleton(), rate * node.get_physics_process_delta_time() as f32);
        let frame = engine.get_physics_frames();
        let (turn, seen) = turns.entry(node.instance_id()).or_insert((Quat::IDENTITY, frame));
        if !is_drawn && std::mem::replace(seen, frame) != frame {
            *turn = (Quat::from_scaled_axis(step) * *turn).normalize();
        }
        let lag = if is_drawn { 1.0 - engine.get_physics_interpolation_fraction() as f32 } else { 0.0 };
        Quat::from_scaled_axis(-lag * step) * *turn
    })
}

pub fn forget_unseen_since(frame: u64) {
    TRACKS.with_borrow_mut(|tracks| tracks.retain(|_, track| track.seen >= frame));
    TURNS.with_borrow_mut(|turns| turns.retain(|node, _| node.lookup_validity()));
}
