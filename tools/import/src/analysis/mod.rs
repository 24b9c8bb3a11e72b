//! From a take to the keyframes of a role: its floor, loop, root motion and contacts, and the parts that can be used.

mod contacts;
mod cycle;
mod holds;
mod looping;
mod piece;
mod root;
mod signal;
mod timed;
mod usable;

pub(crate) use piece::Piece;

use crate::tag::Tag;
use crate::take::Take;
use clamber::Vec3;
use clamber::animation::Role;
use clamber::animation::layout::{Keyframe, MAX_MOVE_FRAMES};
use root::Root;
use signal::{quantile, smoothed};

/// The floor is this quantile of the lowest sole's height, not its minimum: clips dip a toe, and captures are noisy.
const FLOOR_QUANTILE: f32 = 0.15;
/// A clip whose floor is further than this from its rest pose's, in leg lengths, is moved to that floor whatever its
/// role.
const MAX_FLOOR_OFFSET: f32 = 0.6;
/// Shoulders under this fraction of their standing height count as crouched. A sprinter's are at about 0.9.
const CROUCHED_STATURE: f32 = 0.8;
/// The time that stature is smoothed over, in seconds, so that the dip of a pivot is no crouch.
const STATURE_TIME: f32 = 0.3;

pub(crate) fn is_on_foot(role: Role) -> bool {
    matches!(role, Role::Ground | Role::Crouch)
}

/// The error says why the clip can't have that role.
pub(crate) fn analyse(take: &Take, tag: &Tag) -> Result<Vec<Piece>, &'static str> {
    let (role, last) = (tag.role, take.samples.len() - 1);
    let [first, end] = tag.span.map_or([0, last], |span| span.map(|time| take.frames(time).min(last)));
    let (take, start) = (take.part(first..end + 1), first as f32 / take.rate);
    let piece = match role {
        _ if role.is_timed() => timed::piece(take, tag, start)?,
        _ if role.is_on_holds() => cycle::piece(take, tag, start)?,
        _ => {
            return Some(analyse_locomotion(take, role))
                .filter(|it| !it.is_empty())
                .ok_or("it is too short, or never on its feet");
        }
    };
    if piece.keyframes.len() > MAX_MOVE_FRAMES { Err("it is longer than 30 s: give its span") } else { Ok(vec![piece]) }
}

/// Analyses a clip with no lip or holds: a gait, a jump, a swim and so on.
pub(crate) fn analyse_locomotion(mut take: Take, role: Role) -> Vec<Piece> {
    let floor = quantile(take.samples.iter().map(|sample| sample.clearance()), FLOOR_QUANTILE);
    if is_on_foot(role) || role == Role::Land || floor.abs() > MAX_FLOOR_OFFSET {
        take.raise(-floor);
    }
    let loops = !matches!(role, Role::Jump | Role::Land) && looping::close(&mut take, false);
    match role {
        _ if is_on_foot(role) && !loops => {
            let parts = usable::between_glitches(&take).into_iter().map(|frames| take.part(frames));
            parts.flat_map(|part| usable::on_foot(&part, &piece(&part, role, false))).collect()
        }
        Role::Jump => vec![usable::flight(piece(&take, role, loops))],
        Role::Land => vec![usable::from_impact(piece(&take, role, loops))],
        _ => vec![piece(&take, role, loops)],
    }
}

/// A loop's last sample is its first again.
fn piece(take: &Take, role: Role, loops: bool) -> Piece {
    let root = Root::find(take, loops, is_on_foot(role) || role == Role::WallRun);
    let contacts = contacts::detect(take, &root, loops);
    let strides = contacts::strides(&contacts, &root, take.rate, loops);
    let statures =
        smoothed(&take.samples.iter().map(|sample| sample.stature).collect::<Vec<_>>(), STATURE_TIME * take.rate);
    let keyframe = |frame: usize| {
        let mut pose = take.samples[frame].pose;
        pose.shift(-root.positions[frame]);
        pose.turn(-root.headings[frame]);
        if matches!(role, Role::Jump | Role::Fall) {
            // The capsule does the rising.
            pose.shift(Vec3::NEG_Y * pose.hips.y.max(0.0));
        }
        Keyframe {
            pose,
            velocity: root.local_velocity(frame),
            turn_rate: root.turn_rates[frame],
            contacts: [contacts[0][frame], contacts[1][frame]],
            stride: strides[frame],
            // An authored loop is what its name says, however low it runs or high it creeps.
            crouched: if root.is_steady { role == Role::Crouch } else { statures[frame] < CROUCHED_STATURE },
            ..Keyframe::default()
        }
    };
    let frames = (take.samples.len() - usize::from(loops)).max(1);
    Piece { loops, rate: take.rate, keyframes: (0..frames).map(keyframe).collect(), ..Piece::default() }
}
