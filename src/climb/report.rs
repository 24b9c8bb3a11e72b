//! The climber's state, as the host sees it.

use super::state::{Hang, Leap, Mode, Wall};
use super::{ClimbConfig, ClimbOutput, ClimbState, Control, Phase, Traversal};
use crate::body::{Body, BodyConfig};
use crate::event::{Events, Move};
use crate::math::arc;
use crate::space::Pose;
use glam::{Quat, Vec3};

impl ClimbState {
    pub(super) fn root(&self, body: &BodyConfig, config: &ClimbConfig) -> Pose {
        self.root_at(self.center, self.rotation, body, config)
    }

    fn root_at(&self, mut center: Vec3, rotation: Quat, body: &BodyConfig, config: &ClimbConfig) -> Pose {
        if config.upright_collider {
            // One end of an upright collider holds its middle off a leaning wall; the figure lies against it.
            let forward = rotation * body.axes.forward();
            center += forward * (self.capsule.half_segment() * forward.dot(self.up).abs());
        }
        Pose::new(center - rotation * body.axes.up() * body.center_height(self.capsule), rotation)
    }

    fn traversal(&self, body: &BodyConfig, config: &ClimbConfig) -> Option<Traversal> {
        let leaping = |Leap { progress, .. }| {
            let duration = config.wall.leap_time;
            Traversal { action: Move::Leap, phase: Phase::Approach, progress, duration, lip: None, landing: None }
        };
        match self.mode {
            Mode::Transit(transit) => Some(Traversal {
                action: transit.kind,
                phase: transit.route.phase(transit.share()),
                progress: transit.progress,
                duration: transit.duration,
                lip: transit.lip.map(|lip| lip.point),
                landing: Some(self.root_at(transit.route.end(), transit.turn[1], body, config)),
            }),
            Mode::Wall(Wall { effort, .. }) | Mode::Hang(Hang { effort, .. }) => effort.leap.map(leaping),
            Mode::Off(_) | Mode::Righting { .. } => None,
        }
    }

    pub(super) fn report(&self, body: &BodyConfig, config: &ClimbConfig) -> ClimbOutput {
        let Self { center, rotation, capsule, up, carried_velocity, grounded, .. } = *self;
        let collider = if config.upright_collider { arc(rotation * body.axes.up(), up) * rotation } else { rotation };
        let (action, wall_velocity) = (self.action(), self.wall_velocity(&body.axes));
        let figure = (!self.carriage.is_neutral() || !self.limbs.are_loose()).then(|| self.figure(body, config));
        let [left_hand, right_hand, left_foot, right_foot] =
            figure.map(|figure| self.limbs.targets(&figure)).unwrap_or_default();
        let velocity = self.velocity + carried_velocity;
        ClimbOutput {
            control: if self.has_body() { Control::Climber } else { Control::Host },
            body: Body { pose: Pose::new(center, collider), capsule, up, velocity, carried_velocity, grounded },
            root: self.root(body, config),
            facing: rotation * body.axes.forward(),
            action,
            is_climbing: matches!(self.mode, Mode::Wall(_))
                || matches!(action, Some(Move::Attach | Move::ClimbDown | Move::Climb)),
            traversal: self.traversal(body, config),
            surface: self.anchor.map(|anchor| anchor.surface),
            wall_velocity,
            speed: wall_velocity.length(),
            direction_degrees: self.direction.to_degrees(),
            braced: matches!(self.mode, Mode::Hang(Hang { braced: true, .. })),
            hands: [left_hand, right_hand],
            feet: [left_foot, right_foot],
            posture: figure.map(|figure| figure.posture).unwrap_or_default(),
            stamina: self.stamina,
            refusal: self.refusal,
            events: Events::default(),
            dt_capped: false,
        }
    }
}
