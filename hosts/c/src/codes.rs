//! Enums. Structs hold them as `u32`, so that a bad value from the host is an error and not undefined behaviour.

use crate::status::{Outcome, bad_value, from_code};
use clamber::{Axes, Facing, Gait, Mode, Move, Phase, Refusal, ReleaseReason};

/// Which way is up, forward and right. It also fixes the handedness.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberAxes {
    /// Right-handed, +Y up, -Z forward: Godot.
    YUp = 0,
    /// Right-handed, +Z up, +Y forward: Blender.
    ZUp = 1,
    /// Left-handed, +Y up, +Z forward: Unity.
    YUpLeftHanded = 2,
    /// Left-handed, +Z up, +X forward: Unreal.
    ZUpLeftHanded = 3,
}

/// Alternative settings for a part of the config.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberPreset {
    /// The well-known Unreal climbing recipe.
    ClassicClimbing = 0,
    /// The foot IK of Advanced Locomotion System V4.
    AlsFeet = 1,
}

/// What a cast found.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberAnswer {
    Clear = 0,
    Hit = 1,
    /// Only for a sweep: the capsule overlaps something at its start.
    Overlap = 2,
}

/// Which part of the character is asking.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberPurpose {
    Body = 0,
    Foot = 1,
    Hand = 2,
    /// Casts for the camera should ignore characters.
    Camera = 3,
}

/// What the body turns to face.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberFacing {
    Movement = 0,
    /// Where the camera looks; at rest it waits, then turns in place.
    Camera = 1,
    /// Where the camera looks, always.
    Aim = 2,
}

/// How a link begins.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberTechnique {
    /// No link, but a corner of a path: walk to `end`, which is the only field that is read.
    Walk = 0,
    Push = 1,
    Jump = 2,
    Grab = 3,
    ClimbDown = 4,
}

/// The result of one `clamber_link_finder_advance`.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberFinderStatus {
    /// Call again.
    Searching = 0,
    /// The link was filled in. Call again, as there may be more.
    Link = 1,
    Done = 2,
}

/// How a path is going. The last three stay until the pilot is set up again.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberPilotStatus {
    Walking = 0,
    /// Let a link finish before giving the pilot another path.
    OnLink = 1,
    Arrived = 2,
    /// The body is off the path. Plan again from where it comes to stand.
    PushedOff = 3,
    /// The way has changed. Plan another.
    Blocked = 4,
}

/// What moves the body along an attach, a mantle or a vault.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberDrive {
    Time = 0,
    Progress = 1,
    Displacement = 2,
}

/// The level of detail of foot IK.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberDetail {
    Full = 0,
    OneRay = 1,
    Off = 2,
}

/// The stride warping to apply.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberStriding {
    AsAnimated = 0,
    /// The stride that the last output's `pace` suggested. The host has set its playback rate and speed from that.
    AsAdvised = 1,
    Scaled = 2,
}

/// The bones of a figure, each named for the joint at its start. Parents come first. A skeleton may have others between
/// these.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberJoint {
    Pelvis = 0,
    LeftHip = 1,
    LeftKnee = 2,
    LeftAnkle = 3,
    RightHip = 4,
    RightKnee = 5,
    RightAnkle = 6,
    /// A low bone of the spine. If the skeleton has none, repeat the pelvis.
    Chest = 7,
    /// The head or the neck. If the skeleton has neither, repeat the chest.
    Head = 8,
    LeftShoulder = 9,
    LeftElbow = 10,
    LeftWrist = 11,
    RightShoulder = 12,
    RightElbow = 13,
    RightWrist = 14,
    /// How many there are.
    Count = 15,
}

/// The bones of the whole humanoid, as in VRM. Parents come first.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberHumanoid {
    Hips = 0,
    Spine = 1,
    Chest = 2,
    UpperChest = 3,
    Neck = 4,
    Head = 5,
    LeftCollar = 6,
    LeftUpperArm = 7,
    LeftLowerArm = 8,
    LeftHand = 9,
    RightCollar = 10,
    RightUpperArm = 11,
    RightLowerArm = 12,
    RightHand = 13,
    LeftUpperLeg = 14,
    LeftLowerLeg = 15,
    LeftFoot = 16,
    LeftToes = 17,
    RightUpperLeg = 18,
    RightLowerLeg = 19,
    RightFoot = 20,
    RightToes = 21,
    Count = 22,
}

/// Who moves the body.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberControl {
    /// Ignore the output's body.
    Host = 0,
    /// Apply it, and skip your own walking next frame.
    Climber = 1,
    /// Apply it, and walk on from there.
    HandBack = 2,
}

/// What the character is doing, broadly.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberMode {
    Ground = 0,
    Air = 1,
    Climb = 2,
    Hang = 3,
    Mantle = 4,
    Vault = 5,
    Host = 6,
    Swim = 7,
    WallRun = 8,
    Custom = 9,
    Reach = 10,
    Ladder = 11,
}

/// Which clip fits on the ground.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberGait {
    Idle = 0,
    Walk = 1,
    Run = 2,
    Sprint = 3,
}

/// What the climber is doing.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberMove {
    None = 0,
    Attach = 1,
    Climb = 2,
    Leap = 3,
    Catch = 4,
    Hang = 5,
    ClimbDown = 6,
    LowMantle = 7,
    HighMantle = 8,
    TopOut = 9,
    Vault = 10,
    Swim = 11,
    WallRun = 12,
    WallSlide = 13,
    Custom = 14,
    Reach = 15,
    AimedLeap = 16,
    Cross = 17,
    Tuck = 18,
    Ladder = 19,
}

/// The stage of a timed move.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberPhase {
    None = 0,
    Approach = 1,
    Cross = 2,
    Land = 3,
}

/// Why the climber let go.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberRelease {
    None = 0,
    Finished = 1,
    ReachedFloor = 2,
    TooShallow = 3,
    TooSteep = 4,
    LetGo = 5,
    JumpedAway = 6,
    NotPermitted = 7,
    NothingToHold = 8,
    SurfaceGone = 9,
    Blocked = 10,
    Exhausted = 11,
}

/// Why something that the input asked for did not happen.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberRefusal {
    None = 0,
    TooHigh = 1,
    TooLow = 2,
    TooSteep = 3,
    TooShallow = 4,
    TooThin = 5,
    TooFast = 6,
    NoHeadroom = 7,
    Blocked = 8,
    Unclimbable = 9,
    NothingToHold = 10,
    NotPermitted = 11,
    Exhausted = 12,
    /// Only from a game's own move: the player is not asking for it.
    NotWanted = 13,
    Overhang = 14,
}

/// What follows a step of a game's own move.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberNext {
    Continue = 0,
    /// It is done. The body stands if it is on the ground, and may start another move at once.
    Finish = 1,
    /// The body lets go, and takes hold of nothing for the config's `regrab_delay`, unless the reason is FINISHED.
    Release = 2,
    /// The body climbs the wall that it faces. With none there, it lets go.
    Climb = 3,
}

/// Flags for the rules that the library applies to a game's own move. With none, the player can let go, and keeps the
/// momentum.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberRule {
    /// It does not start, and ends if it is running.
    Forbidden = 1,
    /// The player can't let go. An impulse together with `let_go` still ends it.
    Committed = 2,
    /// It has no momentum: impulses and forces do not move the body, and it is released at rest. An impulse of at least
    /// the wall's `knock_off` ends it.
    Firm = 4,
    /// It needs stamina to start, and ends when that runs out.
    Tiring = 8,
    /// A press of jump counts as `jump_away`.
    JumpsAway = 16,
    /// Every move that starts from the air may interrupt it.
    GivesWay = 32,
}

/// What the conformance kit wants done.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberOrderKind {
    /// There are no more orders in this stage.
    None = 0,
    AddBox = 1,
    AddMesh = 2,
    Move = 3,
    Remove = 4,
    /// Only with `checks_friction`.
    SetFriction = 5,
    /// Only with `checks_water`. The current is the `linear_velocity`.
    SetWater = 6,
    /// Only with `checks_mass`: apply the `contact`, with the same code that applies a character's contacts.
    Push = 7,
}

/// What kind of collider a piece of the kit is.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberRole {
    Fixed = 0,
    Unclimbable = 1,
    Kinematic = 2,
    Sensor = 3,
    OwnCollider = 4,
    /// Only with `checks_mass`: a dynamic body of the order's `mass`, which gravity does not act on.
    Dynamic = 5,
}

/// Bits for what a surface, or the game, does not allow. An unclimbable surface is CLIMB | HANG | MANTLE.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberForbid {
    Climb = 1,
    Hang = 2,
    /// On a surface it rules out vaults too.
    Mantle = 4,
    /// Only for the game.
    Vault = 8,
    /// Only for a surface.
    Stand = 16,
}

/// Bits for what happened.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum ClamberEvent {
    Jumped = 1,
    LeftGround = 2,
    Landed = 4,
    Crushed = 8,
    Pivoted = 16,
    TurnedInPlace = 32,
    BehaviorEntered = 64,
    BehaviorExited = 128,
    Began = 256,
    Released = 512,
    Exhausted = 1024,
    Hit = 2048,
}

/// Defines `$function`, from a core enum to the code of the C variant of the same name, and optionally its inverse,
/// `$back`.
macro_rules! code {
    ($function:ident($from:ident) -> $to:ident, $back:ident { $($variant:ident)* }) => {
        code!($function($from) -> $to { $($variant)* });

        pub(crate) fn $back(code: u32) -> Option<$from> {
            [$($from::$variant),*].into_iter().find(|&variant| $function(variant) == code)
        }
    };
    ($function:ident($from:ident) -> $to:ident { $($variant:ident)* }) => {
        pub(crate) fn $function(value: impl Into<Option<$from>>) -> u32 {
            match value.into() {
                $(Some($from::$variant) => $to::$variant as u32,)*
                _ => 0,
            }
        }
    };
}

code!(mode_code(Mode) -> ClamberMode, mode_from {
    Ground Air Climb Hang Mantle Vault Host Swim WallRun Custom Reach Ladder
});
code!(gait_code(Gait) -> ClamberGait {
    Idle Walk Run Sprint
});
code!(move_code(Move) -> ClamberMove, move_from {
    Attach Climb Leap Catch Hang ClimbDown LowMantle HighMantle TopOut Vault Swim WallRun WallSlide Custom Reach
    AimedLeap Cross Tuck Ladder
});
code!(phase_code(Phase) -> ClamberPhase {
    Approach Cross Land
});
code!(release_code(ReleaseReason) -> ClamberRelease, release_from {
    Finished ReachedFloor TooShallow TooSteep LetGo JumpedAway NotPermitted NothingToHold SurfaceGone Blocked Exhausted
});
code!(refusal_code(Refusal) -> ClamberRefusal, refusal_from {
    TooHigh TooLow TooSteep TooShallow TooThin TooFast NoHeadroom Blocked Unclimbable NothingToHold NotPermitted
    Exhausted NotWanted Overhang
});

pub(crate) fn checked_mode(field: &str, code: u32) -> Outcome<Mode> {
    mode_from(code).ok_or_else(|| bad_value(format_args!("`{field}` is {code}, but must be a `ClamberMode`")))
}

pub(crate) fn axes_from(code: u32) -> Outcome<Axes> {
    from_code("axes", code, &[Axes::Y_UP, Axes::Z_UP, Axes::Y_UP_LEFT_HANDED, Axes::Z_UP_LEFT_HANDED])
}

pub(crate) fn facing_from(code: u32) -> Outcome<Facing> {
    from_code("input.facing", code, &FACINGS)
}

pub(crate) fn facing_code(facing: Facing) -> u32 {
    FACINGS.iter().position(|&listed| listed == facing).unwrap_or(0) as u32
}

/// In the order of `ClamberFacing`.
const FACINGS: [Facing; 3] = [Facing::Movement, Facing::Camera, Facing::Aim];

/// The shape of a gathered solid.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClamberShape {
    Box = 0,
    /// Also a sphere, with zero `half_extents`.
    Capsule = 1,
    Mesh = 2,
    Hull = 3,
    Other = 4,
}
