//! Floating, swimming and diving.
//!
//! Drag pulls the velocity toward a target: `dv/dt = λ (target - v)`. Buoyancy's part of the target is `λ / 4` times
//! how far the body is under its floating depth, which makes a critically damped spring: it never bobs.

use crate::config::settings::{Any, Between, DURATION, FRACTION, TURN_RATE, ZERO_OR_MORE, settings};
use crate::frame::modes::{Mode, Move, Refusal};
use crate::math::smoothing::decay;
use crate::math::{degrees, flatten, heading, inverse_lerp_clamped, lerp};
use crate::motion::{Carried, Motion, SweptBody};
use crate::moves::{Holds, Maneuver, Next, Rules, Situation, Start, Status};
use crate::query::{Hit, Probe, Water};
use crate::sense::{Senses, find_water};
use core::f32::consts::LN_2;
use glam::Vec3;

/// Hysteresis: how far above its floating depth the body must be to stand, in heights, so that a bumpy bed does not
/// switch modes.
const STANDING_MARGIN: f32 = 0.05;
/// How far from that depth it is still at the surface, in heights. Higher is out of the water, and lower is a dive.
const SURFACE_BAND: f32 = 0.25;
/// The half-life of the measured swell, in seconds. It bridges sub-steps, and a host that moves its waves at a lower rate.
const SWELL_HALF_LIFE: f32 = 0.03;

settings! {
    /// Swimming, in what [`SpatialQuery::water`](crate::SpatialQuery::water) says is water.
    pub struct SwimConfig in "climb.swim" {
        /// False walks along the bed.
        enabled: bool = true, with_enabled(bool), Any;
        /// The fraction of the body's height that is under water as it floats. Deeper water is swum. Too little swims
        /// in a ford; too much drowns the head.
        float_share: f32 = 0.78, with_float_share(f32), Between(0.55, 1.0);
        /// The speed at full stick, in m/s. Too fast is a motor boat; too slow can't beat a current.
        speed: f32 = 2.0, with_speed(f32), ZERO_OR_MORE;
        /// The speed when sprinting, in m/s. Too fast is a motor boat; too slow is not worth the key.
        sprint_speed: f32 = 3.0, with_sprint_speed(f32), ZERO_OR_MORE;
        /// How fast a diver floats back up, in m/s. Zero stays down. Too fast is a cork.
        rise_speed: f32 = 0.8, with_rise_speed(f32), ZERO_OR_MORE;
        /// The half-life of the body's speed through the water, in seconds. Too short stops a dive at the surface. Too
        /// long hits the bottom, and steers like a barge.
        drag_half_life: f32 = 0.15, with_drag_half_life(f32), DURATION;
        /// How fast the body turns, in rad/s. Too slow swims sideways; too fast spins.
        turn_rate: f32 = degrees(300.0), with_turn_rate(f32), TURN_RATE;
        /// The fraction of walking speed that is left in the deepest water that is waded. Too little is glue; 1 is no
        /// drag.
        wade_share: f32 = 0.45, with_wade_share(f32), FRACTION;
    }
}

impl SwimConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), crate::Error> {
        self.check_fields()
    }

    /// The depth past which a body that stands `height` tall swims, whether or not it is crouched.
    pub(crate) fn swim_depth(&self, height: f32) -> Option<f32> {
        self.enabled.then_some(self.float_share * height)
    }

    /// The walking speed multiplier for a body `height` tall with its soles `depth` under water.
    pub fn wading_speed_scale(&self, depth: f32, height: f32) -> f32 {
        if self.enabled { lerp(1.0, self.wade_share, (depth / (self.float_share * height)).min(1.0)) } else { 1.0 }
    }
}

pub(super) struct Swim<'a>(pub &'a SwimConfig);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
pub(crate) struct Swimmer {
    pub is_at_surface: bool,
    /// The point of the surface that was over the body in the last step.
    pub level: Option<Vec3>,
    /// The upward velocity from waves, relative to the water volume. It is included in the body's velocity.
    pub swell: f32,
}

impl Carried for Swimmer {
    fn carry(&mut self, motion: &Motion) {
        self.level = self.level.map(|point| motion.point(point));
    }
}

impl Swimmer {
    /// Updates `swell` from the surface's motion. Its weight fades to 0 from `SURFACE_BAND` to one height under the
    /// floating depth.
    fn update_swell(&mut self, now: &Situation, level: Vec3, sunk_heights: f32) {
        let risen = self.level.replace(level).map_or(0.0, |before| now.senses.rise(before, level));
        // Ignore a jump in level between two volumes, and rounding noise.
        let is_wave = (0.1 * now.senses.slop..=now.senses.tuning.max_speed * now.frame_dt).contains(&risen.abs());
        let weight = 1.0 - inverse_lerp_clamped(SURFACE_BAND, 1.0, sunk_heights);
        self.swell =
            lerp(self.swell, if is_wave { weight * risen / now.dt } else { 0.0 }, decay(SWELL_HALF_LIFE, now.dt));
    }
}

/// A crouch does not change how the body floats. A new size from the config waits for the swim's end.
fn standing_height(senses: &Senses) -> f32 {
    senses.capsule.height.max(senses.body.capsule.height)
}

impl Maneuver for Swim<'_> {
    type State = Swimmer;

    fn propose(&self, _: &SweptBody, now: &Situation) -> Result<Start<Swimmer>, Refusal> {
        let is_deep = |water: &Water| {
            self.0.swim_depth(standing_height(&now.senses)).is_some_and(|min_depth| water.depth > min_depth)
        };
        let water = now.water.filter(|water| is_deep(water) && now.mode != Mode::Swim).ok_or(Refusal::NotWanted)?;
        let climbs_down = matches!(now.holds, Holds::Wall { .. }) && now.input.wall_movement.y < 0.0;
        Refusal::NotWanted.unless(!matches!(now.mode, Mode::Climb | Mode::Ladder) || climbs_down)?;
        Ok(Start::new(Swimmer::default()).holding(water.surface))
    }

    fn step(&self, swimmer: &mut Swimmer, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (senses, height, before) = (now.senses, standing_height(&now.senses), body.velocity());
        let shape = senses.upright_capsule(body.center());
        let Some(water) = find_water(&senses, &shape) else {
            return Next::Finish { velocity: before };
        };
        let sunk = water.depth - self.0.float_share * height;
        let can_stand = sunk < -STANDING_MARGIN * height && body.land(senses.body.skin, before).is_some();
        if can_stand || sunk < -SURFACE_BAND * height {
            return Next::Finish { velocity: before };
        }
        swimmer.is_at_surface = sunk < SURFACE_BAND * height;
        let last_held = body.held();
        body.hold(water.surface);
        now.rest();

        let facing = [now.input.look, now.stick(), body.forward()].into_iter().find_map(|way| heading(way, senses.up));
        let facing = facing.map_or(body.upright(body.rotation()), |facing| body.facing(facing));
        let turn_rate = self.0.turn_rate.min(senses.tuning.max_turn_rate);
        body.turn(facing, turn_rate * now.dt, senses.tuning.max_speed * now.dt);

        let own = before - senses.up * swimmer.swell;
        swimmer.update_swell(now, senses.soles(&shape) + senses.up * water.depth, sunk / height);
        let after = own.lerp(self.stroke(now, sunk) + water.current, decay(self.0.drag_half_life, now.dt));
        self.glide(&senses, body, [own, after].map(|own| own + senses.up * swimmer.swell), now.dt);
        // The runner is about to measure the velocity against the new volume, and the swell is a part of that.
        if last_held != Some(water.surface) {
            swimmer.swell -=
                (senses.inherited_from(water.surface, body.center()) - body.carried_velocity()).dot(senses.up);
        }
        Next::Continue
    }

    fn rules(&self, swimmer: &Swimmer, _: &SweptBody, _: &Situation) -> Rules {
        Rules::LOOSE.with_can_let_go(false).with_permitted(self.0.enabled).with_gives_way(swimmer.is_at_surface)
    }

    fn status(&self, _: &Swimmer) -> Status {
        Status::of(Move::Swim)
    }

    fn starts_from(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Ground | Mode::Air | Mode::Climb | Mode::Ladder)
    }

    fn is_voluntary(&self) -> bool {
        false
    }
}

impl Swim<'_> {
    /// The target velocity relative to the water, from input and buoyancy. `sunk` is the distance under the floating
    /// depth.
    fn stroke(&self, now: &Situation, sunk: f32) -> Vec3 {
        let (input, up) = (&now.input, now.senses.up);
        let stick = (now.stick() + up * (f32::from(input.jump_held) - f32::from(input.crouch))).clamp_length_max(1.0);
        let stroke = stick * if input.sprint { self.0.sprint_speed } else { self.0.speed };
        let buoyancy = sunk * 0.25 * LN_2 / self.0.drag_half_life;
        let rising = stroke.dot(up);
        flatten(stroke, up) + up * if rising < 0.0 { rising } else { buoyancy.min(rising.max(self.0.rise_speed)) }
    }

    /// Moves the body while its velocity goes from `before` to `after`.
    fn glide(&self, senses: &Senses, body: &mut SweptBody, [before, after]: [Vec3; 2], dt: f32) {
        let (start, mean, up) = (*body, before.midpoint(after), senses.up);
        let Some(slid) = body.fly(mean, dt) else { return };
        let Some(bank) = slid.wall else { return body.set_velocity(after) };
        let is_steep = !senses.is_walkable(bank.normal)
            && senses.rise(body.query_capsule().upper(), bank.point) < senses.body.skin;
        let outward = heading(bank.normal, up).filter(|_| is_steep);
        let Some(outward) = outward.filter(|outward| mean.dot(*outward) < 0.0) else { return };
        if is_step(senses, body, &bank, -outward) {
            let velocity = body.velocity();
            body.set_velocity(velocity + up * (self.0.rise_speed.max(0.5 * self.0.speed) - velocity.dot(up)).max(0.0));
        } else {
            // Sliding would ramp the body up a steep bank and out of the water, to fall back in.
            *body = start;
            body.fly(flatten(mean, outward), dt);
        }
    }
}

/// Whether the hit is on a low riser with a tread beyond it to kick up onto, as on the stairs of a pool.
fn is_step(senses: &Senses, body: &SweptBody, met: &Hit, inward: Vec3) -> bool {
    let height = senses.body.step_height + senses.body.skin;
    let room = height - senses.rise(senses.soles(&body.query_capsule()), met.point);
    let over_tread = met.point + inward * senses.probe_radius() + senses.up * room;
    let is_tread = |tread: Hit| senses.is_floor(&tread) && senses.rise(met.point, tread.point) > -senses.body.skin;
    room > 0.0 && senses.ray(Probe::Step, over_tread, -senses.up, height).is_some_and(is_tread)
}
