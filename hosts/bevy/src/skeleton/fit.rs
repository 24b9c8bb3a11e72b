//! Fits a character's config to its figure.

use crate::ClamberConfig;
use crate::config::ClimbConfig;
use clamber::FigureRig;

/// The last fit, which the next one undoes first: fitting only ever reduces `hang_height`, so fits would accumulate.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    #[cfg_attr(not(feature = "planner"), expect(dead_code, reason = "only routes read it"))]
    pub rig: FigureRig,
    before: ClimbConfig,
    after: ClimbConfig,
}

impl Fit {
    pub fn apply(rig: FigureRig, last: Option<&Self>, config: &mut ClamberConfig) -> Self {
        let heights = |climb: &ClimbConfig| (climb.ledge.hang_height, climb.ledge.catch_height);
        let mut before = config.climb;
        if let Some(last) = last.filter(|last| heights(&last.after) == heights(&before)) {
            (before.ledge.hang_height, before.ledge.catch_height) = heights(&last.before);
        }
        config.climb = rig.fit(before.into(), config.body.capsule.height).into();
        Self { rig, before, after: config.climb }
    }
}
