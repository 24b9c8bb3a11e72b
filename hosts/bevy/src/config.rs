//! The core's settings, reflected, for inspectors and scenes. Each field links to the core's documentation of it.

use avian3d::prelude::Collider;
use bevy::prelude::*;

macro_rules! reflected_structs {
    ($($(#[$meta:meta])* $name:ident = $core:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[derive(Reflect, Clone, Copy, Debug, PartialEq)]
        $(#[$meta])*
        #[doc = concat!("\n\n[`clamber::", stringify!($core), "`], reflected.")]
        #[reflect(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $(#[doc = concat!("See [`clamber::", stringify!($core), "::", stringify!($field), "`].")] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                clamber::$core::default().into()
            }
        }

        impl From<clamber::$core> for $name {
            fn from(core: clamber::$core) -> Self {
                Self { $($field: core.$field.into(),)* }
            }
        }

        impl From<$name> for clamber::$core {
            fn from(reflected: $name) -> Self {
                let mut core = Self::default();
                $(core.$field = reflected.$field.into();)*
                core
            }
        }
    )*};
}

macro_rules! reflected_enums {
    ($($name:ident { $first:ident $(, $variant:ident)* })*) => {$(
        #[doc = concat!("[`clamber::", stringify!($name), "`], reflected.")]
        #[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            #[doc = concat!("See [`clamber::", stringify!($name), "::", stringify!($first), "`].")] $first,
            $(#[doc = concat!("See [`clamber::", stringify!($name), "::", stringify!($variant), "`].")] $variant,)*
        }

        impl From<clamber::$name> for $name {
            fn from(core: clamber::$name) -> Self {
                match core {
                    $(clamber::$name::$variant => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }

        impl From<$name> for clamber::$name {
            fn from(reflected: $name) -> Self {
                match reflected {
                    $name::$first => Self::$first,
                    $($name::$variant => Self::$variant,)*
                }
            }
        }
    )*};
}

reflected_enums! {
    Entry { Automatic, OnRequest, Off }
    Travel { AlongFacing, AlongInput }
}

reflected_structs! {
    /// A character's settings. Change them at any time. An invalid change is reported, and has no effect.
    #[derive(Component)]
    #[reflect(Component)]
    ClamberConfig = CharacterConfig {
        body: BodyConfig, mover: MoverConfig, turn: TurnConfig, climb: ClimbConfig, push: PushConfig, travel: Travel,
    }
    BodyConfig = BodyConfig {
        capsule: Capsule, mass: f32, skin: f32, max_sweep: f32, gravity: f32, walkable_angle: f32, step_height: f32,
        snap_distance: f32, max_inherited_speed: f32,
    }
    MoverConfig = MoverConfig {
        run_speed: f32, sprint_speed: f32, crouch_speed: f32, crouch_height: f32, acceleration: f32, braking: f32,
        air_acceleration: f32, jump_height: f32, coyote_time: f32, jump_buffer: f32, max_fall_speed: f32,
        jump_cut: f32, force_half_life: f32, air_force_half_life: f32, slide_speed: Option<f32>,
        slide_acceleration: f32,
    }
    TurnConfig = TurnConfig {
        snap: bool, rate: f32, fast_rate: f32, air_rate: f32, slow_speed: f32, fast_speed: f32, half_life: f32,
        in_place_angle: f32, in_place_delay: f32, in_place_rate: f32, pivot_angle: f32, pivot_speed: f32, max_lean: f32,
        lean_half_life: f32,
    }
    ClimbConfig = ClimbConfig {
        entry: EntryConfig, wall: WallConfig, ledge: LedgeConfig, reach: ReachConfig, limbs: LimbConfig,
        stamina: StaminaConfig, swim: SwimConfig, wall_run: WallRunConfig, max_speed: f32, max_turn_rate: f32,
        upright_collider: bool,
    }
    EntryConfig = EntryConfig {
        climb: Entry, mantle: Entry, vault: Entry, hang: Entry, min_speed: f32, full_speed: f32, min_reach: f32,
        max_reach: f32, cone: f32, dwell: f32, regrab_delay: f32, climb_down_buffer: f32, max_surface_speed: f32,
        max_fall_speed: f32,
    }
    WallConfig = WallConfig {
        enter_angle: f32, leave_angle: f32, max_angle: f32, speed: f32, acceleration: f32, braking: f32, standoff: f32,
        bump_height: f32, turn_rate: f32, turn_half_life: f32, attach_time: f32, attach_hop: f32, upright_time: f32,
        leap_distance: f32, leap_time: f32, jump_away_speed: f32, jump_away_lift: f32,
        knock_off: f32, ladder_speed: f32, cling: bool,
    }
    LedgeConfig = LedgeConfig {
        mantle_height: f32, low_mantle_height: f32, landing_inset: f32, min_top_depth: f32, low_mantle_time: f32,
        high_mantle_time: f32, top_out_time: f32, let_go_when_blocked: bool, vault_height: f32, vault_depth: f32,
        vault_drop: f32, vault_lead: f32, vault_min_speed: f32, vault_time: Option<f32>, hang_height: f32,
        catch_height: f32, catch_time: f32, shimmy_speed: f32, climb_down_time: f32, keeps_pace: bool,
    }
    ReachConfig = ReachConfig {
        jut: f32, leap_jut: f32, height: f32, speed: f32, aims_leaps: bool, crosses_thin_tops: bool,
        enters_openings: bool, joins_ledges: bool,
    }
    LimbConfig = LimbConfig {
        enabled: bool, pose_free_limbs: bool, shoulder_height: f32, shoulder_width: f32, arm_reach: f32,
        hip_height: f32, hip_width: f32, leg_reach: f32, stride: f32, lift: f32, move_time: f32, fade_time: f32,
    }
    StaminaConfig = StaminaConfig {
        enabled: bool, moving_drain: f32, holding_drain: f32, steepness_factor: f32, leap_cost: f32, recovery: f32,
        min_to_start: f32,
    }
    SwimConfig = SwimConfig {
        enabled: bool, float_share: f32, speed: f32, sprint_speed: f32, rise_speed: f32, drag_half_life: f32,
        turn_rate: f32, wade_share: f32,
    }
    WallRunConfig = WallRunConfig {
        run: bool, slide: bool, min_speed: f32, max_fall_speed: f32, duration: f32, gravity_share: f32, reach: f32,
        max_lean: f32, max_bend: f32, slide_speed: f32, braking: f32,
    }
    PushConfig = PushConfig { strength: f32, speed_ratio: f32, min_climbed_mass: f32, restitution: f32, hard_hit: f32, }
    /// How a [`ClamberSkeleton`](crate::ClamberSkeleton)'s feet meet the ground.
    #[derive(Component)]
    #[reflect(Component)]
    FootIkConfig = FootIkConfig {
        heel_and_toe: bool, look_ahead: bool, locking: bool, pelvis_spring: bool, lift_along_normal: bool,
        probe_above: Option<f32>, probe_below: Option<f32>, foot_height: Option<f32>, walkable_angle: f32,
        max_riser: f32, max_tilt: f32, lower_half_life: f32, raise_half_life: f32, tilt_half_life: f32,
        air_half_life: f32, pelvis_lower_half_life: f32, pelvis_raise_half_life: f32, body_tilt: Option<f32>,
        softness: f32, min_extension: f32, contact_height: f32, contact_speed: f32, lock_distance: f32,
        lock_twist: f32, release_half_life: f32, blend_time: f32,
    }
    /// How a [`ClamberCamera`](crate::ClamberCamera) frames its target.
    #[derive(Component)]
    #[reflect(Component)]
    CameraConfig = CameraConfig {
        distance: f32, radius: f32, shoulder: f32, pitch: f32, min_pitch: f32, max_pitch: f32, lag_half_life: f32, yaw_follow: f32,
        swing_half_life: f32, recover_half_life: f32, manual_hold: f32, fade_distance: f32, ignored_mass: f32,
    }
    Capsule = Capsule { radius: f32, height: f32, }
}

impl ClamberConfig {
    /// The standing capsule, with its origin at the soles. A character needs no collider to move. Give it this one, and
    /// a kinematic body, so that sensors, dynamic bodies and other characters detect it.
    pub fn collider(&self) -> Collider {
        let (Capsule { radius, height }, skin) = (self.body.capsule, self.body.skin);
        Collider::capsule_endpoints(radius, Vec3::Y * (skin + radius), Vec3::Y * (skin + height - radius))
    }
}

impl FootIkConfig {
    /// See [`clamber::FootIkConfig::als`].
    pub fn als() -> Self {
        clamber::FootIkConfig::als().into()
    }
}
