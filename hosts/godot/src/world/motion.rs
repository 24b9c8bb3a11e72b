//! Motion that Godot does not track: the velocity of an animated area or static body, and a turntable's rotation.

use clamber::{Pose, Quat, Surface, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;

/// The most physics frames between two moves of one animation, which may update at a lower render rate. A move after a
/// longer rest is a teleport, and has no velocity.
const MAX_GAP: u64 = 4;

/// A node's measured motion. Times are in physics frames.
struct Track {
    surface: Surface,
    last_seen: u64,
    last_moved: u64,
    /// The time between its last two moves. Its velocity is held for that long.
    gap: u64,
}

thread_local! {
    static TRACKS: RefCell<HashMap<InstanceId, Track>> = RefCell::default();
    /// Each turntable's accumulated rotation, and the physics frame in which it was last advanced.
    static TURNS: RefCell<HashMap<InstanceId, (Quat, u64)>> = RefCell::default();
}

/// The node's surface at `pose`, with velocities by finite difference. When first seen it is at rest.
pub fn measure(node: &Gd<Node3D>, pose: Pose, is_interpolated: bool) -> Surface {
    let frame = Engine::singleton().get_physics_frames();
    let at_rest = || Track { surface: Surface::new(pose), last_seen: frame, last_moved: frame, gap: 0 };
    TRACKS.with_borrow_mut(|tracks| {
        let track = tracks.entry(node.instance_id()).or_insert_with(at_rest);
        let gap = frame - track.last_moved;
        match frame - track.last_seen {
            0 => {}
            _ if is_interpolated => {}
            2.. => *track = at_rest(),
            _ if pose == track.surface.pose && gap < track.gap => track.last_seen = frame,
            _ if pose == track.surface.pose => (track.surface, track.last_seen) = (Surface::new(pose), frame),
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

/// The rotation that `constant_angular_velocity` has accumulated, while the body's shapes stay still. The core carries
/// a rider by a surface's pose alone, and never casts against that pose, so this is added to it.
pub fn turntable(node: &Gd<Node3D>, rate: Vec3, is_interpolated: bool) -> Quat {
    TURNS.with_borrow_mut(|turns| {
        if rate == Vec3::ZERO || !rate.is_finite() {
            return turns.get(&node.instance_id()).map_or(Quat::IDENTITY, |(turn, _)| *turn);
        }
        let (engine, step) = (Engine::singleton(), rate * node.get_physics_process_delta_time() as f32);
        let frame = engine.get_physics_frames();
        let (turn, last_seen) = turns.entry(node.instance_id()).or_insert((Quat::IDENTITY, frame));
        if !is_interpolated && std::mem::replace(last_seen, frame) != frame {
            *turn = (Quat::from_scaled_axis(step) * *turn).normalize();
        }
        let lag = if is_interpolated { 1.0 - engine.get_physics_interpolation_fraction() as f32 } else { 0.0 };
        Quat::from_scaled_axis(-lag * step) * *turn
    })
}

pub fn forget_unseen_since(frame: u64) {
    TRACKS.with_borrow_mut(|tracks| tracks.retain(|_, track| track.last_seen >= frame));
    TURNS.with_borrow_mut(|turns| turns.retain(|node, _| node.lookup_validity()));
}
