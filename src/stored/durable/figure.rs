//! The feet and the figure. After a rebuild, a foot replans its swing from where it is and measures its stride again,
//! and the figure searches for its clip again.

use super::convert::{Durable, durable_enums, durable_structs};
use crate::FootIkState;
use crate::figure::limbs::{self, posture, steps, swing};
use crate::figure::{drawn_root, procedural, source, trunk};
use crate::foot_ik::{foot, frame, pelvis, placement, stance, stride_warping};
use crate::smoothing::Spring;
use crate::stored::wire::Exactly;
use crate::stored::{v1, v2, v3};
use glam::Vec3;

impl<const LEGS: usize> Durable for v3::Feet<LEGS> {
    type Live = FootIkState<LEGS>;

    fn of(FootIkState { feet, pelvis, ground_ahead, grounded, detail, blend }: Self::Live) -> Self {
        let (pelvis, ground_ahead) = (Durable::of(pelvis), Durable::of(ground_ahead));
        Self { feet: Exactly(Durable::of(feet)), pelvis, ground_ahead, grounded, detail, blend }
    }

    fn rebuild(self) -> Self::Live {
        let Self { feet: Exactly(feet), pelvis, ground_ahead, grounded, detail, blend } = self;
        let (feet, pelvis, ground_ahead) = (feet.rebuild(), pelvis.rebuild(), ground_ahead.rebuild());
        FootIkState { feet, pelvis, ground_ahead, grounded, detail, blend }
    }
}

/// The formats store some scalar springs three to a vector.
fn pack([x, y, z]: [Spring<f32>; 3]) -> Spring<Vec3> {
    Spring { value: Vec3::new(x.value, y.value, z.value), velocity: Vec3::new(x.velocity, y.velocity, z.velocity) }
}

fn unpack(packed: Spring<Vec3>, component: usize) -> Spring<f32> {
    Spring { value: packed.value[component], velocity: packed.velocity[component] }
}

durable_structs! {
    v3::Foot = foot::Foot { placement planted lock anchor last } ..Default::default();
    v2::Placement = placement::FootPlacement { shift lift twist tilt flatness }
    v2::LastFrame = frame::LastFrame { root natural solved forward footprint }
    v3::Pelvis = pelvis::Pelvis { height slide tilt flex } ..Default::default();
    v3::GroundAhead = stride_warping::GroundAhead { velocity shortening } ..Default::default();

    v3::Figure = crate::FigureState { feet animation; |_|; |_| getting_up: None }
    v3::Animation = source::Animation {
        sway drawn;
        |live| formula: Durable::of(live.procedural), placer: live.placer.holding.map(|_| Durable::of(live.placer));
        |stored| procedural: stored.formula.rebuild(), placer: stored.placer.map(Durable::rebuild).unwrap_or_default()
    } ..Default::default();
    v3::Placer = limbs::LimbPlacer {
        ;
        |live| carriage: Durable::of(live.trunk_posture), limbs: Durable::of(live.limbs.limbs);
        |stored| trunk_posture: stored.carriage.rebuild(), limbs: steps::Limbs { limbs: stored.limbs.rebuild(), ..Default::default() }
    } ..Default::default();
    v3::Limb = swing::LimbState { position normal weight action; |_|; |stored| aimed_at: stored.position } ..Default::default();
    v2::Carriage = posture::TrunkPosture {
        weight;
        |live| bend: pack([unpack(live.shift, 2), unpack(live.shift, 1), unpack(live.angles, 0)]), roll: unpack(live.angles, 2);
        |stored| shift: pack([Spring::default(), unpack(stored.bend, 1), unpack(stored.bend, 0)]),
            angles: pack([unpack(stored.bend, 2), Spring::default(), stored.roll])
    } ..Default::default();
    v3::DrawnRoot = drawn_root::DrawnRoot { last_root last_velocity carrier offset velocity angle turn_rate trailing } ..Default::default();
    v2::Formula = procedural::ProceduralPose {
        phase velocity pitch leading;
        |live| off_ground: pack([live.air_blend, live.move_blend, live.swim_blend]),
            carriage: pack([live.crouch, live.wall_side, live.wall_run_blend]);
        |stored| air_blend: unpack(stored.off_ground, 0), move_blend: unpack(stored.off_ground, 1),
            swim_blend: unpack(stored.off_ground, 2), crouch: unpack(stored.carriage, 0),
            wall_side: unpack(stored.carriage, 1), wall_run_blend: unpack(stored.carriage, 2)
    } ..Default::default();
    v3::Sway = trunk::Sway {
        ;
        |live| weight: pack([live.hip_shift, live.pelvis_roll, live.chest_roll]),
            look: pack([live.head_pitch, live.head_yaw, live.head_pitch_weight]);
        |stored| hip_shift: unpack(stored.weight, 0), pelvis_roll: unpack(stored.weight, 1), chest_roll: unpack(stored.weight, 2),
            head_pitch: unpack(stored.look, 0), head_yaw: unpack(stored.look, 1), head_pitch_weight: unpack(stored.look, 2)
    } ..Default::default();
}

durable_enums! {
    v1::Action = swing::Action { Loose, Moving(progress), Gripping }
    v2::Lock = stance::Lock { Free, Held(shift), Stepping(progress) }
}
