//! The feet and the figure. After a rebuild, a foot replans its swing from where it is and measures its stride again,
//! and the figure searches for its clip again.

use super::convert::{Durable, durable_enums, durable_structs};
use crate::FootIkState;
use crate::figure::limbs::{self, posture, steps, swing};
use crate::figure::{drawn_root, formula, source, trunk};
use crate::foot_ik::{foot, frame, pace, pelvis, placement, stance};
use crate::stored::wire::Exactly;
use crate::stored::{v1, v2, v3};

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

durable_structs! {
    v3::Foot = foot::Foot { placement planted lock anchor last } ..Default::default();
    v2::Placement = placement::FootPlacement { shift lift twist tilt flatness }
    v2::LastFrame = frame::LastFrame { root natural solved forward footprint }
    v3::Pelvis = pelvis::Pelvis { height slide tilt flex } ..Default::default();
    v3::GroundAhead = pace::GroundAhead { velocity shortening } ..Default::default();

    v3::Figure = crate::FigureState { feet animation; |_|; |_| getting_up: None }
    v3::Animation = source::Animation {
        formula sway drawn;
        |live| placer: live.placer.holding.map(|_| Durable::of(live.placer));
        |stored| placer: stored.placer.map(Durable::rebuild).unwrap_or_default()
    } ..Default::default();
    v3::Placer = limbs::LimbPlacer {
        carriage;
        |live| limbs: Durable::of(live.limbs.limbs);
        |stored| limbs: steps::Limbs { limbs: stored.limbs.rebuild(), ..Default::default() }
    } ..Default::default();
    v3::Limb = swing::LimbState { position normal weight action; |_|; |stored| aimed_at: stored.position } ..Default::default();
    v2::Carriage = posture::Carriage { bend roll weight } ..Default::default();
    v3::DrawnRoot = drawn_root::DrawnRoot { last_root last_velocity carrier offset velocity angle turn_rate trailing } ..Default::default();
    v2::Formula = formula::Formula { phase velocity off_ground carriage pitch leading } ..Default::default();
    v3::Sway = trunk::Sway { weight look } ..Default::default();
}

durable_enums! {
    v1::Action = swing::Action { Loose, Moving(progress), Gripping }
    v2::Lock = stance::Lock { Free, Held(shift), Stepping(progress) }
}
