//! Tucking into a window or a crawlspace.

use super::mantle::plan_mantle;
use super::vault::plan_vault;
use crate::frame::modes::{Move, Refusal};
use crate::motion::{QueryCapsule, SweptBody};
use crate::moves::{Plan, Profile, Situation};
use crate::query::{Allows, Probe, Sweep};
use crate::sense::{Lip, LipSearch, Senses, find_lip, measure_ledge};
use glam::Vec3;

/// How far an opening must go in, in radii. Any less is a blind recess, with no way on and no room to turn.
const MIN_DEPTH: f32 = 4.0;
/// The height of the first ray, in tucked heights. The rest are one tucked height apart, so that no opening is missed.
const FIRST_RAY_HEIGHT: f32 = 0.55;
/// The clearance that a standing body needs to mantle in, in skins: one at each end, and one to clear the sill.
const HEADROOM: f32 = 3.0;
/// The most rays, whatever the settings.
const MAX_RAYS: u8 = 4;

/// Plans a tuck into an opening that is too low to stand in. `face` is a point on the wall, and the body enters at
/// `speed` along the horizontal `inward`.
pub fn plan_opening(body: &SweptBody, now: &Situation, face: Vec3, inward: Vec3, speed: f32) -> Result<Plan, Refusal> {
    enter_opening(body, now, face, inward, speed, Allows::NOTHING)
}

/// The same, as if its sill also allowed what is `granted`.
pub(super) fn enter_opening(
    body: &SweptBody,
    now: &Situation,
    face: Vec3,
    inward: Vec3,
    speed: f32,
    granted: Allows,
) -> Result<Plan, Refusal> {
    let height = now.input.tuck_height.filter(|_| now.senses.tuning.reach.enters_openings).ok_or(Refusal::NotWanted)?;
    let (mut tucked, standing) = (now.senses, now.senses.capsule);
    tucked.capsule.height = height.max(2.0 * standing.radius);
    Refusal::NotWanted.unless(tucked.capsule.height < standing.height)?;
    let (senses, up, height) = (&tucked, tucked.up, tucked.capsule.height);
    let upright = now.senses.upright_capsule(body.center());
    let (soles, max_height) = (senses.soles(&upright), senses.tuning.ledge.mantle_height);

    let ray_heights = (0..MAX_RAYS)
        .map(|index| (FIRST_RAY_HEIGHT + f32::from(index)) * height)
        .take_while(|rise| *rise < max_height + height);
    let mut refusal = Refusal::NotWanted;
    for rise in ray_heights {
        let column = soles + up * rise;
        let depth = (face - column).dot(inward) + MIN_DEPTH * standing.radius;
        if senses.ray(Probe::Obstacle, column, inward, depth).is_some_and(|hit| !senses.is_walkable(hit.normal)) {
            continue;
        }
        let lowest = (rise - height).max(-senses.body.skin);
        let found = find_lip(senses, &LipSearch::new(column, face, inward), soles + up * lowest, rise - lowest);
        let Ok((lip, top)) = found else { continue };
        let top = top.with_allows(top.allows | granted);
        // A floor that continues into the opening has no edge, so put the lip in the plane of the face.
        let is_floor = senses.rise(soles, lip.point) < senses.probe_radius();
        let point = if is_floor { lip.point + inward * (face - lip.point).dot(inward) } else { lip.point };
        let half = up * (0.5 * (standing.height + HEADROOM * senses.body.skin - height));
        let head = QueryCapsule {
            center: column + up * (senses.rise(column, point) + height) + half,
            half,
            radius: senses.probe_radius(),
        };
        let has_lintel = || senses.sweep(Probe::Obstacle, &head, inward, depth) != Sweep::Clear;
        if senses.rise(soles, point) > max_height || !top.allows.contains(Allows::MANTLE) || !has_lintel() {
            continue;
        }
        let lip = centered(senses, Lip::new(point, lip.inward, lip.normal), column)?;

        // It tucks about its centre, unless that would lift the soles over the sill.
        let mut start = senses.upright_capsule(body.center());
        start.center += up * senses.rise(senses.soles(&start), lip.point).min(0.0);
        let before_lip = lip.point - inward * senses.wall_distance();
        let at_face = before_lip + up * senses.rise(before_lip, start.center);
        let at_face = at_face - inward * (at_face - start.center).dot(inward).min(0.0);
        let ledge = measure_ledge(senses, (lip, top), start, at_face);
        let is_low = senses.rise(soles, lip.point) <= senses.tuning.ledge.low_mantle_height;
        let vault = Refusal::TooHigh
            .unless(speed > 0.0 && is_low)
            .and_then(|()| plan_vault(senses, body, &ledge, inward, speed));
        let action = if is_low { Move::LowMantle } else { Move::TopOut };
        match vault.or_else(|_| plan_mantle(senses, body, &ledge, action)) {
            Ok(plan) => {
                return Ok(Plan { action: Move::Tuck, profile: Profile::of(Move::Tuck), tuck: Some(height), ..plan });
            }
            Err(why) => refusal = why,
        }
    }
    Err(refusal)
}

/// Slides `lip` along the edge to be straight ahead of `column`, and then as far as the body needs to clear both jambs.
fn centered(senses: &Senses, lip: Lip, column: Vec3) -> Result<Lip, Refusal> {
    let (right, shape) = (senses.body.axes.right_of(lip.inward, senses.up), senses.upright_capsule(column));
    let point = lip.point + right * (column - lip.point).dot(right);
    // The probe is a capsule along the way in, so that it finds the jambs of a single face and of a thick wall.
    let half = lip.inward * (0.5 * shape.radius);
    let middle = point + senses.up * (0.5 * senses.capsule.height) + half * 0.5;
    let (probe, needed) = (
        QueryCapsule { center: middle, half, radius: senses.probe_radius() },
        shape.radius + senses.body.skin - senses.probe_radius(),
    );
    let [left_gap, right_gap] = [-right, right]
        .map(|side| senses.sweep(Probe::Obstacle, &probe, side, 2.0 * needed).free_distance(2.0 * needed));
    Refusal::Blocked.unless(left_gap + right_gap >= 2.0 * (needed - senses.body.skin))?;
    let spare = 0.5 * (left_gap + right_gap).min(2.0 * needed);
    let shift = (spare - left_gap).max(0.0) - (spare - right_gap).max(0.0);
    Ok(Lip::new(point + right * shift, lip.inward, lip.normal))
}
