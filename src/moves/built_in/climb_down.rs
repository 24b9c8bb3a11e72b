//! Lowering the body over a top edge.

use super::catch::{clear_start, wanted_heading};
use crate::math::heading;
use crate::modes::{Move, Refusal};
use crate::motion::{Guide, Route, Shell, SweptBody, slide};
use crate::moves::{Plan, Situation, Then};
use crate::query::{Allows, Hit, Probe};
use crate::sense::{Lip, Senses, feel_wall, hang_center, hangs_from, lower_forearm};
use glam::{Vec2, Vec3};

/// The cosine within which a wall is the one under the edge: 60 degrees.
const SAME_WALL: f32 = 0.5;

/// Over an edge ahead, or else one behind.
pub(super) fn propose(body: &SweptBody, now: &Situation) -> Result<Plan, Refusal> {
    Refusal::NotWanted.unless(now.input.let_go && body.is_grounded())?;
    let (start, direction) = (clear_start(&now.senses, body)?, wanted_heading(body, now));
    now.check_stamina()?;
    plan(body, now, &start, direction).or_else(|refusal| plan(body, now, &start, -direction).map_err(|_| refusal))
}

/// The probe chain goes out along `outward`, down, and back to the wall.
fn find_edge(senses: &Senses, start: &Shell, outward: Vec3) -> Result<(Lip, Hit), Refusal> {
    let (up, reach) = (senses.up, 2.0 * start.radius + senses.tuning.entry.max_reach);
    let below = start.radius + 0.5 * senses.tuning.wall.bump_height;
    Refusal::Blocked.unless(senses.ray(Probe::Ledge, start.lower(), outward, reach).is_none())?;
    let out = start.lower() + outward * reach;
    Refusal::NothingToHold.unless(senses.ray(Probe::Ledge, out, -up, below + start.radius).is_none())?;
    let face = [start.radius + 0.5 * senses.fist(), below, below + start.radius].into_iter().find_map(|below| {
        let hit = senses.ray(Probe::Ledge, out - up * below, -outward, reach + start.radius);
        hit.filter(|hit| !senses.is_level(hit.normal))
    });
    let face = face.ok_or(Refusal::NothingToHold)?;
    let inward = heading(-face.normal, up).ok_or(Refusal::NothingToHold)?;
    let origin = face.point + up * senses.rise(face.point, start.lower()) - inward * senses.fist();
    let top = lower_forearm(senses, origin, inward, start.radius, 2.0 * start.radius).hit().ok_or(Refusal::Blocked)?;
    Ok((Lip { point: face.point + up * senses.rise(face.point, top.point), inward, normal: top.normal }, top))
}

fn plan(body: &SweptBody, now: &Situation, start: &Shell, outward: Vec3) -> Result<Plan, Refusal> {
    let (senses, up) = (&now.senses, now.senses.up);
    let (lip, top) = find_edge(senses, start, outward)?;
    let mut shell = start.at(hang_center(senses, &lip));
    shell.center +=
        up * (senses.rise(shell.center, start.center) + senses.rise(senses.soles(start), lip.point).max(0.0));
    Refusal::Blocked.unless(senses.can_reach(Probe::Route, start, shell.center))?;
    let route = Route::starting_at(body.center()).across_to(shell.center)?;
    let drop = hang_center(senses, &lip) - shell.center;
    let slid = slide(senses, &mut shell, drop, Guide::Fall).ok_or(Refusal::Blocked)?;
    let underfoot = || senses.sweep(Probe::Route, &shell, -up, senses.body.skin).hit();
    Refusal::TooLow.unless(slid.floor.is_none() && underfoot().is_none_or(|hit| !senses.is_floor(&hit)))?;

    let rotation = body.facing(lip.inward);
    let grip =
        feel_wall(senses, &shell, rotation, Vec2::ZERO).ok().filter(|grip| grip.normal.dot(lip.inward) < -SAME_WALL);
    let can_hang = now.may_hang()
        && top.allows.contains(Allows::HANG)
        && senses.is_level(top.normal)
        && hangs_from(senses, &lip, shell.center);
    let (then, surface) = match grip.filter(|_| now.may_climb() && !(now.input.grab && can_hang)) {
        Some(grip) => (Then::Wall(grip.normal), grip.surface),
        None if can_hang => (Then::Hang, top.surface),
        None if now.may_climb() || now.may_hang() => return Err(Refusal::Unclimbable),
        None => return Err(Refusal::NotPermitted),
    };
    let plan =
        Plan::new(Move::ClimbDown, route.to(shell.center)?, rotation, senses.tuning.ledge.climb_down_time, surface);
    Ok(plan.with_lip(lip).with_then(then))
}
