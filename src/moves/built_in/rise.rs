//! The first part of a mantle or a vault: up to the lip.

use crate::frame::modes::Refusal;
use crate::motion::{QueryCapsule, Route, SweptBody};
use crate::query::Probe;
use crate::sense::{Ledge, Senses};

/// Fractions of the rise at which a route may bend round a bulge, nearest to the wall first.
const BENDS: [f32; 3] = [0.4, 0.6, 0.8];

/// A route to just before the lip, with the soles `clearance` above it: straight if it can be, or else by way of
/// the foot of the face, stepping out round anything that juts.
pub(super) fn rise_to(
    senses: &Senses,
    body: &SweptBody,
    ledge: &Ledge,
    clearance: f32,
) -> Result<(Route, QueryCapsule), Refusal> {
    let (up, Ledge { lip, start, at_face, .. }) = (senses.up, *ledge);
    let rise = (senses.rise(senses.soles(&start.at(at_face)), lip.point) + clearance).max(0.0);
    let to_lip = (lip.point - at_face).dot(lip.inward) - start.radius - 2.0 * senses.slop;
    let route = Route::starting_at(body.center()).to(start.center)?;
    let is_clear = |from, to| senses.has_clear_path(Probe::Route, &start.at(from), to);

    let before_lip = at_face + lip.inward * to_lip + up * rise;
    if is_clear(start.center, before_lip) {
        return Ok((route.to(before_lip)?, start.at(before_lip)));
    }
    for bend in BENDS.into_iter().filter(|_| to_lip > 0.0).map(|fraction| at_face + up * (rise * fraction)) {
        if is_clear(bend, before_lip) && is_clear(start.center, bend) {
            return Ok((route.to(bend)?.to(before_lip)?, start.at(before_lip)));
        }
    }
    let by_way_of = |step_out: f32| {
        let foot = at_face + lip.inward * (to_lip.min(0.0) - step_out);
        let above = foot + up * rise;
        Refusal::Blocked.unless(is_clear(start.center, foot) && is_clear(foot, above))?;
        Ok((route.to(foot)?.to(above)?, start.at(above)))
    };
    by_way_of(0.0).or_else(|_: Refusal| by_way_of(senses.tuning.wall.bump_height + senses.body.skin))
}
