//! Caches why a blocked body can't get over an obstacle, so that it is not measured again on every frame.

use crate::frame::modes::Refusal;
use crate::motion::SweptBody;
use crate::moves::{CachedRefusal, Situation};

/// How long a refusal is cached, in seconds. The host does not report when static geometry is removed or re-marked.
const CACHE_TIME: f32 = 0.25;

/// The cached refusal a step later, if the body `is_stopped` and nothing nearby is moving.
pub(super) fn recall(
    cached: Option<CachedRefusal>,
    body: &SweptBody,
    now: &Situation,
    is_stopped: bool,
) -> Option<CachedRefusal> {
    let aged = cached.map(|impasse| CachedRefusal { ago: impasse.ago + now.dt, ..impasse });
    aged.filter(|impasse| is_stopped && impasse.ago < CACHE_TIME && !may_have_changed(body, now))
}

/// Whether anything within a search's range is moving relative to the body.
fn may_have_changed(body: &SweptBody, now: &Situation) -> bool {
    let range = now.senses.tuning.reach.height + now.senses.capsule.height;
    now.senses.has_motion_near(body.center(), range, body.carried_velocity(), body.held())
}

/// The refusal to cache, if it came from the world's shape. Any other may change with the next frame's input.
pub(super) fn to_cache<T>(now: &Situation, result: &Result<T, Refusal>) -> Option<CachedRefusal> {
    let refusal = result.as_ref().err().copied().filter(|_| !now.senses.is_out_of_casts())?;
    let is_transient = matches!(refusal, Refusal::NotPermitted | Refusal::Exhausted | Refusal::TooFast);
    (!is_transient).then_some(CachedRefusal { refusal, ago: 0.0 })
}
