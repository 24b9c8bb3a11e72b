//! The settings that the climbing moves share.

use crate::config::names::names;
use crate::config::settings::settings;
use crate::config::settings::{
    ABOVE_ZERO, ANGLE, Any, Between, DURATION, FRACTION, MAX_MAGNITUDE, Rule, SECONDS, TURN_RATE, ZERO_OR_MORE,
};
use crate::config::tunable::choice;
use crate::error::Error;
use crate::math::degrees;

/// When a move may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Entry {
    /// When the body heads for the obstacle, or on request.
    Automatic,
    /// Only while the input asks for it.
    OnRequest,
    /// Never.
    Off,
}

names! { Entry { Automatic = "automatic", OnRequest = "on_request", Off = "off", } }
choice!(Entry);

/// The part of a [`ClimbConfig`](crate::ClimbConfig) that every move and sense can read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuning<'a> {
    /// When moves start.
    pub entry: &'a EntryConfig,
    /// Moving on a wall.
    pub wall: &'a WallConfig,
    /// Hanging, mantling and vaulting.
    pub ledge: &'a LedgeConfig,
    /// Getting past what stops a climb.
    pub reach: &'a ReachConfig,
    /// The figure's size.
    pub limbs: &'a LimbConfig,
    /// Tiring.
    pub stamina: &'a StaminaConfig,
    /// See [`ClimbConfig::max_speed`](crate::ClimbConfig::max_speed).
    pub max_speed: f32,
    /// See [`ClimbConfig::max_turn_rate`](crate::ClimbConfig::max_turn_rate).
    pub max_turn_rate: f32,
}

settings! {
    /// When climbs, hangs, mantles and vaults start.
    pub struct EntryConfig in "climb.entry" {
        /// Taking hold of a wall.
        climb: Entry = Entry::Automatic, with_climb(Entry), Any;
        /// Getting onto things. `Off` also rules out topping out of a climb or a hang.
        mantle: Entry = Entry::Automatic, with_mantle(Entry), Any;
        /// Getting over things.
        vault: Entry = Entry::Automatic, with_vault(Entry), Any;
        /// Catching a ledge. The request is the `grab` input; `Automatic` also catches one when falling toward it.
        hang: Entry = Entry::OnRequest, with_hang(Entry), Any;
        /// The least wanted speed for an automatic entry, in m/s. Too low climbs at a brush of the stick. Too high
        /// needs a sprint.
        min_speed: f32 = 1.0, with_min_speed(f32), ZERO_OR_MORE;
        /// The wanted speed at which the grab distance is `max_reach`, in m/s. Too low grabs from far off at a walk;
        /// too high needs a bump at a run.
        full_speed: f32 = 6.5, with_full_speed(f32), ABOVE_ZERO;
        /// The grab distance at `min_speed`, in metres. Too little needs a bump first. Too much takes hold from a
        /// distance.
        min_reach: f32 = 0.15, with_min_reach(f32), ZERO_OR_MORE;
        /// The grab distance at `full_speed`, or on request, in metres. Too much is sucked onto walls. Too little bumps
        /// first at a sprint.
        max_reach: f32 = 0.45, with_max_reach(f32), ZERO_OR_MORE;
        /// The largest angle from head-on at which the body may approach a wall, in radians. Too wide climbs walls that
        /// it brushes; too narrow needs careful aim.
        cone: f32 = degrees(50.0), with_cone(f32), Between(0.0, degrees(89.0));
        /// How long the body must head for an obstacle on the ground, in seconds, including the approach. Too short
        /// climbs by accident; too long stalls at the wall.
        dwell: f32 = 0.15, with_dwell(f32), SECONDS;
        /// How long after letting go nothing is grabbed, in seconds. Too short sticks straight back on. Too long misses
        /// the next wall.
        regrab_delay: f32 = 0.3, with_regrab_delay(f32), SECONDS;
        /// How long a press of "let go" on the ground is buffered while waiting for an edge, in seconds. Zero runs off
        /// the edge when it is pressed early; too long climbs down unasked.
        climb_down_buffer: f32 = 0.4, with_climb_down_buffer(f32), SECONDS;
        /// The highest relative speed at which a surface can be grabbed, in m/s. Too high yanks the body away. Too low
        /// refuses lifts and trains.
        max_surface_speed: f32 = 10.0, with_max_surface_speed(f32), ZERO_OR_MORE;
        /// The fastest fall in which a wall or a ladder can be taken hold of, in m/s. Too low misses the end of a long
        /// jump; too high lets any wall stop any fall dead.
        max_fall_speed: f32 = 14.0, with_max_fall_speed(f32), ZERO_OR_MORE;
    }
}

impl EntryConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(self.min_speed, 1e7).check("climb.entry.full_speed", &self.full_speed)?;
        Between(self.min_reach, 1e7).check("climb.entry.max_reach", &self.max_reach)
    }
}

settings! {
    /// Moving on a wall. A wall's angle is 0 for a floor, 90 degrees for upright and 180 for a ceiling.
    pub struct WallConfig in "climb.wall" {
        /// The least angle that starts a climb, in radians. Above the walkable angle it leaves slopes with no way up.
        /// Under it, the body climbs slopes that it could walk.
        enter_angle: f32 = degrees(50.0), with_enter_angle(f32), ANGLE;
        /// The angle under which the body stands up, in radians. Too near `enter_angle` flickers between the two. Too
        /// low crawls on over gentle ground.
        leave_angle: f32 = degrees(45.0), with_leave_angle(f32), ANGLE;
        /// The steepest overhang, in radians. Too little stalls on lumpy rock; 180 degrees climbs ceilings.
        max_angle: f32 = degrees(140.0), with_max_angle(f32), ANGLE;
        /// The top speed, in m/s. Too fast looks like scuttling. Too slow makes tall walls a chore.
        speed: f32 = 1.2, with_speed(f32), ZERO_OR_MORE;
        /// How fast the speed follows the stick, in m/s². Too little is sluggish. Too much has no weight.
        acceleration: f32 = 20.48, with_acceleration(f32), ABOVE_ZERO;
        /// How fast it stops, in m/s². Too little slides along the wall. Too much stops dead.
        braking: f32 = 20.48, with_braking(f32), ABOVE_ZERO;
        /// The gap from collider to wall, in metres; at least the skin is kept. Too much leaves the hands short. Too
        /// little pushes knees and head into it.
        standoff: f32 = 0.05, with_standoff(f32), ZERO_OR_MORE;
        /// The deepest trim or crack that is passed without turning, in metres. Too little wobbles over trim; too much
        /// ignores real corners.
        bump_height: f32 = 0.15, with_bump_height(f32), ZERO_OR_MORE;
        /// The fastest the body turns to follow the wall, in rad/s. Too slow stalls at corners; too fast snaps.
        turn_rate: f32 = degrees(400.0), with_turn_rate(f32), TURN_RATE;
        /// The half-life of that turning, in seconds. Too short shakes on rough rock; too long lags round corners.
        turn_half_life: f32 = 0.05, with_turn_half_life(f32), SECONDS;
        /// How long getting onto the wall takes, in seconds. Match it to the clip: too short snaps, and too long
        /// floats.
        attach_time: f32 = 0.25, with_attach_time(f32), DURATION;
        /// How far the body hops up as it gets on from the ground, in metres. Zero drags the feet along the floor. Too
        /// much jumps up the wall.
        attach_hop: f32 = 0.15, with_attach_hop(f32), ZERO_OR_MORE;
        /// How long coming upright takes, in seconds. Too short snaps; too long delays control.
        upright_time: f32 = 0.2, with_upright_time(f32), DURATION;
        /// The length of a leap, in metres. Zero turns leaps off. Too long outruns corners.
        leap_distance: f32 = 1.5, with_leap_distance(f32), ZERO_OR_MORE;
        /// How long a leap takes, in seconds. Match it to the clip: too short snaps, and too long floats.
        leap_time: f32 = 0.5, with_leap_time(f32), DURATION;
        /// The speed away from the wall when jumping off, in m/s. Too little scrapes down it. Too much overshoots the
        /// wall opposite.
        jump_away_speed: f32 = 3.5, with_jump_away_speed(f32), ZERO_OR_MORE;
        /// The upward speed when jumping off, in m/s. Too much gains height faster than climbing. Too little only
        /// drops.
        jump_away_lift: f32 = 5.0, with_jump_away_lift(f32), ZERO_OR_MORE;
        /// The smallest impulse or hit that knocks the body off whatever it holds, in body heights per second: 4 m/s by
        /// default. Too low falls at every bump; too high shrugs off a ram.
        knock_off: f32 = 2.2, with_knock_off(f32), Between(1e-6, MAX_MAGNITUDE);
        /// The speed on a marked ladder, in m/s. Too slow is no better than the wall; too fast outruns the hands.
        ladder_speed: f32 = 1.6, with_ladder_speed(f32), ZERO_OR_MORE;
        /// Whether holding `grab` keeps hold of a surface that turns past the angle limits, as on a giant's back.
        cling: bool = false, with_cling(bool), Any;
    }
}

impl WallConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()?;
        Between(self.leave_angle, self.max_angle).check("climb.wall.enter_angle", &self.enter_angle)
    }
}

settings! {
    /// Hanging, mantling and vaulting. Heights are above the soles.
    pub struct LedgeConfig in "climb.ledge" {
        /// The highest mantle, in metres. Too high looks like flying; anything higher is climbed. Too low climbs what
        /// an arm could reach.
        mantle_height: f32 = 2.25, with_mantle_height(f32), ZERO_OR_MORE;
        /// The highest mantle that counts as low, in metres. Match it to the clips: too high hops onto walls, and too
        /// low hauls itself over crates.
        low_mantle_height: f32 = 1.25, with_low_mantle_height(f32), ZERO_OR_MORE;
        /// How far past the lip a mantle ends, where there is room, in metres. Too little teeters on the edge. Too much
        /// glides on over the top.
        landing_inset: f32 = 0.5, with_landing_inset(f32), ABOVE_ZERO;
        /// The thinnest top that is stood on, in metres. Too little balances on panes of glass. Too much refuses the
        /// tops of walls.
        min_top_depth: f32 = 0.15, with_min_top_depth(f32), ZERO_OR_MORE;
        /// How long a low mantle takes, in seconds. Match it to the clip: too short snaps, and too long floats.
        low_mantle_time: f32 = 0.5, with_low_mantle_time(f32), DURATION;
        /// How long a high mantle takes, in seconds. Match it to the clip: too short snaps, and too long floats.
        high_mantle_time: f32 = 0.9, with_high_mantle_time(f32), DURATION;
        /// How long topping out takes, in seconds. Match it to the clip: too short snaps, and too long floats.
        top_out_time: f32 = 0.9, with_top_out_time(f32), DURATION;
        /// Let go when the top of a wall can't be got onto, rather than hold on.
        let_go_when_blocked: bool = false, with_let_go_when_blocked(bool), Any;
        /// The highest vault, in metres. Too high leaps walls. Too low stops at fences.
        vault_height: f32 = 1.3, with_vault_height(f32), ZERO_OR_MORE;
        /// The deepest vault, in metres. Too deep sails over things one would stand on. Too shallow stands on every
        /// fence.
        vault_depth: f32 = 0.6, with_vault_depth(f32), ZERO_OR_MORE;
        /// The longest drop from the lip to the far side, in metres. Too long vaults off cliffs. Too short refuses
        /// fences on slopes.
        vault_drop: f32 = 2.5, with_vault_drop(f32), ZERO_OR_MORE;
        /// The time from a vault's take-off to the obstacle, and from the obstacle to its landing, in seconds. Too
        /// short goes straight up. Too long dives from far off.
        vault_lead: f32 = 0.18, with_vault_lead(f32), SECONDS;
        /// The least speed over a vault, in m/s. Too slow hovers. Too fast is flung over from a standstill.
        vault_min_speed: f32 = 2.0, with_vault_min_speed(f32), ABOVE_ZERO;
        /// How long a vault takes, in seconds, to match a clip. With `None` it keeps the speed of the run. Too short
        /// snaps; too long hovers.
        vault_time: Option<f32> = None, with_vault_time(impl Into<Option<f32>>), DURATION;
        /// The height of the hands when hanging, in metres. Match it to the clip: too high leaves the hands short, and
        /// too low hangs by the chin.
        hang_height: f32 = 2.05, with_hang_height(f32), ABOVE_ZERO;
        /// How far above the hands a ledge is caught, in metres. Too little misses close catches; too much levitates.
        catch_height: f32 = 0.25, with_catch_height(f32), ZERO_OR_MORE;
        /// How long settling into a hang takes, in seconds. Too short stops a fall dead. Too long drifts to the ledge.
        catch_time: f32 = 0.2, with_catch_time(f32), DURATION;
        /// The speed along a ledge, in m/s. Too fast outruns the hands. Too slow is a chore.
        shimmy_speed: f32 = 1.0, with_shimmy_speed(f32), ZERO_OR_MORE;
        /// How long climbing down over an edge takes, in seconds. Match it to the clip: too short snaps, and too long
        /// floats.
        climb_down_time: f32 = 0.9, with_climb_down_time(f32), DURATION;
        /// Whether a low mantle from a run keeps its speed. Otherwise each takes `low_mantle_time`, and ends at rest.
        keeps_pace: bool = true, with_keeps_pace(bool), Any;
    }
}

impl LedgeConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}

settings! {
    /// How a [`Figure`](crate::Figure) places its hands and feet, and the reference body for those lengths: a figure of
    /// another size scales them. Heights are above the soles.
    #[cfg_attr(feature = "serde", derive(clamber_derive::Exact))]
    pub struct LimbConfig in "climb.limbs" {
        /// False skips every limb probe, for distant characters. The weights fade out.
        enabled: bool = true, with_enabled(bool), Any;
        /// Also give targets to limbs that hold nothing, in leaps, mantles and vaults. Turn it off if clips pose them.
        pose_free_limbs: bool = true, with_pose_free_limbs(bool), Any;
        /// The height of the shoulders, in metres. Too high puts holds out of reach; too low cramps the arms.
        shoulder_height: f32 = 1.45, with_shoulder_height(f32), ABOVE_ZERO;
        /// From shoulder to shoulder, in metres. Too wide splays the arms; too narrow crosses them.
        shoulder_width: f32 = 0.38, with_shoulder_width(f32), ZERO_OR_MORE;
        /// From shoulder to palm at full stretch, in metres. Too long leaves hands short of their targets. Too short
        /// scuttles, and misses lips.
        arm_reach: f32 = 0.63, with_arm_reach(f32), ABOVE_ZERO;
        /// The height of the hips, in metres. Too high squats deeply over a lip; too low leaves the feet short.
        hip_height: f32 = 0.92, with_hip_height(f32), ABOVE_ZERO;
        /// From hip to hip, in metres. Too wide straddles; too narrow crosses the legs.
        hip_width: f32 = 0.2, with_hip_width(f32), ZERO_OR_MORE;
        /// From hip to toe at full stretch, in metres. Too long leaves feet short of their targets. Too short keeps the
        /// knees up.
        leg_reach: f32 = 0.92, with_leg_reach(f32), ABOVE_ZERO;
        /// How far the body moves while every limb moves once, in metres. Too short scuttles; too long overstretches.
        stride: f32 = 0.65, with_stride(f32), ABOVE_ZERO;
        /// How far a moving limb comes off the wall, in metres. Zero scrapes. Too much flails.
        lift: f32 = 0.08, with_lift(f32), ZERO_OR_MORE;
        /// The longest that one limb's move takes, in seconds. Too long drifts. Too short twitches.
        move_time: f32 = 0.25, with_move_time(f32), DURATION;
        /// How long a limb's IK weight takes to fade in or out, in seconds. Too short pops. Too long leaves hands in
        /// the air.
        fade_time: f32 = 0.15, with_fade_time(f32), DURATION;
    }
}

impl LimbConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}

settings! {
    /// Tiring. Stamina runs from 1, rested, to 0.
    pub struct StaminaConfig in "climb.stamina" {
        /// Whether climbing tires at all.
        enabled: bool = false, with_enabled(bool), Any;
        /// The stamina spent per second at full speed on an upright wall. It sets the tallest wall that can be climbed.
        /// Too little never matters; too much drops the player halfway.
        moving_drain: f32 = 0.08, with_moving_drain(f32), Between(0.0, 1e3);
        /// The stamina spent per second while holding still. Zero lets the player rest anywhere. Too much leaves no
        /// time to look round.
        holding_drain: f32 = 0.02, with_holding_drain(f32), Between(0.0, 1e3);
        /// How much steepness matters: a ceiling costs `1 + this` times as much, and a floor `1 - this`. Too little
        /// makes overhangs no harder than walls; too much makes slabs free.
        steepness_factor: f32 = 1.0, with_steepness_factor(f32), FRACTION;
        /// What a leap costs. Too little makes leaping the only way to climb. Too much makes it a trap.
        leap_cost: f32 = 0.15, with_leap_cost(f32), FRACTION;
        /// The stamina regained per second on the ground. Too little keeps the player waiting. Too much makes any ledge
        /// a full rest.
        recovery: f32 = 0.35, with_recovery(f32), Between(0.0, 1e3);
        /// The least stamina needed to take hold. Zero grabs and drops again and again. Too much refuses a player who
        /// has some left.
        min_to_start: f32 = 0.1, with_min_to_start(f32), FRACTION;
    }
}

impl StaminaConfig {
    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}

settings! {
    /// Getting past what stops a climb: trim, eaves, windows, thin tops and gaps.
    pub struct ReachConfig in "climb.reach" {
        /// The deepest protrusion that the body climbs past while the stick is held up, in metres. Zero stops under
        /// every eave; too much swings out round balconies unaided.
        jut: f32 = 0.8, with_jut(f32), ZERO_OR_MORE;
        /// The deepest protrusion that a press of jump gets past, in metres. Too little strands the body under a
        /// balcony; too much is flying.
        leap_jut: f32 = 1.5, with_leap_jut(f32), ZERO_OR_MORE;
        /// The most that the body rises in one reach, in metres. Too little stops at a railing on a ledge; too much
        /// skips storeys.
        height: f32 = 3.4, with_height(f32), ZERO_OR_MORE;
        /// The mean speed of a reach, in m/s. Too slow hangs in the air; too fast is quicker than a plain wall.
        speed: f32 = 2.2, with_speed(f32), ABOVE_ZERO;
        /// Whether a leap aims at a hold across a gap, an unclimbable band or a protrusion.
        aims_leaps: bool = true, with_aims_leaps(bool), Any;
        /// Whether a thin top with no ground beyond is crossed, to a hold on its far side.
        crosses_thin_tops: bool = true, with_crosses_thin_tops(bool), Any;
        /// Whether the body tucks into windows and crawlspaces.
        enters_openings: bool = true, with_enters_openings(bool), Any;
        /// Whether it passes sideways between a ledge and a wall.
        joins_ledges: bool = true, with_joins_ledges(bool), Any;
    }
}

impl ReachConfig {
    /// Everything off, for a level that uses its eaves and gaps as barriers.
    pub const OFF: Self = Self {
        jut: 0.0,
        leap_jut: 0.0,
        aims_leaps: false,
        crosses_thin_tops: false,
        enters_openings: false,
        joins_ledges: false,
        ..Self::DEFAULT
    };

    /// Checks every field against its range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_fields()
    }
}
