//! Starting, resuming and cancelling a search.

use super::leap::first_gap;
use super::scan::{SearchResult, run_slice};
use crate::frame::modes::Refusal;
use crate::math::heading;
use crate::motion::SweptBody;
use crate::moves::{Origin, Scan, Search, Situation, Stall};
use glam::{Vec2, Vec3};

/// The cosine within which the stick still asks for the same search: 26 degrees.
const SAME_STICK_COS: f32 = 0.9;
/// How long after it fails a search is made again, in seconds.
const RETRY_AFTER: f32 = 0.5;

/// Starts a search if jump was pressed, and a plain leap along `stick` would come to a gap or a jut.
pub fn aim_leap(body: &SweptBody, now: &mut Situation, origin: Origin, stick: Vec2) {
    let (tuning, direction) = (now.senses.tuning, stick.normalize_or(Vec2::Y));
    let is_wanted = now.input.jump && tuning.reach.aims_leaps && tuning.wall.leap_distance > 0.0;
    if !is_wanted || now.stall.search.leap().is_some() {
        return;
    }
    match first_gap(&now.senses, body, origin, direction) {
        Some(along) => {
            now.take_jump();
            now.stall = Stall::searching(direction, true, along);
        }
        // A plain leap does not wait for a search to end.
        None if now.stall.search.is_running() => now.stall = Stall::default(),
        None => {}
    }
}

/// Starts a search along `direction`. If one has already failed that way, returns its refusal and schedules a retry.
pub fn start_if_due(stall: &mut Stall, now: &Situation, direction: Vec2) -> Result<(), Refusal> {
    let is_latched = now.has_crossed && direction.y > 0.0;
    if let Search::Failed { direction: tried, obstacle, ago, retry } = &mut stall.search
        && tried.dot(direction) > SAME_STICK_COS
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

/// Call when a move is blocked along `direction`. It starts a search if one is due.
pub fn note_stall(now: &mut Situation, direction: Vec2) {
    let mut stall = now.stall;
    now.note(start_if_due(&mut stall, now, direction));
    now.stall = stall;
}

/// Call when the body makes progress. It clears a failed search.
pub fn note_progress(now: &mut Situation) {
    if now.stall.search.has_failed() {
        now.stall = Stall::default();
    }
}

/// The next slice of the search, for a walker that is blocked along `inward`. A jump under an overhang restarts it as a
/// leap.
pub fn resume_ground_search(
    stall: &mut Stall,
    body: &SweptBody,
    now: &Situation,
    inward: Vec3,
    is_unblocked: bool,
) -> SearchResult {
    if now.input.jump && now.senses.tuning.reach.aims_leaps && stall.search.obstacle() == Some(Refusal::Overhang) {
        *stall = Stall::searching(Vec2::Y, true, 0);
    } else if is_unblocked && stall.search.leap().is_none() {
        *stall = Stall::default();
    }
    run_slice(stall, body, now, None, inward)
}

/// The next slice of the search, for a move that holds a wall or a ledge. A leap that finds nothing restores the jump
/// press.
pub fn resume_search(body: &SweptBody, now: &mut Situation, origin: Origin) -> SearchResult {
    let (Search::Running(scan) | Search::Failed { retry: Some(scan), .. }) = now.stall.search else {
        return SearchResult::Nothing;
    };
    if !scan.is_leap && now.input.wall_movement.dot(scan.direction) <= 0.0 {
        now.stall = Stall::default();
        return SearchResult::Nothing;
    }
    let mut stall = now.stall;
    let found = heading(body.forward(), body.up()).map(|inward| run_slice(&mut stall, body, now, Some(origin), inward));
    now.stall = if found.is_some() { stall } else { Stall { search: scan.failed(), ..stall } };
    let found = found.unwrap_or(SearchResult::Nothing);
    match found {
        SearchResult::Plan(_) if scan.is_leap => now.tire(now.senses.tuning.stamina.leap_cost),
        SearchResult::Nothing if scan.is_leap => now.input.jump = true,
        _ => {}
    }
    found
}
