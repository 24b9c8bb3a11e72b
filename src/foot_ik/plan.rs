//! Where a swinging foot is to land, and by what route.

use super::foothold;
use super::route::{Blocked, Route};
use super::stage::{Leg, Stage};
use crate::query::{Hit, Motion};
use glam::Vec3;

/// How far the expected landing may drift before the plan is made again, in leg lengths.
const DRIFT: f32 = 0.07;
/// The way to go, in leg lengths, from which the landing place is probed on every frame.
pub(super) const APPROACH: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// Where the heel was expected to land, unless the plan has been found wanting.
    pub made_for: Option<Vec3>,
    /// Whether it is to land at `heel` wherever the animation goes. On a plane it goes along with the animation.
    pub is_fixed: bool,
    /// `None` if there is no way there.
    pub route: Option<Route>,
    /// The [`Bed`]'s as it was first seen, which serves until the foot is near.
    pub heel: Vec3,
    pub tilt: Vec3,
}

/// A swing as it stands.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// The foot's place on its route.
    pub at: Vec3,
    /// Where its heel would land if it were left alone, and the animation's way there.
    pub natural: Vec3,
    pub to_go: Vec3,
}

/// The ground at a landing place.
#[derive(Clone, Copy)]
pub(super) struct Bed {
    /// Under heel and toe, if it was probed this frame.
    pub ground: [Option<Hit>; 2],
    /// Of a flat foot that lies on it.
    pub heel: Vec3,
    pub tilt: Vec3,
}

impl Bed {
    fn on(stage: &Stage, leg: &Leg, heel: Vec3, ground: [Option<Hit>; 2]) -> Option<Self> {
        let tilt = stage.sole_tilt(ground, leg.forward);
        let rise = stage.rise_onto([heel, heel + leg.along(stage, stage.grade(tilt))], ground)?;
        Some(Self { ground, heel: heel + stage.up * rise, tilt })
    }

    fn can_be_stood_on(&self, stage: &Stage, leg: &Leg) -> bool {
        let hits = || self.ground.iter().flatten();
        hits().any(|hit| !stage.is_a_face(hit, leg.rig)) && hits().all(|hit| stage.is_within_a_walk(hit, leg.rig))
    }

    fn under(stage: &Stage, leg: &Leg, heel: Vec3) -> Option<Self> {
        Self::on(stage, leg, heel, stage.footprint(heel, leg.forward, leg.rig))
    }
}

impl Plan {
    pub fn foothold(&self) -> Option<Vec3> {
        self.is_fixed.then_some(self.heel)
    }

    pub fn carry(&mut self, motion: &Motion) {
        self.made_for = self.made_for.map(|point| motion.point(point));
        (self.heel, self.tilt) = (motion.point(self.heel), motion.vector(self.tilt));
        self.route.iter_mut().for_each(|route| route.carry(motion));
    }

    /// Keeps the plan from `before` if it still serves, or else makes one. Also gives the ground at its end.
    pub(super) fn keep_or_make(before: Option<Self>, stage: &Stage, leg: &Leg, course: Course) -> (Self, Option<Bed>) {
        let (Course { at, natural, to_go }, length) = (course, leg.rig.length);
        let foothold = before.and_then(|plan| plan.foothold());
        let is_near = |made_for: Vec3| stage.level(made_for - natural).length() <= DRIFT * length;
        let kept = before.filter(|plan| plan.made_for.is_some_and(is_near));
        match kept {
            Some(plan @ Self { route: None, .. }) => return (plan, None),
            Some(plan @ Self { heel, tilt, .. }) if to_go.length() >= APPROACH * length => {
                let drifted = foothold.map_or(stage.level(natural - heel), |_| Vec3::ZERO);
                let heel = heel + drifted + stage.up * stage.grade(tilt).dot(drifted);
                return (plan, Some(Bed { ground: [None; 2], heel, tilt }));
            }
            Some(plan @ Self { is_fixed: true, heel, .. }) => return (plan, Bed::under(stage, leg, heel)),
            _ => {}
        }
        let even = foothold::even_ground(stage, leg, natural);
        if let Some((plan, ground)) = kept.zip(even) {
            return (plan, Bed::on(stage, leg, natural, ground));
        }

        let find = || {
            let choose = || foothold::choose(stage, leg, natural, foothold.unwrap_or(at + to_go), to_go.length());
            let bed = match even {
                Some(ground) => Bed::on(stage, leg, natural, ground),
                None => Bed::under(stage, leg, choose()?),
            };
            let bed = bed.filter(|bed| bed.can_be_stood_on(stage, leg)).ok_or(Blocked)?;
            Route::find(stage, leg, [at, bed.heel], stage.grade(bed.tilt)).map(|route| (bed, route))
        };
        let found = find().ok();
        let is_fixed = found.is_some_and(|(_, route)| even.is_none() || route.roughness > 0.0);
        let (bed, route) = found.unzip();
        let (heel, tilt) = bed.map_or((natural, Vec3::ZERO), |bed| (bed.heel, bed.tilt));
        (Self { made_for: Some(natural), is_fixed, route, heel, tilt }, bed)
    }
}
