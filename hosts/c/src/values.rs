//! Small values that other structs hold.

use crate::codes::{ClamberEvent, move_code, release_code};
use clamber::{Body, BodyContact, Capsule, Event, Pose, Quat, Vec2, Vec3};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberVec2 {
    pub x: f32,
    pub y: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A unit quaternion. As an input, all zeros is no rotation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberPose {
    pub position: ClamberVec3,
    pub rotation: ClamberQuat,
}

/// A capsule in motion.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberBody {
    /// The collider's centre and rotation. On the ground, that is half of `height` plus the skin above the soles.
    pub pose: ClamberPose,
    pub radius: f32,
    /// From tip to tip.
    pub height: f32,
    /// The unit vector opposite to gravity.
    pub up: ClamberVec3,
    pub velocity: ClamberVec3,
    /// The part of `velocity` that is inherited from a moving surface.
    pub carried_velocity: ClamberVec3,
    /// 1 if it stands on the ground.
    pub grounded: u32,
}

/// What happened during an update.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberEvents {
    /// `ClamberEvent` bits.
    pub happened: u32,
    /// With BEGAN: bit `1 << move` is set for each `ClamberMove` that began.
    pub began: u32,
    /// With RELEASED: a `ClamberRelease`.
    pub release: u32,
    /// With LANDED: how fast the body was falling.
    pub landing_speed: f32,
    /// With PIVOTED or TURNED_IN_PLACE: the angle to turn through, in radians, positive to the right.
    pub turn_angle: f32,
    /// With BEHAVIOR_ENTERED and BEHAVIOR_EXITED: the behaviour's index.
    pub entered: u32,
    pub exited: u32,
    /// With HIT: the momentum that the body and a dynamic body exchanged.
    pub hit_impulse: f32,
}

/// Something that a character stands on, ran into or was hit by.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClamberBodyContact {
    pub surface: u64,
    /// Where to apply the impulse.
    pub point: ClamberVec3,
    /// From the surface toward the character.
    pub normal: ClamberVec3,
    /// How fast the two were closing along the normal, or zero.
    pub closing_speed: f32,
    /// The impulse on the surface in this frame. Apply it if the surface is a dynamic body.
    pub impulse: ClamberVec3,
}

impl From<BodyContact> for ClamberBodyContact {
    fn from(BodyContact { surface, point, normal, closing_speed, impulse, .. }: BodyContact) -> Self {
        Self { surface: surface.0, point: point.into(), normal: normal.into(), closing_speed, impulse: impulse.into() }
    }
}

impl From<ClamberVec2> for Vec2 {
    fn from(ClamberVec2 { x, y }: ClamberVec2) -> Self {
        Self::new(x, y)
    }
}

impl From<Vec2> for ClamberVec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<ClamberVec3> for Vec3 {
    fn from(ClamberVec3 { x, y, z }: ClamberVec3) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for ClamberVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<ClamberQuat> for Quat {
    fn from(quat @ ClamberQuat { x, y, z, w }: ClamberQuat) -> Self {
        if quat == ClamberQuat::default() { Self::IDENTITY } else { Self::from_xyzw(x, y, z, w) }
    }
}

impl From<Quat> for ClamberQuat {
    fn from(quat: Quat) -> Self {
        let [x, y, z, w] = quat.to_array();
        Self { x, y, z, w }
    }
}

impl From<ClamberPose> for Pose {
    fn from(pose: ClamberPose) -> Self {
        Self::new(pose.position, pose.rotation)
    }
}

impl From<Pose> for ClamberPose {
    fn from(pose: Pose) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

impl From<ClamberBody> for Body {
    fn from(body: ClamberBody) -> Self {
        Self::default()
            .with_pose(body.pose.into())
            .with_capsule(Capsule::new(body.radius, body.height))
            .with_up(body.up)
            .with_velocity(body.velocity)
            .with_carried_velocity(body.carried_velocity)
            .with_grounded(body.grounded != 0)
    }
}

impl From<Body> for ClamberBody {
    fn from(body: Body) -> Self {
        Self {
            pose: body.pose.into(),
            radius: body.capsule.radius,
            height: body.capsule.height,
            up: body.up.into(),
            velocity: body.velocity.into(),
            carried_velocity: body.carried_velocity.into(),
            grounded: body.grounded.into(),
        }
    }
}

impl ClamberEvents {
    pub(crate) fn new(events: &[Event]) -> Self {
        let mut all = Self::default();
        for &event in events {
            let mut with = |kind: ClamberEvent, detail: &dyn Fn(&mut Self)| {
                all.happened |= kind as u32;
                detail(&mut all);
            };
            match event {
                Event::Jumped => with(ClamberEvent::Jumped, &|_| {}),
                Event::LeftGround => with(ClamberEvent::LeftGround, &|_| {}),
                Event::Landed { speed, .. } => with(ClamberEvent::Landed, &|all| all.landing_speed = speed),
                Event::Crushed => with(ClamberEvent::Crushed, &|_| {}),
                Event::Pivoted { angle, .. } => with(ClamberEvent::Pivoted, &|all| all.turn_angle = angle),
                Event::TurnedInPlace { angle, .. } => with(ClamberEvent::TurnedInPlace, &|all| all.turn_angle = angle),
                Event::BehaviorEntered(index) => with(ClamberEvent::BehaviorEntered, &|all| all.entered = index.into()),
                Event::BehaviorExited(index) => with(ClamberEvent::BehaviorExited, &|all| all.exited = index.into()),
                Event::Began(kind) => with(ClamberEvent::Began, &|all| all.began |= 1 << move_code(Some(kind))),
                Event::Released(reason) => with(ClamberEvent::Released, &|all| all.release = release_code(reason)),
                Event::Exhausted => with(ClamberEvent::Exhausted, &|_| {}),
                Event::Hit { impulse, .. } => with(ClamberEvent::Hit, &|all| all.hit_impulse = impulse),
                _ => {}
            }
        }
        all
    }
}

/// What hits and pushes are doing to a body, for its figure to show.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberStrain {
    /// The change of velocity from hits and impulses, fading by half every 0.12 s.
    pub knock: ClamberVec3,
    /// The velocity that other characters force on it.
    pub shove: ClamberVec3,
    /// The direction in which it is pushing a dynamic body: a unit vector, or zero.
    pub pushing: ClamberVec3,
}

impl From<clamber::Strain> for ClamberStrain {
    fn from(strain: clamber::Strain) -> Self {
        Self { knock: strain.knock.into(), shove: strain.shove.into(), pushing: strain.pushing.into() }
    }
}

pub(crate) fn allows_from(forbids: u32) -> clamber::Allows {
    use crate::codes::ClamberForbid::{Climb, Hang, Mantle, Stand};
    let bits = [
        (Climb, clamber::Allows::CLIMB),
        (Hang, clamber::Allows::HANG),
        (Mantle, clamber::Allows::MANTLE),
        (Stand, clamber::Allows::STAND),
    ];
    bits.into_iter()
        .filter(|&(bit, _)| forbids & bit as u32 != 0)
        .fold(clamber::Allows::EVERYTHING, |all, (_, one)| all.without(one))
}

/// For a field whose zero means `default`.
pub(crate) fn nonzero_or(value: f32, default: f32) -> f32 {
    if value == 0.0 { default } else { value }
}
