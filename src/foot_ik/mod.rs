//! Foot IK on uneven ground, in stages: stride warping, step prediction, footholds, swing or stance, pelvis, limb
//! solve. docs/foot-ik.md has the model.

mod als;
mod config;
mod contact;
mod extension;
pub(crate) mod foot;
pub(crate) mod foothold;
pub(crate) mod frame;
mod ground;
mod io;
mod leg;
pub(crate) mod pelvis;
pub(crate) mod placement;
mod rig;
mod sole;
pub(crate) mod stance;
mod state;
pub(crate) mod stride;
pub(crate) mod stride_warping;
mod support;
pub(crate) mod swing;
pub(crate) mod swing_path;
mod tiptoe;
mod treads;

pub use config::FootIkConfig;
pub use io::{Detail, FootIkInput, FootIkOutput, FootOutput, Footstep, Forecast, LegInput, Pace, Striding};
pub use rig::{LegPose, LegRig};
pub use state::FootIkState;

use crate::body::space::{Axes, Pose};
use crate::config::settings::{Finite, Rule};
use crate::error::{Error, require};
use crate::frame::time::Frame;
use crate::math::cos;
use crate::query::{CheckedWorld, Motion, SpatialQuery};
use crate::two_bone::{Goal, Limb};
use extension::ExtensionLimits;
use foot::{FootResult, OtherFeet};
use frame::{FootFrame, LegTravel, MAX_SPEED};
use glam::{Quat, Vec3};
use pelvis::{RootTravel, mean};
use stride_warping::Clip;
use support::Support;

/// Ankle offsets under this many leg lengths are rounding error, and are ignored.
const DEAD_ZONE: f32 = 2e-5;

/// Keeps any number of feet on the ground. Call it after animation, with the pose as it will be drawn.
///
/// ```
/// use clamber::{Axes, FootIkConfig, FootIkInput, FootIkSolver, LegPose, LegRig, ParryWorld, Pose};
///
/// let mut world = ParryWorld::new();
/// world.add_box([5.0, 0.5, 5.0], Pose::at([0.0, -0.5, 0.0]))?;
/// world.add_box([0.5, 0.1, 0.5], Pose::at([0.5, 0.1, 0.0]))?; // A kerb under the right foot.
///
/// let leg = |x: f32| LegPose::new(Pose::at([x, 0.95, 0.0]), [x, 0.52, -0.05], Pose::at([x, 0.1, 0.0]));
/// let rig = |x: f32| LegRig::from_rest(&Axes::Y_UP, &leg(x), [x, 0.02, -0.15]);
/// let mut solver = FootIkSolver::new(Axes::Y_UP, FootIkConfig::default(), [rig(-0.1)?, rig(0.1)?])?;
///
/// let output = solver.update(&world, &FootIkInput::new(Pose::IDENTITY, [leg(-0.1), leg(0.1)]), 1.0 / 60.0)?;
/// assert!((output.feet[1].ankle.y - 0.3).abs() < 1e-3);
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FootIkSolver<const LEGS: usize = 2> {
    axes: Axes,
    config: FootIkConfig,
    rigs: [LegRig; LEGS],
    state: FootIkState<LEGS>,
}

impl<const LEGS: usize> FootIkSolver<LEGS> {
    /// A solver for these legs.
    pub fn new(axes: Axes, config: FootIkConfig, rigs: [LegRig; LEGS]) -> Result<Self, Error> {
        config.validate()?;
        require(LEGS > 0, "rigs", "one leg or more")?;
        Ok(Self { axes, config, rigs, state: FootIkState::new() })
    }

    /// Advances by `dt` seconds, and solves the legs. With a `dt` of zero it applies the offsets that it already has.
    pub fn update<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &FootIkInput<LEGS>,
        dt: f32,
    ) -> Result<FootIkOutput<LEGS>, Error> {
        self.update_from(world, input, false, dt)
    }

    /// `has_clean_contacts` is whether the clip's feet clear the floor as soon as a contact ends, as the figure's
    /// animator ensures.
    pub(crate) fn update_from<W: SpatialQuery + ?Sized>(
        &mut self,
        world: &W,
        input: &FootIkInput<LEGS>,
        has_clean_contacts: bool,
        dt: f32,
    ) -> Result<FootIkOutput<LEGS>, Error> {
        let time = Frame::new(dt)?;
        input.check()?;
        let root = Pose { rotation: input.root.rotation.normalize(), ..input.root };
        let up = root.rotation * self.axes.up();
        let pivot = input.legs.iter().map(|leg| leg.pose.hip).sum::<Vec3>() / LEGS as f32;
        let (mut state, mut results) = (self.state, [FootResult::default(); LEGS]);

        if !time.is_paused() {
            let detail = if input.grounded { input.detail } else { Detail::Off };
            // A landing is an impact, and needs no blend.
            let is_landing = !core::mem::replace(&mut state.grounded, input.grounded) && input.grounded;
            let has_changed = state.detail.replace(input.detail).is_some_and(|before| before != input.detail);
            state.blend = (if has_changed { 0.0 } else { state.blend } + time.dt / self.config.blend_time).min(1.0);
            let frame = FootFrame {
                queries: CheckedWorld::new(&world),
                config: &self.config,
                root,
                up,
                forward: root.rotation * self.axes.forward(),
                floor_cos: cos(self.config.walkable_angle) - 1e-4,
                tilt_cos: cos(self.config.max_tilt),
                detail,
                constraint_weight: state.blend * state.blend,
                is_landing,
                has_clean_contacts,
                dt: time.dt,
            };
            results = self.place_feet(&frame, &mut state, input, pivot);
            // On the first frame, place the feet again now that the body's tilt is known.
            if results.iter().all(|foot| foot.is_snapped) && state.pelvis.is_tilted() {
                (state.feet, state.ground_ahead) = (self.state.feet, self.state.ground_ahead);
                results = self.place_feet(&frame, &mut state, input, pivot);
            }
            frame.queries.finish()?;
        }

        let output = self.solve(&state, input, up, pivot, &results);
        output.feet.iter().try_for_each(|foot| Finite.check("ankle", &(foot.ankle.abs() + foot.offset.abs())))?;
        self.state = state;
        Ok(FootIkOutput { dt_capped: time.capped, ..output })
    }

    /// Places each foot, and then the pelvis over them.
    fn place_feet(
        &self,
        frame: &FootFrame,
        state: &mut FootIkState<LEGS>,
        input: &FootIkInput<LEGS>,
        pivot: Vec3,
    ) -> [FootResult; LEGS] {
        let (rigs, legs) = (&self.rigs, &input.legs);
        let root_motions: [Option<Vec3>; LEGS] =
            core::array::from_fn(|leg| state.feet[leg].follow_surface(frame, &rigs[leg], &legs[leg]));
        let (moved, is_first) = (mean(root_motions.into_iter().flatten()), root_motions == [None; LEGS]);
        let velocity = frame.horizontal(if is_first { input.velocity } else { moved / frame.dt });
        state.ground_ahead.filter_velocity(frame, velocity.clamp_length_max(MAX_SPEED * rigs[0].length), is_first);
        let stride_scale = self.update_stride_scale(frame, state, input, is_first);
        if is_first && frame.looks_ahead() {
            let grade = stride_warping::grade_along(frame, &rigs[0], state.ground_ahead.velocity);
            state.feet.iter_mut().for_each(|foot| foot.grade = grade);
        }

        let results: [FootResult; LEGS] = core::array::from_fn(|index| {
            let tilt_offset = state.pelvis.tilt_offset(frame, legs[index].pose.hip - pivot);
            let hip_offset = tilt_offset + state.pelvis.next_offset(frame, moved);
            let others =
                || state.feet.iter().enumerate().filter(move |(other, _)| *other != index).map(|(_, foot)| foot);
            let steps_tread_by_tread = LEGS == 2 && input.striding == Striding::AsAdvised;
            let next_tread = others()
                .next()
                .filter(|_| steps_tread_by_tread)
                .and_then(|other| state.ground_ahead.next_tread(other.heel()?));
            let other_feet = OtherFeet {
                travel: LegTravel {
                    velocity: state.ground_ahead.velocity,
                    stride_scale,
                    tilt_offset: frame.horizontal(tilt_offset),
                    hip_offset,
                },
                may_step: others().all(|foot| foot.lock.is_held()),
                next_tread,
            };
            frame.queries.begin_step();
            state.feet[index].update(frame, &rigs[index], &legs[index], &other_feet)
        });
        let supports: [Support; LEGS] = core::array::from_fn(|index| Support {
            rig: &self.rigs[index],
            input: &input.legs[index],
            foot: &state.feet[index],
            result: results[index],
        });
        state.pelvis.follow(
            frame,
            &supports,
            &RootTravel { moved, velocity: state.ground_ahead.velocity, stride_scale, pivot },
        );
        results
    }

    /// Updates the look-ahead, and returns this frame's stride scale.
    fn update_stride_scale(
        &self,
        frame: &FootFrame,
        state: &mut FootIkState<LEGS>,
        input: &FootIkInput<LEGS>,
        is_first: bool,
    ) -> f32 {
        let scale = |ahead: &stride_warping::GroundAhead| match input.striding {
            Striding::AsAnimated => 1.0,
            Striding::AsAdvised => ahead.stride(),
            Striding::Scaled(scale) => scale,
        };
        let (feet, before) = (&state.feet, scale(&state.ground_ahead));
        let lengths = (0..LEGS)
            .filter_map(|leg| input.legs[leg].forecast.and_then(|next| next.stride_length).or(feet[leg].stride.length));
        let length = Some(mean(lengths)).filter(|length| *length > 0.0);
        let direction = state.ground_ahead.velocity.normalize_or_zero();
        let lead = mean(feet.iter().filter_map(|foot| foot.lead).map(|lead| lead.dot(direction)));
        state.ground_ahead.advance(frame, &self.rigs[0], &Clip { scale: before, length, lead }, is_first);
        // On the first frame the host has had no suggested speed yet, so assume that it moves at its clip's own speed.
        if is_first && !frame.is_landing && input.striding == Striding::AsAdvised {
            state.ground_ahead.velocity *= state.ground_ahead.suggested_pace().speed;
            return scale(&state.ground_ahead);
        }
        before
    }

    fn solve(
        &self,
        state: &FootIkState<LEGS>,
        input: &FootIkInput<LEGS>,
        up: Vec3,
        pivot: Vec3,
        results: &[FootResult; LEGS],
    ) -> FootIkOutput<LEGS> {
        let pelvis_weight = input.legs.iter().map(|leg| leg.weight).sum::<f32>() / LEGS as f32;
        let pelvis_offset = state.pelvis.offset(up) * pelvis_weight;
        let pelvis_rotation = state.pelvis.rotation(up, pelvis_weight);
        let carried = |joint: Vec3| joint + (pelvis_rotation * (joint - pivot) - (joint - pivot)) + pelvis_offset;

        let feet = core::array::from_fn(|index| {
            let (LegInput { pose, weight, .. }, foot) = (input.legs[index], &state.feet[index]);
            let rig = &self.rigs[index];
            let hinge = pelvis_rotation * (pose.thigh_rotation * if foot.folds_back { -rig.hinge } else { rig.hinge });
            let limb = Limb { root: carried(pose.hip), mid: carried(pose.knee), end: carried(pose.ankle), hinge };
            let mut offset = foot.placement.offset() * weight;
            let sole = rig.sole.map(|point| pose.foot_rotation * point);
            let mut rotation = foot.placement.rotation(up, sole);
            if self.config.pelvis_spring && weight > 0.0 {
                let (change, sole) = (limb.root - pose.hip - offset, sole.map(|point| rotation * point));
                let (shift, pitch) = leg::limit_extension(
                    &ExtensionLimits::of(rig, &pose, up, &self.config, state.pelvis.flex),
                    rig,
                    foot,
                    up,
                    change,
                    sole,
                );
                (offset, rotation) = (offset + shift, pitch * rotation);
            }
            // Near full extension the knee moves with the square root of the ankle's offset, so rounding needs a dead
            // zone.
            let shift = pose.ankle + offset - limb.end;
            let target = limb.end + (shift - shift.clamp_length_max(DEAD_ZONE * rig.length));
            let goal = Goal { target, softness: 0.5 * self.config.softness, ..Goal::DEFAULT };
            let solved = leg::solve(&limb, &goal);
            FootOutput {
                offset,
                foot: if weight == 1.0 { rotation } else { Quat::IDENTITY.lerp(rotation, weight) },
                weight,
                thigh: solved.upper * pelvis_rotation,
                shin: solved.lower * pelvis_rotation,
                knee: solved.mid,
                ankle: solved.end,
                reached: solved.reached,
                planted: foot.planted,
                locked: foot.lock.is_held(),
                footstep: results[index].footstep,
            }
        });
        FootIkOutput {
            feet,
            pelvis_offset,
            pelvis_rotation,
            pelvis_pivot: pivot,
            pelvis_weight,
            pace: state.ground_ahead.suggested_pace(),
            dt_capped: false,
        }
    }

    /// Clears every offset and lock. A long teleport is detected without this.
    pub fn reset(&mut self) {
        self.state = FootIkState::new();
    }

    /// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), Error> {
        let offset = offset.into();
        Finite.check("offset", &offset)?;
        for foot in &mut self.state.feet {
            foot.carry(&Motion::translation(offset));
            foot.anchor.iter_mut().for_each(|anchor| anchor.shift(offset));
        }
        Ok(())
    }

    /// The settings.
    pub fn config(&self) -> &FootIkConfig {
        &self.config
    }

    /// Swaps the settings while playing. The change blends in.
    pub fn set_config(&mut self, config: FootIkConfig) -> Result<(), Error> {
        config.validate()?;
        if config != self.config && self.state.detail.is_some() {
            self.state.blend = 0.0;
        }
        self.config = config;
        Ok(())
    }

    /// A copy of the state, for rollback.
    pub fn state(&self) -> FootIkState<LEGS> {
        self.state
    }

    /// Goes back to a copied state.
    pub fn set_state(&mut self, state: FootIkState<LEGS>) {
        self.state = state;
    }
}
