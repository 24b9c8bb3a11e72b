//! When a search starts, goes on and is dropped.

use super::leap::first_break;
use super::scan::{Found, slice};
use crate::frame::modes::Refusal;
use crate::math::heading;
use crate::motion::SweptBody;
use crate::moves::{Origin, Scan, Search, Situation, Stall};
use glam::{Vec2, Vec3};

/// The cosine within which the stick still asks for the same search: 26 degrees.
const SAME_PUSH: f32 = 0.9;
/// How long after it fails a search is made again, in seconds.
const RETRY_AFTER: f32 = 0.5;

/// Starts a search if jump was pressed, and a plain leap along `stick` would come to a gap or a jut.
pub fn aim_leap(body: &SweptBody, now: &mut Situation, origin: Origin, stick: Vec2) {
    let (tuning, direction) = (now.senses.tuning, stick.normalize_or(Vec2::Y));
    let is_wanted = now.input.jump && tuning.reach.aims_leaps && tuning.wall.leap_distance > 0.0;
    if !is_wanted || now.stall.search.leap().is_some() {
        return;
    }
    match first_break(&now.senses, body, origin, direction) {
        Some(along) => {
            now.take_jump();
            now.stall = Stall::searching(direction, true, along);
        }
        // A plain leap does not wait for a search to end.
        None if now.stall.search.is_running() => now.stall = Stall::default(),
        None => {}
    }
}

/// Starts a search along `direction`, unless one has failed that way. Then it gives the reason, and retries in time.
pub fn start_if_due(stall: &mut Stall, now: &Situation, direction: Vec2) -> Result<(), Refusal> {
    let is_latched = now.has_crossed && direction.y > 0.0;
    if let Search::Failed { direction: tried, obstacle, ago, retry } = &mut stall.search
        && tried.dot(direction) > SAME_PUSH
    {
        *ago = (*ago + now.dt).min(RETRY_AFTER);
        *retry = retry.or((*ago == RETRY_AFTER && !is_latched).then(|| Scan::new(direction, false, 0)));
        return obstacle.map_or(Ok(()), Err);
    }
    if !(stall.search.is_running() || is_latched) {
        *stall = Stall::searching(direction, false, 0);
    }
    Ok(())
}

/// Says that a move can't take the body on along `direction`.
pub fn note_stall(now: &mut Situation, direction: Vec2) {
    let mut stall = now.stall;
    now.note(start_if_due(&mut stall, now, direction));
    now.stall = stall;
}

/// Says that the body has got somewhere, so that a failed search no longer counts.
pub fn note_progress(now: &mut Situation) {
    if now.stall.search.has_failed() {
        now.stall = Stall::default();
    }
}

/// The next slice of the search, for a walker that something along `inward` has stopped. A jump tries again further out.
pub fn go_on_from_ground(
    stall: &mut Stall,
    body: &SweptBody,
    now: &Situation,
    inward: Vec3,
    has_got_away: bool,
) -> Found {
    if now.input.jump && now.senses.tuning.reach.aims_leaps && stall.search.obstacle() == Some(Refusal::Overhang) {
        *stall = Stall::searching(Vec2::Y, true, 0);
    } else if has_got_away && stall.search.leap().is_none() {
        *stall = Stall::default();
    }
    slice(stall, body, now, None, inward)
}

/// The next slice of the search, for a move that holds a wall or a ledge. A leap that finds nothing gives its press back.
pub fn go_on(body: &SweptBody, now: &mut Situation, origin: Origin) -> Found {
    let (Search::Running(scan) | Search::Failed { retry: Some(scan), .. }) = now.stall.search else {
        return Found::Nothing;
    };
    if !scan.is_leap && now.input.wall_movement.dot(scan.direction) <= 0.0 {
        now.stall = Stall::default();
        return Found::Nothing;
    }
    let mut stall = now.stall;
    let found = heading(body.forward(), body.up()).map(|inward| slice(&mut stall, body, now, Some(origin), inward));
    now.stall = if found.is_some() { stall } else { Stall { search: scan.failed(), ..stall } };
    let found = found.unwrap_or(Found::Nothing);
    match found {
        Found::Plan(_) if scan.is_leap => now.tire(now.senses.tuning.stamina.leap_cost),
        Found::Nothing if scan.is_leap => now.input.jump = true,
        _ => {}
    }
    found
}
