// clamber: climbing, mantling, foot IK and turning. docs/c.md is the guide.
// Generated from the Rust source by `CLAMBER_REGENERATE=1 cargo test -p clamber-c`.
//
// Start every struct zeroed, and set its `size` to `sizeof` it, outputs too. Zero is each field's default.
// A call that does not return CLAMBER_STATUS_OK has changed nothing, and `clamber_last_error` says why.

#ifndef CLAMBER_H
#define CLAMBER_H

#include <stddef.h>
#include <stdint.h>

// The most bytes of state that a move may have.
#define CLAMBER_MAX_MOVE_STATE 256

// A buffer this long holds any input's packet. One with only a player's sticks and buttons takes at most 16 bytes.
#define CLAMBER_MAX_PACKED_INPUT 96

// A buffer this long holds any character's packet.
#define CLAMBER_MAX_PACKED_CHARACTER 1200

// How a call went.
enum ClamberStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_STATUS_OK = 0,
  // A pointer or a callback is null.
  CLAMBER_STATUS_NULL_POINTER = 1,
  // A struct's `size`, or a block of memory, is the wrong size.
  CLAMBER_STATUS_BAD_SIZE = 2,
  // The memory does not hold an object of this kind.
  CLAMBER_STATUS_NOT_INITIALIZED = 3,
  // A number, an enum, a name or a text is not valid.
  CLAMBER_STATUS_BAD_VALUE = 4,
  // A callback gave an answer that can't be used.
  CLAMBER_STATUS_BAD_ANSWER = 5,
  // A file could not be written.
  CLAMBER_STATUS_IO = 6,
  // A bug in the library.
  CLAMBER_STATUS_INTERNAL = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberStatus ClamberStatus;
#else
typedef uint32_t ClamberStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a cast found.
enum ClamberAnswer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_ANSWER_CLEAR = 0,
  CLAMBER_ANSWER_HIT = 1,
  // Only for a sweep: the capsule overlaps something at its start.
  CLAMBER_ANSWER_OVERLAP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberAnswer ClamberAnswer;
#else
typedef uint32_t ClamberAnswer;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which way is up, forward and right. It also fixes the handedness.
enum ClamberAxes
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Right-handed, +Y up, -Z forward: Godot.
  CLAMBER_AXES_Y_UP = 0,
  // Right-handed, +Z up, +Y forward: Blender.
  CLAMBER_AXES_Z_UP = 1,
  // Left-handed, +Y up, +Z forward: Unity.
  CLAMBER_AXES_Y_UP_LEFT_HANDED = 2,
  // Left-handed, +Z up, +X forward: Unreal.
  CLAMBER_AXES_Z_UP_LEFT_HANDED = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberAxes ClamberAxes;
#else
typedef uint32_t ClamberAxes;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who moves the body.
enum ClamberControl
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Ignore the output's body.
  CLAMBER_CONTROL_HOST = 0,
  // Apply it, and skip your own walking next frame.
  CLAMBER_CONTROL_CLIMBER = 1,
  // Apply it, and walk on from there.
  CLAMBER_CONTROL_HAND_BACK = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberControl ClamberControl;
#else
typedef uint32_t ClamberControl;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The level of detail of foot IK.
enum ClamberDetail
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_DETAIL_FULL = 0,
  CLAMBER_DETAIL_ONE_RAY = 1,
  CLAMBER_DETAIL_OFF = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberDetail ClamberDetail;
#else
typedef uint32_t ClamberDetail;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What moves the body along an attach, a mantle or a vault.
enum ClamberDrive
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_DRIVE_TIME = 0,
  CLAMBER_DRIVE_PROGRESS = 1,
  CLAMBER_DRIVE_DISPLACEMENT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberDrive ClamberDrive;
#else
typedef uint32_t ClamberDrive;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Bits for what happened.
enum ClamberEvent
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_EVENT_JUMPED = 1,
  CLAMBER_EVENT_LEFT_GROUND = 2,
  CLAMBER_EVENT_LANDED = 4,
  CLAMBER_EVENT_CRUSHED = 8,
  CLAMBER_EVENT_PIVOTED = 16,
  CLAMBER_EVENT_TURNED_IN_PLACE = 32,
  CLAMBER_EVENT_BEHAVIOR_ENTERED = 64,
  CLAMBER_EVENT_BEHAVIOR_EXITED = 128,
  CLAMBER_EVENT_BEGAN = 256,
  CLAMBER_EVENT_RELEASED = 512,
  CLAMBER_EVENT_EXHAUSTED = 1024,
  CLAMBER_EVENT_HIT = 2048,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberEvent ClamberEvent;
#else
typedef uint32_t ClamberEvent;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the body turns to face.
enum ClamberFacing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_FACING_MOVEMENT = 0,
  // Where the camera looks; at rest it waits, then turns in place.
  CLAMBER_FACING_CAMERA = 1,
  // Where the camera looks, always.
  CLAMBER_FACING_AIM = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberFacing ClamberFacing;
#else
typedef uint32_t ClamberFacing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Bits for what a surface, or the game, does not allow. An unclimbable surface is CLIMB | HANG | MANTLE.
enum ClamberForbid
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_FORBID_CLIMB = 1,
  CLAMBER_FORBID_HANG = 2,
  // On a surface it rules out vaults too.
  CLAMBER_FORBID_MANTLE = 4,
  // Only for the game.
  CLAMBER_FORBID_VAULT = 8,
  // Only for a surface.
  CLAMBER_FORBID_STAND = 16,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberForbid ClamberForbid;
#else
typedef uint32_t ClamberForbid;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which clip fits on the ground.
enum ClamberGait
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_GAIT_IDLE = 0,
  CLAMBER_GAIT_WALK = 1,
  CLAMBER_GAIT_RUN = 2,
  CLAMBER_GAIT_SPRINT = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberGait ClamberGait;
#else
typedef uint32_t ClamberGait;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bones of a figure, each named for the joint at its start. Parents come first. A skeleton may have others between
// these.
enum ClamberJoint
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_JOINT_PELVIS = 0,
  CLAMBER_JOINT_LEFT_HIP = 1,
  CLAMBER_JOINT_LEFT_KNEE = 2,
  CLAMBER_JOINT_LEFT_ANKLE = 3,
  CLAMBER_JOINT_RIGHT_HIP = 4,
  CLAMBER_JOINT_RIGHT_KNEE = 5,
  CLAMBER_JOINT_RIGHT_ANKLE = 6,
  // A low bone of the spine. If the skeleton has none, repeat the pelvis.
  CLAMBER_JOINT_CHEST = 7,
  // The head or the neck. If the skeleton has neither, repeat the chest.
  CLAMBER_JOINT_HEAD = 8,
  CLAMBER_JOINT_LEFT_SHOULDER = 9,
  CLAMBER_JOINT_LEFT_ELBOW = 10,
  CLAMBER_JOINT_LEFT_WRIST = 11,
  CLAMBER_JOINT_RIGHT_SHOULDER = 12,
  CLAMBER_JOINT_RIGHT_ELBOW = 13,
  CLAMBER_JOINT_RIGHT_WRIST = 14,
  // How many there are.
  CLAMBER_JOINT_COUNT = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberJoint ClamberJoint;
#else
typedef uint32_t ClamberJoint;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the character is doing, broadly.
enum ClamberMode
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_MODE_GROUND = 0,
  CLAMBER_MODE_AIR = 1,
  CLAMBER_MODE_CLIMB = 2,
  CLAMBER_MODE_HANG = 3,
  CLAMBER_MODE_MANTLE = 4,
  CLAMBER_MODE_VAULT = 5,
  CLAMBER_MODE_HOST = 6,
  CLAMBER_MODE_SWIM = 7,
  CLAMBER_MODE_WALL_RUN = 8,
  CLAMBER_MODE_CUSTOM = 9,
  CLAMBER_MODE_REACH = 10,
  CLAMBER_MODE_LADDER = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberMode ClamberMode;
#else
typedef uint32_t ClamberMode;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the climber is doing.
enum ClamberMove
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_MOVE_NONE = 0,
  CLAMBER_MOVE_ATTACH = 1,
  CLAMBER_MOVE_CLIMB = 2,
  CLAMBER_MOVE_LEAP = 3,
  CLAMBER_MOVE_CATCH = 4,
  CLAMBER_MOVE_HANG = 5,
  CLAMBER_MOVE_CLIMB_DOWN = 6,
  CLAMBER_MOVE_LOW_MANTLE = 7,
  CLAMBER_MOVE_HIGH_MANTLE = 8,
  CLAMBER_MOVE_TOP_OUT = 9,
  CLAMBER_MOVE_VAULT = 10,
  CLAMBER_MOVE_SWIM = 11,
  CLAMBER_MOVE_WALL_RUN = 12,
  CLAMBER_MOVE_WALL_SLIDE = 13,
  CLAMBER_MOVE_CUSTOM = 14,
  CLAMBER_MOVE_REACH = 15,
  CLAMBER_MOVE_AIMED_LEAP = 16,
  CLAMBER_MOVE_CROSS = 17,
  CLAMBER_MOVE_TUCK = 18,
  CLAMBER_MOVE_LADDER = 19,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberMove ClamberMove;
#else
typedef uint32_t ClamberMove;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What follows a step of a game's own move.
enum ClamberNext
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_NEXT_CONTINUE = 0,
  // It is done. The body stands if it is on the ground, and may start another move at once.
  CLAMBER_NEXT_FINISH = 1,
  // The body lets go, and takes hold of nothing for the config's `regrab_delay`, unless the reason is FINISHED.
  CLAMBER_NEXT_RELEASE = 2,
  // The body climbs the wall that it faces. With none there, it lets go.
  CLAMBER_NEXT_CLIMB = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberNext ClamberNext;
#else
typedef uint32_t ClamberNext;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the conformance kit wants done.
enum ClamberOrderKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There are no more orders in this stage.
  CLAMBER_ORDER_KIND_NONE = 0,
  CLAMBER_ORDER_KIND_ADD_BOX = 1,
  CLAMBER_ORDER_KIND_ADD_MESH = 2,
  CLAMBER_ORDER_KIND_MOVE = 3,
  CLAMBER_ORDER_KIND_REMOVE = 4,
  // Only with `checks_friction`.
  CLAMBER_ORDER_KIND_SET_FRICTION = 5,
  // Only with `checks_water`. The current is the `linear_velocity`.
  CLAMBER_ORDER_KIND_SET_WATER = 6,
  // Only with `checks_mass`: apply the `contact`, with the same code that applies a character's contacts.
  CLAMBER_ORDER_KIND_PUSH = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberOrderKind ClamberOrderKind;
#else
typedef uint32_t ClamberOrderKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The stage of a timed move.
enum ClamberPhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_PHASE_NONE = 0,
  CLAMBER_PHASE_APPROACH = 1,
  CLAMBER_PHASE_CROSS = 2,
  CLAMBER_PHASE_LAND = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberPhase ClamberPhase;
#else
typedef uint32_t ClamberPhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Alternative settings for a part of the config.
enum ClamberPreset
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The well-known Unreal climbing recipe.
  CLAMBER_PRESET_CLASSIC_CLIMBING = 0,
  // The foot IK of Advanced Locomotion System V4.
  CLAMBER_PRESET_ALS_FEET = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberPreset ClamberPreset;
#else
typedef uint32_t ClamberPreset;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which part of the character is asking.
enum ClamberPurpose
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_PURPOSE_BODY = 0,
  CLAMBER_PURPOSE_FOOT = 1,
  CLAMBER_PURPOSE_HAND = 2,
  // Casts for the camera should ignore characters.
  CLAMBER_PURPOSE_CAMERA = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberPurpose ClamberPurpose;
#else
typedef uint32_t ClamberPurpose;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why something that the input asked for did not happen.
enum ClamberRefusal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_REFUSAL_NONE = 0,
  CLAMBER_REFUSAL_TOO_HIGH = 1,
  CLAMBER_REFUSAL_TOO_LOW = 2,
  CLAMBER_REFUSAL_TOO_STEEP = 3,
  CLAMBER_REFUSAL_TOO_SHALLOW = 4,
  CLAMBER_REFUSAL_TOO_THIN = 5,
  CLAMBER_REFUSAL_TOO_FAST = 6,
  CLAMBER_REFUSAL_NO_HEADROOM = 7,
  CLAMBER_REFUSAL_BLOCKED = 8,
  CLAMBER_REFUSAL_UNCLIMBABLE = 9,
  CLAMBER_REFUSAL_NOTHING_TO_HOLD = 10,
  CLAMBER_REFUSAL_NOT_PERMITTED = 11,
  CLAMBER_REFUSAL_EXHAUSTED = 12,
  // Only from a game's own move: the player is not asking for it.
  CLAMBER_REFUSAL_NOT_WANTED = 13,
  CLAMBER_REFUSAL_OVERHANG = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberRefusal ClamberRefusal;
#else
typedef uint32_t ClamberRefusal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why the climber let go.
enum ClamberRelease
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_RELEASE_NONE = 0,
  CLAMBER_RELEASE_FINISHED = 1,
  CLAMBER_RELEASE_REACHED_FLOOR = 2,
  CLAMBER_RELEASE_TOO_SHALLOW = 3,
  CLAMBER_RELEASE_TOO_STEEP = 4,
  CLAMBER_RELEASE_LET_GO = 5,
  CLAMBER_RELEASE_JUMPED_AWAY = 6,
  CLAMBER_RELEASE_NOT_PERMITTED = 7,
  CLAMBER_RELEASE_NOTHING_TO_HOLD = 8,
  CLAMBER_RELEASE_SURFACE_GONE = 9,
  CLAMBER_RELEASE_BLOCKED = 10,
  CLAMBER_RELEASE_EXHAUSTED = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberRelease ClamberRelease;
#else
typedef uint32_t ClamberRelease;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of collider a piece of the kit is.
enum ClamberRole
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_ROLE_FIXED = 0,
  CLAMBER_ROLE_UNCLIMBABLE = 1,
  CLAMBER_ROLE_KINEMATIC = 2,
  CLAMBER_ROLE_SENSOR = 3,
  CLAMBER_ROLE_OWN_COLLIDER = 4,
  // Only with `checks_mass`: a dynamic body of the order's `mass`, which gravity does not act on.
  CLAMBER_ROLE_DYNAMIC = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberRole ClamberRole;
#else
typedef uint32_t ClamberRole;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Flags for the rules that the library applies to a game's own move. With none, the player can let go, and keeps the
// momentum.
enum ClamberRule
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It does not start, and ends if it is running.
  CLAMBER_RULE_FORBIDDEN = 1,
  // The player can't let go. An impulse together with `let_go` still ends it.
  CLAMBER_RULE_COMMITTED = 2,
  // It has no momentum: impulses and forces do not move the body, and it is released at rest. An impulse of at least
  // the wall's `knock_off` ends it.
  CLAMBER_RULE_FIRM = 4,
  // It needs stamina to start, and ends when that runs out.
  CLAMBER_RULE_TIRING = 8,
  // A press of jump counts as `jump_away`.
  CLAMBER_RULE_JUMPS_AWAY = 16,
  // Every move that starts from the air may interrupt it.
  CLAMBER_RULE_GIVES_WAY = 32,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberRule ClamberRule;
#else
typedef uint32_t ClamberRule;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The stride warping to apply.
enum ClamberStriding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_STRIDING_AS_ANIMATED = 0,
  // The stride that the last output's `pace` suggested. The host has set its playback rate and speed from that.
  CLAMBER_STRIDING_AS_ADVISED = 1,
  CLAMBER_STRIDING_SCALED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberStriding ClamberStriding;
#else
typedef uint32_t ClamberStriding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The result of one `clamber_link_finder_advance`.
enum ClamberFinderStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Call again.
  CLAMBER_FINDER_STATUS_SEARCHING = 0,
  // The link was filled in. Call again, as there may be more.
  CLAMBER_FINDER_STATUS_LINK = 1,
  CLAMBER_FINDER_STATUS_DONE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberFinderStatus ClamberFinderStatus;
#else
typedef uint32_t ClamberFinderStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a path is going. The last three stay until the pilot is set up again.
enum ClamberPilotStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_PILOT_STATUS_WALKING = 0,
  // Let a link finish before giving the pilot another path.
  CLAMBER_PILOT_STATUS_ON_LINK = 1,
  CLAMBER_PILOT_STATUS_ARRIVED = 2,
  // The body is off the path. Plan again from where it comes to stand.
  CLAMBER_PILOT_STATUS_PUSHED_OFF = 3,
  // The way has changed. Plan another.
  CLAMBER_PILOT_STATUS_BLOCKED = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberPilotStatus ClamberPilotStatus;
#else
typedef uint32_t ClamberPilotStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a link begins.
enum ClamberTechnique
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // No link, but a corner of a path: walk to `end`, which is the only field that is read.
  CLAMBER_TECHNIQUE_WALK = 0,
  CLAMBER_TECHNIQUE_PUSH = 1,
  CLAMBER_TECHNIQUE_JUMP = 2,
  CLAMBER_TECHNIQUE_GRAB = 3,
  CLAMBER_TECHNIQUE_CLIMB_DOWN = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberTechnique ClamberTechnique;
#else
typedef uint32_t ClamberTechnique;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bones of the whole humanoid, as in VRM. Parents come first.
enum ClamberHumanoid
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_HUMANOID_HIPS = 0,
  CLAMBER_HUMANOID_SPINE = 1,
  CLAMBER_HUMANOID_CHEST = 2,
  CLAMBER_HUMANOID_UPPER_CHEST = 3,
  CLAMBER_HUMANOID_NECK = 4,
  CLAMBER_HUMANOID_HEAD = 5,
  CLAMBER_HUMANOID_LEFT_COLLAR = 6,
  CLAMBER_HUMANOID_LEFT_UPPER_ARM = 7,
  CLAMBER_HUMANOID_LEFT_LOWER_ARM = 8,
  CLAMBER_HUMANOID_LEFT_HAND = 9,
  CLAMBER_HUMANOID_RIGHT_COLLAR = 10,
  CLAMBER_HUMANOID_RIGHT_UPPER_ARM = 11,
  CLAMBER_HUMANOID_RIGHT_LOWER_ARM = 12,
  CLAMBER_HUMANOID_RIGHT_HAND = 13,
  CLAMBER_HUMANOID_LEFT_UPPER_LEG = 14,
  CLAMBER_HUMANOID_LEFT_LOWER_LEG = 15,
  CLAMBER_HUMANOID_LEFT_FOOT = 16,
  CLAMBER_HUMANOID_LEFT_TOES = 17,
  CLAMBER_HUMANOID_RIGHT_UPPER_LEG = 18,
  CLAMBER_HUMANOID_RIGHT_LOWER_LEG = 19,
  CLAMBER_HUMANOID_RIGHT_FOOT = 20,
  CLAMBER_HUMANOID_RIGHT_TOES = 21,
  CLAMBER_HUMANOID_COUNT = 22,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberHumanoid ClamberHumanoid;
#else
typedef uint32_t ClamberHumanoid;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape of a gathered solid.
enum ClamberShape
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  CLAMBER_SHAPE_BOX = 0,
  // Also a sphere, with zero `half_extents`.
  CLAMBER_SHAPE_CAPSULE = 1,
  CLAMBER_SHAPE_MESH = 2,
  CLAMBER_SHAPE_HULL = 3,
  CLAMBER_SHAPE_OTHER = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ClamberShape ClamberShape;
#else
typedef uint32_t ClamberShape;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A set of clips, in `clamber_animations_size()` bytes of the host's memory. Any number of figures and threads may
// share it.
typedef struct ClamberAnimations ClamberAnimations;

// A third-person camera, in `clamber_camera_size()` bytes of the host's memory. Its settings are the config's `camera`
// table.
typedef struct ClamberCamera ClamberCamera;

// A character, in `clamber_character_size()` bytes of the host's memory. To roll it back, copy those bytes.
typedef struct ClamberCharacter ClamberCharacter;

// A climber, in `clamber_climber_size()` bytes of the host's memory.
typedef struct ClamberClimber ClamberClimber;

// The settings of every controller, in `clamber_config_size()` bytes of the host's memory.
typedef struct ClamberConfig ClamberConfig;

// A figure, in `clamber_figure_size()` bytes of the host's memory.
typedef struct ClamberFigure ClamberFigure;

// A foot solver, in `clamber_foot_ik_size(leg_count)` bytes of the host's memory.
typedef struct ClamberFootIk ClamberFootIk;

// One run of the kit, in `clamber_kit_size()` bytes of the host's memory.
typedef struct ClamberKit ClamberKit;

// Updates a figure less often when it is small or off screen. It is opaque, and `clamber_level_of_detail_size()` bytes
// long.
typedef struct ClamberLevelOfDetail ClamberLevelOfDetail;

// A link finder, in `clamber_link_finder_size()` bytes of the host's memory.
typedef struct ClamberLinkFinder ClamberLinkFinder;

// A pilot, in `clamber_pilot_size()` bytes of the host's memory. To roll it back, copy those bytes.
typedef struct ClamberPilot ClamberPilot;

// A character's inputs and query results. It grows, so it is the only object that the library allocates.
typedef struct ClamberRecording ClamberRecording;

// A turn smoother, in `clamber_turn_size()` bytes of the host's memory.
typedef struct ClamberTurn ClamberTurn;

typedef struct ClamberVec3 {
  float x;
  float y;
  float z;
} ClamberVec3;

typedef struct ClamberVec2 {
  float x;
  float y;
} ClamberVec2;

// `clamber_character_camera_input` fills in all but the player's controls.
typedef struct ClamberCameraInput {
  uint32_t size;
  uint32_t has_support;
  // What the body stands on or holds. The camera turns with it.
  uint64_t support;
  // The point to keep in sight, at its rendered position. It must be outside the level's geometry.
  struct ClamberVec3 head;
  struct ClamberVec3 facing;
  // Zero means the config's up.
  struct ClamberVec3 up;
  struct ClamberVec3 velocity;
  // The part of the velocity that is inherited from a moving surface.
  struct ClamberVec3 carried_velocity;
  // How far the player turns the view in this frame, in radians: x is to the right, and y is up.
  struct ClamberVec2 orbit;
  // What the distance is multiplied by. Zero counts as 1.
  float zoom;
  uint32_t is_on_wall;
  // Set while the player aims. The view then turns only by `orbit`.
  uint32_t is_aiming;
} ClamberCameraInput;

// A ray or a moving capsule, in world space.
typedef struct ClamberCast {
  uint32_t size;
  // A `ClamberPurpose`.
  uint32_t purpose;
  // The centres of the capsule's end spheres at the start. It may have any orientation, or be a sphere. For a ray,
  // both are the origin.
  struct ClamberVec3 a;
  struct ClamberVec3 b;
  // Zero for a ray.
  float radius;
  // A unit vector.
  struct ClamberVec3 direction;
  // A sweep of length zero is an overlap test.
  float max_distance;
  // For a host that has `dynamic_body`: a sweep passes through the dynamic bodies of this mass or less.
  float ignored_mass;
  // For such a host: 1 if the sweep must ignore everything but `only_surface`.
  uint32_t is_for_one_surface;
  uint64_t only_surface;
} ClamberCast;

// A cast's result. The library zeroes it, and the callback fills it in.
typedef struct ClamberHit {
  uint32_t size;
  // For a hit, how far the cast went: a length, not a fraction. For an overlap, its depth.
  float distance;
  // On the surface. An overlap needs none.
  struct ClamberVec3 point;
  // A unit vector that points back at the caster.
  struct ClamberVec3 normal;
  // The id of one rigid piece. It is stable, and never reused.
  uint64_t surface;
  // `ClamberForbid` bits.
  uint32_t forbids;
  // User data, such as a material. It comes back in outputs.
  uint32_t tag;
} ClamberHit;

// A unit quaternion. As an input, all zeros is no rotation.
typedef struct ClamberQuat {
  float x;
  float y;
  float z;
  float w;
} ClamberQuat;

typedef struct ClamberPose {
  struct ClamberVec3 position;
  struct ClamberQuat rotation;
} ClamberPose;

// Where a surface is at the end of this step, and how it moves.
typedef struct ClamberSurface {
  uint32_t size;
  struct ClamberPose pose;
  // Of the pose's origin.
  struct ClamberVec3 linear_velocity;
  // In radians a second, such that a point's velocity is `linear + cross(angular, point - origin)`.
  struct ClamberVec3 angular_velocity;
  // The velocity of the surface's material while its pose stays put, as on a conveyor belt.
  struct ClamberVec3 conveyor_velocity;
} ClamberSurface;

// Writes the ids of up to `capacity` surfaces that overlap a sphere, and returns how many.
typedef uint32_t (*ClamberLister)(void *user,
                                  const struct ClamberVec3 *center,
                                  float radius,
                                  uint64_t *ids,
                                  uint32_t capacity);

// The water at a point. The library zeroes it, and the callback fills it in.
typedef struct ClamberWater {
  uint32_t size;
  // From the point up to the top of the volume that it is in.
  float depth;
  // The volume. A swimmer rides it, so the `surface` callback must know it.
  uint64_t surface;
  // How fast the water flows through that volume.
  struct ClamberVec3 current;
} ClamberWater;

// The box that a ladder fills. The library zeroes it, and the callback fills it in.
typedef struct ClamberLadder {
  uint32_t size;
  // The box's centre and rotation.
  struct ClamberPose pose;
  struct ClamberVec3 half_extents;
} ClamberLadder;

// A simulated rigid body, in world space. The library zeroes it, and the callback fills it in.
typedef struct ClamberDynamicBody {
  uint32_t size;
  // In the unit of the setting `body.mass`.
  float mass;
  // Its centre of mass.
  struct ClamberVec3 center;
  // The columns of its world-space inverse inertia tensor. They are zero for a body that can't rotate.
  struct ClamberVec3 inverse_inertia_x;
  struct ClamberVec3 inverse_inertia_y;
  struct ClamberVec3 inverse_inertia_z;
  // The magnitude of the engine's gravity, which sets a character's weight on the body.
  float gravity;
} ClamberDynamicBody;

// Another character, in world space. `clamber_character_as_neighbor` describes one of clamber's.
typedef struct ClamberNeighbor {
  // Its collider.
  uint64_t surface;
  // The centre of its capsule.
  struct ClamberVec3 center;
  float radius;
  float height;
  float mass;
  struct ClamberVec3 velocity;
  // The velocity that it would have with no other character in its way.
  struct ClamberVec3 desired_velocity;
  // Its facing direction, or zero.
  struct ClamberVec3 forward;
  // Whether it is in a move, such as a climb, and so neither pushes nor is pushed.
  uint32_t is_busy;
} ClamberNeighbor;

// An axis-aligned box.
typedef struct ClamberBounds {
  struct ClamberVec3 min;
  struct ClamberVec3 max;
} ClamberBounds;

// Receives `count` triangles, as three corners each. Returns 0 to stop the listing.
typedef uint32_t (*ClamberTakeTriangles)(void *context, const struct ClamberVec3 *corners, uint32_t count);

// One rigid shape that blocks the character. Each part of a compound is its own solid, with the same surface id.
typedef struct ClamberSolid {
  uint32_t size;
  // A `ClamberShape`.
  uint32_t shape;
  uint64_t surface;
  struct ClamberPose pose;
  // `ClamberForbid` bits, and a tag, as in a hit.
  uint32_t forbids;
  uint32_t tag;
  // `1 << purpose` for each `ClamberPurpose` whose casts ignore it.
  uint32_t hidden_from;
  // A box's half extents. A capsule's end spheres are centred at plus and minus this, in local space.
  struct ClamberVec3 half_extents;
  float radius;
  // The corners of a hull.
  const struct ClamberVec3 *points;
  uint32_t point_count;
  // The world-space bounds, for the shape OTHER.
  struct ClamberBounds bounds;
  // A mesh's triangles are cached while its surface id and this number stay the same. With zero they are read again
  // in every call.
  uint64_t revision;
  // Passed to `triangles`.
  const void *mesh;
  // Calls `take` with the triangles that overlap `bounds`, all in the local space of `pose`. Extra ones do no harm.
  void (*triangles)(const void *mesh, const struct ClamberBounds *bounds, ClamberTakeTriangles take, void *context);
} ClamberSolid;

// Receives a solid. The pointer need only be valid during the call.
typedef void (*ClamberTakeSolid)(void *context, const struct ClamberSolid *solid);

// Calls `take` with each blocking solid that overlaps `bounds`. Extra ones do no harm.
typedef void (*ClamberGatherer)(void *user, const struct ClamberBounds *bounds, ClamberTakeSolid take, void *context);

// A cache of the collision geometry round one character. Zero it before first use, and again to clear it. It is not
// simulation state, and sharing it, even between threads, costs only speed.
typedef struct ClamberNearby {
  uint64_t words[4096];
} ClamberNearby;

// The host's collision world. The callbacks run only inside a function that was passed this world, on the caller's
// thread.
typedef struct ClamberWorld {
  uint32_t size;
  // Passed to each callback.
  void *user;
  // Returns a `ClamberAnswer`: CLEAR or HIT.
  uint32_t (*cast_ray)(void *user, const struct ClamberCast *cast, struct ClamberHit *hit);
  // Returns a `ClamberAnswer`.
  uint32_t (*sweep_capsule)(void *user, const struct ClamberCast *cast, struct ClamberHit *hit);
  // Returns 1, or 0 if the surface is gone. It may be null if nothing moves.
  uint32_t (*surface)(void *user, uint64_t id, struct ClamberSurface *surface);
  // Returns a surface's friction: 1 is plain ground, 0.1 ice, and 2 mud. Null is 1 everywhere.
  float (*friction)(void *user, uint64_t id, uint32_t tag);
  // Lists the moving surfaces. With null, one that moves more than the body's width in a frame may tunnel through
  // it.
  ClamberLister moving_surfaces;
  // Returns 1 if `point` is in water, whose depth is along the unit vector `up`, or else 0. With null there is none.
  uint32_t (*water)(void *user,
                    const struct ClamberVec3 *point,
                    const struct ClamberVec3 *up,
                    struct ClamberWater *water);
  // Returns 1 if a surface is marked as a ladder, or else 0. With null none is.
  uint32_t (*ladder)(void *user, uint64_t id, struct ClamberLadder *ladder);
  // Returns 0 for a surface that does not carry a body that stands on it, such as another character, or else 1. With
  // null all do.
  uint32_t (*carries)(void *user, uint64_t id);
  // Returns 1 if a surface is part of a dynamic body, or else 0. With null all are immovable. A host that has it
  // obeys each cast's `ignored_mass` and `only_surface`, and applies the impulse of each contact before its next
  // step.
  uint32_t (*dynamic_body)(void *user, uint64_t id, struct ClamberDynamicBody *body);
  // Lists the surfaces of dynamic bodies, asleep or not.
  ClamberLister dynamic_surfaces;
  // Writes up to `capacity` other characters that block this one and overlap a sphere, and returns how many. They
  // push each other according to mass, unless `carries` is true of them, and pilots steer round them.
  uint32_t (*neighbors)(void *user,
                        const struct ClamberVec3 *center,
                        float radius,
                        struct ClamberNeighbor *neighbors,
                        uint32_t capacity);
  // With this, the library casts against boxes, capsules, hulls and meshes by itself. `cast_ray` and `sweep_capsule`
  // are then called only near a solid of another shape, and may be null if there is none.
  ClamberGatherer gather;
  // An optional cache. With it, `gather` is called about once per update, and not for each cast.
  struct ClamberNearby *nearby;
} ClamberWorld;

typedef struct ClamberCameraOutput {
  uint32_t size;
  // The camera's world pose. The axes' forward, rotated by it, is the view direction.
  struct ClamberPose pose;
  struct ClamberVec3 forward;
  // How far to fade the body out, from 0 to 1.
  float fade;
  // Set on a camera cut, so that motion blur and temporal filters should start again.
  uint32_t is_cut;
} ClamberCameraOutput;

// The climbing input that a character and a climber share.
typedef struct ClamberClimbOrders {
  // The stick on a wall: x is right and y is up. Length 1 is full speed.
  struct ClamberVec2 wall_movement;
  // Held to start a climb, mantle or vault at once.
  uint8_t request;
  // Held to catch a ledge and hang from it.
  uint8_t grab;
  // Set on the frame that jumping off the wall is pressed.
  uint8_t jump_away;
  // Set on the frame that letting go is pressed. On the ground it climbs down a nearby edge.
  uint8_t let_go;
  // `ClamberForbid` bits for what the game does not allow this frame.
  uint32_t forbids;
  // A `ClamberDrive`.
  uint32_t drive;
  // With PROGRESS: the clip's progress, from 0 to 1.
  float drive_progress;
  // With DISPLACEMENT: the clip's root motion for this frame.
  struct ClamberVec3 drive_displacement;
} ClamberClimbOrders;

// One behaviour of the game's own, such as a dash. Others refer to it by its index.
typedef struct ClamberBehavior {
  uint32_t size;
  // Which bit of the input's `triggers` starts it.
  uint8_t trigger;
  // Whether it may start only by interrupting another.
  uint8_t only_follows;
  // Whether landing, or taking hold of a wall, ends it.
  uint8_t ends_on_landing;
  uint8_t forbids_moving;
  // Bit `i` is set if it may interrupt the behaviour at index `i`.
  uint64_t predecessors;
  // For this many seconds nothing can interrupt it.
  float exit_time;
  // After this many seconds it ends. Zero means no limit.
  float duration;
  // The velocity that it adds, in the body's local space: right (x), up (y) and forward (z).
  struct ClamberVec3 velocity;
  // Unless it is zero, the upward speed that the body is given at the start.
  float launch_speed;
  uint32_t forbids_turning;
  uint32_t forbids_climbing;
} ClamberBehavior;

// A capsule in motion.
typedef struct ClamberBody {
  // The collider's centre and rotation. On the ground, that is half of `height` plus the skin above the soles.
  struct ClamberPose pose;
  float radius;
  // From tip to tip.
  float height;
  // The unit vector opposite to gravity.
  struct ClamberVec3 up;
  struct ClamberVec3 velocity;
  // The part of `velocity` that is inherited from a moving surface.
  struct ClamberVec3 carried_velocity;
  // 1 if it stands on the ground.
  uint32_t grounded;
} ClamberBody;

// The input to a move's `propose` or `step`.
typedef struct ClamberSituation {
  uint32_t size;
  // For a proposal: a `ClamberMode`.
  uint32_t mode;
  // The input's triggers. They are cleared after a frame's first step.
  uint64_t triggers;
  // Its rotation is the figure's. A move works with `velocity - carried_velocity`.
  struct ClamberBody body;
  float dt;
  // The acceleration of a free fall. The library never applies it: a move that falls must do so itself.
  struct ClamberVec3 gravity;
  // The stick in world space, no longer than 1.
  struct ClamberVec3 stick;
  // The stick on a wall: x is right and y is up.
  struct ClamberVec2 wall_movement;
  // From 1, rested, to 0.
  float stamina;
  // Set while a press of jump is buffered.
  uint8_t jump;
  uint8_t grab;
  uint8_t sprint;
  uint8_t crouch;
} ClamberSituation;

// What a move does in a step. The library zeroes it, and the callback fills it in.
typedef struct ClamberMoveAnswer {
  uint32_t size;
  // Set to ride `surface` from now on, and to let go when that is gone.
  uint32_t holds_surface;
  uint64_t surface;
  // The velocity to sweep the body at for this step, relative to that surface. It keeps what collisions leave of it.
  struct ClamberVec3 velocity;
  // An extra displacement for this step, which does not affect the velocity.
  struct ClamberVec3 correction;
  // Unless it is zero, the body turns upright to face this, at the config's `wall.turn_rate`.
  struct ClamberVec3 facing;
  // The stamina that the step costs.
  float stamina_cost;
  // With RELEASE: a `ClamberRelease`. NONE counts as FINISHED.
  uint32_t release;
  // Set to stop at the first hit, rather than slide along it.
  uint16_t stops;
  // Set to consume the buffered jump.
  uint16_t takes_jump;
} ClamberMoveAnswer;

// A target for a palm or the tip of a toe, and the surface's unit normal there. A zero normal leaves the limb free.
typedef struct ClamberContact {
  struct ClamberVec3 point;
  struct ClamberVec3 normal;
} ClamberContact;

// The library zeroes it, and the callback fills it in.
typedef struct ClamberHolds {
  uint32_t size;
  struct ClamberContact left_hand;
  struct ClamberContact right_hand;
  struct ClamberContact left_foot;
  struct ClamberContact right_foot;
} ClamberHolds;

// A move of the game's own, such as a zip line. Its callbacks work on an aligned copy of the state.
typedef struct ClamberCustomMove {
  uint32_t size;
  // Bit `1 << mode` is set for each `ClamberMode` that it may start from. Zero means GROUND and AIR.
  uint32_t starts_from;
  // Passed to each callback.
  void *user;
  // The move's mutable state, in your memory. Copy it along with the character, for rollback and saves.
  void *state;
  // To start the move, fills in the zeroed state and returns `CLAMBER_REFUSAL_NONE`. Otherwise returns another
  // `ClamberRefusal`. Only `holds_surface` and `surface` are read from the answer.
  uint32_t (*propose)(void *user, void *state, const struct ClamberSituation *now, struct ClamberMoveAnswer *answer);
  // Fills in the motion for a step of `now->dt` seconds, and returns a `ClamberNext`.
  uint32_t (*step)(void *user, void *state, const struct ClamberSituation *now, struct ClamberMoveAnswer *answer);
  // Fills in the IK targets for the hands and feet, after the body has moved. If it is null, there are none.
  void (*holds)(void *user, const void *state, const struct ClamberBody *body, struct ClamberHolds *holds);
  // Up to `CLAMBER_MAX_MOVE_STATE`.
  uint32_t state_size;
  // The state starts with this many points, and then this many directions or velocities, each a `ClamberVec3`. The
  // library transforms them when the held surface moves, and on an origin shift.
  uint16_t point_count;
  uint16_t vector_count;
  // `ClamberRule` bits. They may change from frame to frame.
  uint32_t rules;
  // The direction that `jump_away` pushes the body in.
  struct ClamberVec3 push_off;
} ClamberCustomMove;

typedef struct ClamberCharacterInput {
  uint32_t size;
  // Where to go when not on a wall, in world space. Length 1 is full speed.
  struct ClamberVec3 movement;
  // Where the camera looks. Only strafing and aiming need it.
  struct ClamberVec3 look;
  // A `ClamberFacing`.
  uint32_t facing;
  // Held to sprint.
  uint8_t sprint;
  // Held to crouch. In water it dives.
  uint8_t crouch;
  // Set on the frame that jump is pressed. On a wall it leaps.
  uint8_t jump;
  // Ends the running behaviour, if its exit time has passed.
  uint8_t stop_behavior;
  // A change of velocity, such as a knock-back. A climber withstands one under the wall's `knock_off`; with `let_go`
  // it ends any move.
  struct ClamberVec3 impulse;
  // Extra motion for this frame, such as root motion, when not on a wall.
  struct ClamberVec3 displacement;
  // Extra velocity for this frame, when not on a wall. Unlike a displacement, it is a part of the output's velocity.
  struct ClamberVec3 added_velocity;
  struct ClamberClimbOrders climb;
  // Up to 63. Pass the same behaviours every frame.
  uint32_t behavior_count;
  // Bit `i` is set on the frame that trigger `i` fires.
  uint64_t triggers;
  const struct ClamberBehavior *behaviors;
  // Held while jump is down. It matters with a `mover.jump_cut`, and in water it swims up.
  uint32_t jump_held;
  // A sustained acceleration, such as wind or a current, when not on a wall.
  struct ClamberVec3 force;
  // The game's own moves: up to 64, tried in this order before the built-in ones. Pass the same moves every frame.
  const struct ClamberCustomMove *moves;
  uint32_t move_count;
} ClamberCharacterInput;

// The turn's state, for animation. Angles are in radians, positive to the right.
typedef struct ClamberTurning {
  struct ClamberVec3 forward;
  float yaw_rate;
  float remaining_angle;
  float lean;
  uint32_t turning_in_place;
} ClamberTurning;

// What happened during an update.
typedef struct ClamberEvents {
  // `ClamberEvent` bits.
  uint32_t happened;
  // With BEGAN: bit `1 << move` is set for each `ClamberMove` that began.
  uint32_t began;
  // With RELEASED: a `ClamberRelease`.
  uint32_t release;
  // With LANDED: how fast the body was falling.
  float landing_speed;
  // With PIVOTED or TURNED_IN_PLACE: the angle to turn through, in radians, positive to the right.
  float turn_angle;
  // With BEHAVIOR_ENTERED and BEHAVIOR_EXITED: the behaviour's index.
  uint32_t entered;
  uint32_t exited;
  // With HIT: the momentum that the body and a dynamic body exchanged.
  float hit_impulse;
} ClamberEvents;

// The current move's holds, to pass to a figure. It is opaque, and its format is not stable, so do not save it.
typedef struct ClamberHolding {
  // Zero, outside a move.
  uint32_t length;
  uint8_t bytes[384];
} ClamberHolding;

// The climb's state, for animation.
typedef struct ClamberClimbing {
  // The surface being held, if `action` is not NONE.
  uint64_t surface;
  // A `ClamberMove`.
  uint32_t action;
  // The index of the game's own move that is running, or -1.
  int32_t custom;
  // A `ClamberPhase`. It is NONE unless the move is timed.
  uint32_t phase;
  // A timed move's progress, from 0 to 1.
  float progress;
  // How long the whole timed move takes, in seconds.
  float duration;
  // Whether `lip` and `landing` are valid.
  uint8_t has_lip;
  uint8_t has_landing;
  // Whether the body is on a wall or a ladder.
  uint8_t is_climbing;
  // Whether a hanging body has its feet on the wall.
  uint8_t braced;
  // The point on the edge that the hands go to.
  struct ClamberVec3 lip;
  // Where the visual root ends up.
  struct ClamberPose landing;
  // The way that the root faces.
  struct ClamberVec3 facing;
  // The velocity on the wall: x is right and y is up.
  struct ClamberVec2 wall_velocity;
  // The length of `wall_velocity`, for a blend space.
  float speed;
  // Its direction, from -180 to 180: 0 is up and 90 is right. At rest it keeps its last value.
  float direction_degrees;
  // The crouch or tuck: 1 - height / standing height.
  float crouch;
  // From 1, rested, to 0.
  float stamina;
  // How far the soles are under water, or zero.
  float water_depth;
  // A `ClamberRefusal`.
  uint32_t refusal;
  struct ClamberHolding holding;
} ClamberClimbing;

// Something that a character stands on, ran into or was hit by.
typedef struct ClamberBodyContact {
  uint64_t surface;
  // Where to apply the impulse.
  struct ClamberVec3 point;
  // From the surface toward the character.
  struct ClamberVec3 normal;
  // How fast the two were closing along the normal, or zero.
  float closing_speed;
  // The impulse on the surface in this frame. Apply it if the surface is a dynamic body.
  struct ClamberVec3 impulse;
} ClamberBodyContact;

// What hits and pushes are doing to a body, for its figure to show.
typedef struct ClamberStrain {
  // The change of velocity from hits and impulses, fading by half every 0.12 s.
  struct ClamberVec3 knock;
  // The velocity that other characters force on it.
  struct ClamberVec3 shove;
  // The direction in which it is pushing a dynamic body: a unit vector, or zero.
  struct ClamberVec3 pushing;
} ClamberStrain;

typedef struct ClamberCharacterOutput {
  uint32_t size;
  // A `ClamberMode`.
  uint32_t mode;
  // A `ClamberGait`.
  uint32_t gait;
  struct ClamberBody body;
  // Where to draw the character: at the soles.
  struct ClamberPose root;
  // The horizontal speed, relative to the surface that carries it.
  float speed;
  // The velocity relative to that surface, in local space, for a blend space: right (x), up (y) and forward (z).
  struct ClamberVec3 local_velocity;
  uint32_t crouched;
  // Whether `dt` was clamped to 0.25 s.
  uint32_t dt_capped;
  struct ClamberTurning turn;
  struct ClamberEvents events;
  // The running behaviour's index, or -1.
  int32_t behavior;
  // How long that has run, in seconds.
  float behavior_elapsed;
  // What it stands on, in mode GROUND.
  struct ClamberVec3 ground_point;
  struct ClamberVec3 ground_normal;
  uint32_t ground_tag;
  uint64_t ground_surface;
  // Whether it is sliding down a slope that is too steep to stand on, in mode AIR. The `slide_` fields describe that
  // slope.
  uint32_t sliding;
  struct ClamberVec3 slide_normal;
  uint32_t slide_tag;
  uint64_t slide_surface;
  struct ClamberClimbing climb;
  // What it touched, dynamic bodies first. Only the first `contact_count` are valid.
  struct ClamberBodyContact contacts[8];
  uint32_t contact_count;
  struct ClamberStrain strain;
} ClamberCharacterOutput;

typedef struct ClamberClimberInput {
  uint32_t size;
  // The body after your own walking this frame. It is ignored while the climber has the body.
  struct ClamberBody body;
  // The velocity that the player is asking for, whether or not a wall is stopping it.
  struct ClamberVec3 wanted_velocity;
  // Set on the frame that jump is pressed. On a wall it leaps.
  uint32_t jump;
  struct ClamberClimbOrders climb;
  // These three are held. In water, `sprint` swims fast, `crouch` dives and `jump_held` swims up.
  uint8_t sprint;
  uint8_t crouch;
  uint8_t jump_held;
  // Set to make a move that is under way turn to `body.up`, for gravity that changes direction.
  uint8_t follows_up;
  // The stick in world space, for a swimmer. If it is zero, the direction of `wanted_velocity` is used.
  struct ClamberVec3 movement;
  // The way that a swimmer faces. Zero faces the stick.
  struct ClamberVec3 look;
  // A change of velocity, while the climber has the body.
  struct ClamberVec3 impulse;
  // A sustained acceleration, while the climber has the body.
  struct ClamberVec3 force;
  // The game's own buttons and moves, as for a character.
  uint64_t triggers;
  const struct ClamberCustomMove *moves;
  uint32_t move_count;
  // Unless it is zero, the height that the capsule may be tucked to, to enter an opening. Your own walking must then
  // take over the output's height, and stand up when there is room.
  float tuck_height;
  // Unless it is zero, how long a press of jump waits for a move that can use it, in seconds. Zero means 0.12.
  float jump_buffer;
} ClamberClimberInput;

typedef struct ClamberClimberOutput {
  uint32_t size;
  // A `ClamberControl`.
  uint32_t control;
  // A `ClamberMode`.
  uint32_t mode;
  struct ClamberBody body;
  // Where to draw the character: at the soles.
  struct ClamberPose root;
  struct ClamberEvents events;
  // Whether `dt` was clamped to 0.25 s.
  uint32_t dt_capped;
  // With HAND_BACK: the jump buffer time that is left, in seconds, for a press that no move used.
  float jump_wanted_for;
  struct ClamberClimbing climb;
} ClamberClimberOutput;

typedef struct ClamberKitConfig {
  uint32_t size;
  // A `ClamberAxes`.
  uint32_t axes;
  float units_per_metre;
  // Set these to skip what the adapter does not do.
  uint16_t no_moving_surfaces;
  uint16_t no_unclimbable_surfaces;
  // Set to check the `friction` callback too.
  uint16_t checks_friction;
  // Set to check `moving_surfaces`.
  uint16_t checks_moving_list;
  // Set to check `water`.
  uint32_t checks_water;
  // Set to check `dynamic_body`, `dynamic_surfaces`, sweep filters and impulses.
  uint32_t checks_mass;
} ClamberKitConfig;

// Something to do in the engine, in its own axes and units.
typedef struct ClamberOrder {
  uint32_t size;
  // A `ClamberOrderKind`.
  uint32_t kind;
  // Which piece. They are numbered from 0 as they are added.
  uint32_t number;
  // A `ClamberRole`.
  uint32_t role;
  // Where to add it, or where it is at the end of its move.
  struct ClamberPose pose;
  struct ClamberVec3 half_extents;
  // A mesh's four corners, and its two triangles. The front is the side that `cross(b - a, c - a)` points to.
  float vertices[12];
  uint32_t triangles[6];
  // With MOVE: the constant velocities, and the step's length in seconds.
  struct ClamberVec3 linear_velocity;
  struct ClamberVec3 angular_velocity;
  float dt;
  // What the `friction` callback is to return for the piece.
  float friction;
  float mass;
  struct ClamberBodyContact contact;
} ClamberOrder;

// One bone's result, in world space.
typedef struct ClamberBone {
  uint32_t size;
  // Where its joint ends up, and its rotation.
  struct ClamberPose pose;
  // `pose.rotation` = correction * animated rotation or, with no animation, correction * root rotation * rest
  // rotation.
  struct ClamberQuat correction;
} ClamberBone;

// A playing one-shot clip, such as a roll. All zeros is none. It is state, so roll it back with the character.
typedef struct ClamberOneShot {
  uint8_t is_playing;
  // Whether it plays only on the spine, head and arms, while the legs walk on.
  uint8_t upper_body;
  uint8_t looping;
  // The clip's index in its set.
  uint32_t clip;
  // How far into the clip it is, in seconds.
  float time;
  // The playback rate multiplier.
  float speed;
} ClamberOneShot;

// A point in world space, if `is_set`.
typedef struct ClamberTarget {
  struct ClamberVec3 position;
  uint32_t is_set;
} ClamberTarget;

// What a host knows of a foot's next step. It saves the solver from learning the gait over several steps. Use it with
// a contact curve.
typedef struct ClamberForecast {
  // Without this, each step is expected to be like the last.
  uint32_t is_known;
  // How long until the foot lands, or lifts if it is planted, in seconds at the rate that the clip is playing.
  float time_left;
  // If `has_ankle`, the clip's ankle position at that time, in the root's space.
  struct ClamberVec3 ankle;
  uint32_t has_ankle;
  // How far the clip goes from one landing of this foot to the next. With zero it is measured.
  float stride_length;
} ClamberForecast;

// One foot's animation curves, from the game's clips.
typedef struct ClamberFootCurves {
  // 1 - this foot's IK weight, so that zero is full IK.
  float fade_out;
  // If `has_contact`, a contact curve from 0 to 1: planted at 0.5 and above. Otherwise the solver detects contact.
  float contact;
  uint32_t has_contact;
  struct ClamberForecast forecast;
} ClamberFootCurves;

// One frame for a figure. `clamber_figure_follow_character` fills in the fields from `root` to `climb`.
typedef struct ClamberFigureInput {
  uint32_t size;
  // The visual root as it is drawn: at the soles.
  struct ClamberPose root;
  // A `ClamberMode`.
  uint32_t mode;
  // The body's velocity, relative to the surface that carries it.
  struct ClamberVec3 velocity;
  // How far to lean into a turn, in radians: positive to the right.
  float lean;
  // How far the body still has to turn, in radians: positive to the right.
  float remaining_angle;
  struct ClamberStrain strain;
  struct ClamberClimbing climb;
  // `CLAMBER_JOINT_COUNT` poses as the game's clips have them, in world space, with no IK applied. With null the
  // figure animates itself.
  const struct ClamberPose *animated;
  // To interpolate between fixed steps: the previous step's input, or null.
  const struct ClamberFigureInput *before;
  // The lerp factor from `before` (0) to this input (1).
  float alpha;
  // The blend weight of the procedural walk over the game's clips, from 0 to 1.
  float walk_weight;
  // Each `fade_` is 1 - a layer's weight. Raise it where the game's clips already cover that layer. This one is the
  // procedural poses for swimming, wall runs and limbs that hang free.
  float fade_moves;
  // IK of hands and feet to their holds.
  float fade_holds;
  // The trunk's lean into a turn, and its reactions to hits, shoves and pushing.
  float fade_lean;
  // The head's turn toward where the body is going.
  float fade_look;
  // Each `keep_` is 1 - the figure's weight on a body part. At 1 the game controls that part: it takes no hold, and
  // plays the one-shot or else `animated`.
  float keep_left_arm;
  float keep_right_arm;
  float keep_left_leg;
  float keep_right_leg;
  float keep_spine;
  float keep_head;
  // A set of clips that replaces the procedural walk, or null.
  const struct ClamberAnimations *animations;
  struct ClamberOneShot one_shot;
  // A point for the head to turn to.
  struct ClamberTarget look_at;
  // A point for the spine to aim at. Ignored during a move.
  struct ClamberTarget aim_at;
  // Points for the hands to grip. They override a move's holds.
  struct ClamberTarget left_hand_target;
  struct ClamberTarget right_hand_target;
  struct ClamberFootCurves left_foot;
  struct ClamberFootCurves right_foot;
  // A `ClamberStriding`, and with SCALED the stride scale, from 0.1 to 2.
  uint32_t striding;
  float stride_scale;
  // A `ClamberDetail`.
  uint32_t detail;
} ClamberFigureInput;

// How to pose one hand's fingers.
typedef struct ClamberFingers {
  // From 0 (rest pose) to 1 (a fist).
  float curl;
  // The blend weight of that curl over the game's own animation, from 0 to 1.
  float weight;
} ClamberFingers;

// Where one hand or foot goes.
typedef struct ClamberLimbTarget {
  // The position for the palm or the tip of the toe, and the surface's normal there.
  struct ClamberVec3 position;
  struct ClamberVec3 normal;
  // The direction of the fingers or toes: a unit vector.
  struct ClamberVec3 pointing;
  // The IK pole vector: the unit direction in which the elbow or knee points.
  struct ClamberVec3 bend;
  // How much IK should apply, from 0 to 1.
  float weight;
  uint32_t gripping;
} ClamberLimbTarget;

// A move's targets for the limbs and the trunk, for a game with its own IK. They are already applied to the bones.
typedef struct ClamberLimbTargets {
  struct ClamberLimbTarget left_hand;
  struct ClamberLimbTarget right_hand;
  struct ClamberLimbTarget left_foot;
  struct ClamberLimbTarget right_foot;
  // Blend the trunk to its rest pose by the weight; then rotate the pelvis about the middle of the hips, and add the
  // offset.
  float posture_weight;
  struct ClamberQuat posture_rotation;
  struct ClamberVec3 posture_offset;
  // The crouch or tuck: 1 - height / standing height. The hips are lowered by that fraction before the offset is
  // added.
  float posture_crouch;
} ClamberLimbTargets;

// Suggested stride warping for a walk or a run over the ground ahead. Each field is a multiple of the clip's own
// value, and is 1 on flat ground.
typedef struct ClamberPace {
  float stride;
  // The clip's playback rate.
  float rate;
  // The body's speed: `stride` times `rate`.
  float speed;
} ClamberPace;

// Shift the pelvis bone by `pelvis_offset`. Then, parents first, give each bone the world rotation in its
// `ClamberBone`.
typedef struct ClamberFigureOutput {
  uint32_t size;
  struct ClamberVec3 pelvis_offset;
  // The palms' contact points, in world space.
  struct ClamberVec3 left_palm;
  struct ClamberVec3 right_palm;
  struct ClamberFingers left_fingers;
  struct ClamberFingers right_fingers;
  struct ClamberLimbTargets limbs;
  struct ClamberPace pace;
  uint32_t dt_capped;
  // Whether it is still getting up from a ragdoll's pose.
  uint32_t is_getting_up;
} ClamberFigureOutput;

// One foot's result, in world space. Give an IK node the animated ankle plus `offset`; or pre-multiply the bones'
// animated world rotations by `thigh`, `shin` and `foot`.
typedef struct ClamberFoot {
  uint32_t size;
  struct ClamberVec3 offset;
  struct ClamberQuat thigh;
  struct ClamberQuat shin;
  struct ClamberQuat foot;
  // Where the joints end up.
  struct ClamberVec3 knee;
  struct ClamberVec3 ankle;
  uint8_t reached;
  uint8_t planted;
  uint8_t locked;
  // Set on the frame that `planted` changes. The `step_` fields then describe the ground there.
  uint8_t stepped;
  struct ClamberVec3 step_point;
  struct ClamberVec3 step_normal;
  uint32_t step_tag;
  uint64_t step_surface;
} ClamberFoot;

// One leg's joints and bone rotations, all in one space. The bones' own axes may point any way.
typedef struct ClamberLeg {
  uint32_t size;
  struct ClamberPose thigh;
  struct ClamberVec3 knee;
  struct ClamberPose foot;
  // The toe joint. Only the rest pose needs it.
  struct ClamberVec3 toe;
  // 1 - this foot's IK weight, so that zero is full IK.
  float fade_out;
  // If `has_contact`, a contact curve from 0 to 1: planted at 0.5 and above. Otherwise the solver detects contact.
  float contact;
  uint32_t has_contact;
  struct ClamberForecast forecast;
} ClamberLeg;

typedef struct ClamberFootIkInput {
  uint32_t size;
  // The visual root as it is drawn.
  struct ClamberPose root;
  // Off the ground, the offsets fade out.
  uint32_t in_air;
  // A `ClamberDetail`.
  uint32_t detail;
  // An array of the legs as animated, in world space, with no IK applied.
  const struct ClamberLeg *legs;
  // A `ClamberStriding`, and with SCALED the stride scale, from 0.1 to 2.
  uint32_t striding;
  float stride_scale;
  // The body's velocity over the ground. Only the first frame uses it, to start in mid-stride.
  struct ClamberVec3 velocity;
} ClamberFootIkInput;

typedef struct ClamberFootIkOutput {
  uint32_t size;
  // Rotate the pelvis by the rotation about the pivot, and add the offset, before the legs are corrected.
  struct ClamberQuat pelvis_rotation;
  struct ClamberVec3 pelvis_pivot;
  struct ClamberVec3 pelvis_offset;
  uint32_t dt_capped;
  struct ClamberPace pace;
} ClamberFootIkOutput;

// Whether to update a figure in this frame. If not, keep its bones' root-relative poses.
typedef struct ClamberFigureUpdate {
  uint32_t size;
  uint32_t is_due;
  // The time since its last update.
  float dt;
  // A `ClamberDetail`, for its input.
  uint32_t detail;
} ClamberFigureUpdate;

// Where to look for links, and what may be tried.
typedef struct ClamberLinkSearch {
  uint32_t size;
  // Where the soles are, about a radius inside the edge of walkable ground, and which way to go.
  struct ClamberVec3 spot;
  struct ClamberVec3 direction;
  // `ClamberForbid` bits.
  uint32_t forbids;
  uint16_t forbids_jumping;
  uint16_t forbids_sprinting;
  // The longest fall allowed. Zero means 100 m for a person, scaled by the capsule's height.
  float max_drop;
  // The longest link, in seconds. Zero means 60.
  float max_seconds;
} ClamberLinkSearch;

// Whether a point is on the game's navmesh.
typedef uint32_t (*ClamberIsGround)(void *user, const struct ClamberVec3 *point);

// A one-way off-mesh link, or a corner of a path. It is plain data, and may be stored as it is.
typedef struct ClamberLink {
  uint32_t size;
  // A `ClamberTechnique`.
  uint32_t technique;
  // Where the soles start and end. A navmesh needs only these and `cost`.
  struct ClamberVec3 start;
  struct ClamberVec3 end;
  // The distance that the character could run in the same time.
  float cost;
  // How long it takes, from rest to rest.
  float seconds;
  // The stamina that it needs, as a fraction of full.
  float stamina;
  // The longest fall on the way.
  float drop;
  // Bit `m` is set for each `ClamberMove` `m` on the way.
  uint32_t moves;
  // This field and those after it tell the pilot how to cross the link.
  struct ClamberVec3 direction;
  float speed;
  float take_off;
  uint32_t forbids;
  uint8_t is_aimed;
  uint8_t leaps;
  uint8_t descends;
  uint8_t traverse_count;
  struct ClamberVec3 first_traverse;
  struct ClamberVec3 second_traverse;
  struct ClamberVec3 third_traverse;
} ClamberLink;

typedef struct ClamberOneShotOutput {
  uint32_t size;
  // The clip's root motion over this step, as a velocity in world space.
  struct ClamberVec3 velocity;
  // Whether a full-body clip is playing, so that the stick should not move the character.
  uint32_t is_full_body;
  // The index of a clip that has just ended, or -1.
  int32_t finished;
} ClamberOneShotOutput;

typedef struct ClamberPilotInput {
  uint32_t size;
  // Pass the same path every frame.
  uint32_t path_length;
  const struct ClamberLink *path;
  // Walking speed, as a fraction of full speed. Zero means 1.
  float pace;
  // Seconds without progress before the path counts as BLOCKED. Zero means 1.
  float patience;
  // How far short of the path's end it stops.
  float stop_distance;
  uint32_t sprint;
  // If `has_frame`, the path is in the local space of `frame`, such as the current pose of a ship's deck.
  uint32_t has_frame;
  struct ClamberPose frame;
} ClamberPilotInput;

typedef struct ClamberPilotOutput {
  uint32_t size;
  // A `ClamberPilotStatus`.
  uint32_t status;
  // The index of the current waypoint, or of the one that failed.
  uint32_t waypoint;
  // Whether other characters are in its way. If so, a failure does not mean that the path is bad.
  uint32_t is_crowded;
} ClamberPilotOutput;

// One bone's state, in world space, at the joint that it starts from.
typedef struct ClamberBoneMotion {
  struct ClamberPose pose;
  struct ClamberVec3 linear_velocity;
  struct ClamberVec3 angular_velocity;
} ClamberBoneMotion;

typedef struct ClamberTurnInput {
  uint32_t size;
  // A `ClamberFacing`.
  uint32_t facing;
  // The surface that it stands on, if `has_support`. The heading turns with it.
  uint64_t support;
  // Where the player wants to go, and where the camera looks.
  struct ClamberVec3 movement;
  struct ClamberVec3 look;
  // The axis to turn about. Zero means the config's up.
  struct ClamberVec3 up;
  // The body's speed over the ground.
  float speed;
  uint32_t has_support;
  uint16_t in_air;
  // Holds the heading, and drops a turn under way.
  uint16_t frozen;
} ClamberTurnInput;

typedef struct ClamberTurnOutput {
  uint32_t size;
  struct ClamberQuat rotation;
  struct ClamberTurning turn;
  struct ClamberEvents events;
  uint32_t dt_capped;
} ClamberTurnOutput;

// A limb as animated, and where it should reach, all in one space.
typedef struct ClamberTwoBoneInput {
  uint32_t size;
  struct ClamberVec3 root;
  struct ClamberVec3 mid;
  struct ClamberVec3 end;
  // `cross(mid - root, end - mid)` when it is bent. With zero it is taken from the pose.
  struct ClamberVec3 hinge;
  struct ClamberVec3 target;
  // If `has_pole`, the pole target: a point for the middle joint to aim at.
  struct ClamberVec3 pole;
  uint32_t has_pole;
  // Soft IK: the last fraction of the limb's length, over which it eases toward straight and does not snap.
  float softness;
  // 1 - the IK weight, so that zero is full IK.
  float fade_out;
} ClamberTwoBoneInput;

typedef struct ClamberTwoBoneOutput {
  uint32_t size;
  // Pre-multiply each bone's original rotation by these.
  struct ClamberQuat upper;
  struct ClamberQuat lower;
  // Where the joints end up.
  struct ClamberVec3 mid;
  struct ClamberVec3 end;
  uint32_t reached;
} ClamberTwoBoneOutput;

// A player's stick. Keep it between frames, and set `stick` and `camera_forward` every frame.
typedef struct ClamberWallStick {
  uint32_t size;
  // Right (x) and away (y) on the screen.
  struct ClamberVec2 stick;
  // Where the camera looks, in world space.
  struct ClamberVec3 camera_forward;
  // The result, for the input's `climb.wall_movement`.
  struct ClamberVec2 wall_movement;
  // State: the stick direction that is being held, and the direction on the wall that it maps to.
  struct ClamberVec2 push;
  struct ClamberVec2 meaning;
} ClamberWallStick;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

uint32_t clamber_animations_size(void);

// Validates a set that `clamber animations` baked. `bytes` is not copied, so it must outlive the set and not change.
ClamberStatus clamber_animations_init(struct ClamberAnimations *animations,
                                      uint32_t size,
                                      const uint8_t *bytes,
                                      uint32_t length);

uint32_t clamber_camera_size(void);

// Sets up a camera that will start behind the body. Call it again to reset it.
ClamberStatus clamber_camera_init(struct ClamberCamera *camera, uint32_t size, const struct ClamberConfig *config);

// Fills in a camera's input for a character, with no orbit.
ClamberStatus clamber_character_camera_input(const struct ClamberCharacter *character,
                                             struct ClamberCameraInput *input);

// Advances by `dt` seconds.
ClamberStatus clamber_camera_update(struct ClamberCamera *camera,
                                    const struct ClamberWorld *world,
                                    const struct ClamberCameraInput *input,
                                    float dt,
                                    struct ClamberCameraOutput *output);

// Changes the settings at run time.
ClamberStatus clamber_camera_set_config(struct ClamberCamera *camera, const struct ClamberConfig *config);

// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
ClamberStatus clamber_camera_shift_origin(struct ClamberCamera *camera, struct ClamberVec3 offset);

uint32_t clamber_character_size(void);

// Sets up a character with its soles at `feet`, facing forward. The config is copied.
ClamberStatus clamber_character_init(struct ClamberCharacter *character,
                                     uint32_t size,
                                     const struct ClamberConfig *config,
                                     struct ClamberVec3 feet);

// Advances by `dt` seconds. With zero it only outputs the current state.
ClamberStatus clamber_character_update(struct ClamberCharacter *character,
                                       const struct ClamberWorld *world,
                                       const struct ClamberCharacterInput *input,
                                       float dt,
                                       struct ClamberCharacterOutput *output);

// Puts the character at rest with its soles at `feet`, clear of the world and on any ground that is near.
ClamberStatus clamber_character_teleport(struct ClamberCharacter *character,
                                         const struct ClamberWorld *world,
                                         struct ClamberVec3 feet,
                                         struct ClamberVec3 facing,
                                         struct ClamberCharacterOutput *output);

// Cancels any climb, and continues from `body`.
ClamberStatus clamber_character_place(struct ClamberCharacter *character,
                                      const struct ClamberWorld *world,
                                      struct ClamberBody body,
                                      struct ClamberCharacterOutput *output);

// Hands control of the body to the game. Updates do nothing until it is placed or teleported.
ClamberStatus clamber_character_suspend(struct ClamberCharacter *character);

// Moves a suspended body, upright and with no collision, so that its output and its figure follow a ragdoll, a vehicle
// or a cut-scene.
ClamberStatus clamber_character_follow(struct ClamberCharacter *character,
                                       struct ClamberPose root,
                                       struct ClamberVec3 velocity);

// Describes it for other characters' `neighbors` callbacks. `surface` is its collider's id.
ClamberStatus clamber_character_as_neighbor(const struct ClamberCharacter *character,
                                            uint64_t surface,
                                            struct ClamberNeighbor *neighbor);

// Changes the settings at run time.
ClamberStatus clamber_character_set_config(struct ClamberCharacter *character, const struct ClamberConfig *config);

// Turns it to face `forward` at once, and changes nothing else. It keeps this heading through the next update.
ClamberStatus clamber_character_set_heading(struct ClamberCharacter *character, struct ClamberVec3 forward);

// Changes the direction opposite to gravity.
ClamberStatus clamber_character_set_up(struct ClamberCharacter *character, struct ClamberVec3 up);

// Sets stamina, from 0 to 1.
ClamberStatus clamber_character_set_stamina(struct ClamberCharacter *character, float stamina);

// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
ClamberStatus clamber_character_shift_origin(struct ClamberCharacter *character, struct ClamberVec3 offset);

uint32_t clamber_climber_size(void);

// Sets up a climber, with the host in control of the body. Call it again to cancel a climb, as for a teleport.
ClamberStatus clamber_climber_init(struct ClamberClimber *climber, uint32_t size, const struct ClamberConfig *config);

// Advances by `dt` seconds.
ClamberStatus clamber_climber_update(struct ClamberClimber *climber,
                                     const struct ClamberWorld *world,
                                     const struct ClamberClimberInput *input,
                                     float dt,
                                     struct ClamberClimberOutput *output);

// Changes the settings at run time.
ClamberStatus clamber_climber_set_config(struct ClamberClimber *climber, const struct ClamberConfig *config);

// Sets stamina, from 0 to 1.
ClamberStatus clamber_climber_set_stamina(struct ClamberClimber *climber, float stamina);

// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
ClamberStatus clamber_climber_shift_origin(struct ClamberClimber *climber, struct ClamberVec3 offset);

uint32_t clamber_config_size(void);

// Sets up the defaults for a `ClamberAxes`, with every length in the host's units: a `units_per_metre` of 100 is
// centimetres.
ClamberStatus clamber_config_init(struct ClamberConfig *config, uint32_t size, uint32_t axes, float units_per_metre);

// Replaces a part of the settings with a `ClamberPreset`.
ClamberStatus clamber_config_use_preset(struct ClamberConfig *config, uint32_t preset);

// Applies the settings in a TOML text, such as `climb.entry.vault = "off"`. On an error, none is applied.
ClamberStatus clamber_config_load(struct ClamberConfig *config, const char *toml);

// Sets one number or flag, such as "climb.wall.speed", in the host's units. A flag is on unless it is zero.
ClamberStatus clamber_config_set(struct ClamberConfig *config, const char *name, float value);

// Reads one number or flag.
ClamberStatus clamber_config_get(const struct ClamberConfig *config, const char *name, float *value);

uint32_t clamber_kit_size(void);

// Sets up a run of the conformance kit, for an empty world.
ClamberStatus clamber_kit_init(struct ClamberKit *kit, uint32_t size, const struct ClamberKitConfig *config);

// This stage's order at `index`. Count up from 0 until its kind is NONE.
ClamberStatus clamber_kit_order(const struct ClamberKit *kit, uint32_t index, struct ClamberOrder *order);

// Runs this stage's queries against the adapter, and goes on to the next stage. `is_done` is set to 1 after the last.
ClamberStatus clamber_kit_check(struct ClamberKit *kit, const struct ClamberWorld *world, uint32_t *is_done);

// Sets `passed` to 1 or 0, and writes as much of the report as fits in `capacity` bytes. 16,384 bytes hold any report.
ClamberStatus clamber_kit_report(const struct ClamberKit *kit, uint32_t *passed, char *text, uint32_t capacity);

uint32_t clamber_figure_size(void);

// Sets up a figure from `CLAMBER_JOINT_COUNT` poses in the root's space, and the toe joints. It must stand flat on the
// floor and face forward, with its arms out or down. Bones may have any axes.
ClamberStatus clamber_figure_init(struct ClamberFigure *figure,
                                  uint32_t size,
                                  const struct ClamberConfig *config,
                                  const struct ClamberPose *rest,
                                  struct ClamberVec3 left_toe,
                                  struct ClamberVec3 right_toe);

// As `clamber_figure_init`, from `CLAMBER_HUMANOID_COUNT` poses, so that an animation set also moves the spine, neck,
// collar bones and toes. For a bone that the skeleton lacks, repeat its parent. Read the result with
// `clamber_figure_get_humanoid`.
ClamberStatus clamber_figure_init_humanoid(struct ClamberFigure *figure,
                                           uint32_t size,
                                           const struct ClamberConfig *config,
                                           const struct ClamberPose *rest,
                                           struct ClamberVec3 left_toe,
                                           struct ClamberVec3 right_toe);

// From the `bones` of the latest update, gives `CLAMBER_HUMANOID_COUNT` poses in world space. `weights` is null, or
// gets each pose's blend weight over the game's own animation.
ClamberStatus clamber_figure_get_humanoid(const struct ClamberFigure *figure,
                                          const struct ClamberBone *bones,
                                          struct ClamberPose *poses,
                                          float *weights);

// Sets up a default human rig as tall as the config's capsule, for a game with no skeleton.
ClamberStatus clamber_figure_init_human(struct ClamberFigure *figure,
                                        uint32_t size,
                                        const struct ClamberConfig *config);

// Writes the figure's sizes into `config`, so that a character set up from it puts its holds within reach.
ClamberStatus clamber_figure_fit(const struct ClamberFigure *figure, struct ClamberConfig *config);

// Advances by `dt` seconds, and poses the joints. `bones` is an array of `CLAMBER_JOINT_COUNT`. `feet` is null, or an
// array of two for contacts and footsteps; its corrections are already in the bones.
ClamberStatus clamber_figure_update(struct ClamberFigure *figure,
                                    const struct ClamberWorld *world,
                                    const struct ClamberFigureInput *input,
                                    float dt,
                                    struct ClamberFigureOutput *output,
                                    struct ClamberBone *bones,
                                    struct ClamberFoot *feet);

// Changes the foot IK settings at run time. The change blends in.
ClamberStatus clamber_figure_set_config(struct ClamberFigure *figure, const struct ClamberConfig *config);

// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
ClamberStatus clamber_figure_shift_origin(struct ClamberFigure *figure, struct ClamberVec3 offset);

// As `clamber_character_save`.
ClamberStatus clamber_figure_save(const struct ClamberFigure *figure,
                                  uint8_t *bytes,
                                  uint32_t capacity,
                                  uint32_t *length);

// As `clamber_character_load`.
ClamberStatus clamber_figure_load(struct ClamberFigure *figure, const uint8_t *bytes, uint32_t length);

// Copies what the body is doing from a character's output into `input`, and leaves its other fields.
ClamberStatus clamber_figure_follow_character(struct ClamberFigureInput *input,
                                              const struct ClamberCharacterOutput *output);

// As `clamber_figure_follow_character`, from a climber's output. While your own walking has the body, set `root`,
// `mode` and `velocity` from that afterward.
ClamberStatus clamber_figure_follow_climber(struct ClamberFigureInput *input,
                                            const struct ClamberClimberOutput *output);

// Zero unless `leg_count` is 2, 4, 6 or 8.
uint32_t clamber_foot_ik_size(uint32_t leg_count);

// Sets up a solver from an array of legs that stand flat on the floor, in the root's space.
ClamberStatus clamber_foot_ik_init(struct ClamberFootIk *foot_ik,
                                   uint32_t size,
                                   const struct ClamberConfig *config,
                                   const struct ClamberLeg *rest,
                                   uint32_t leg_count);

// Advances by `dt` seconds, and solves the legs. `feet` is an array with one for each leg.
ClamberStatus clamber_foot_ik_update(struct ClamberFootIk *foot_ik,
                                     const struct ClamberWorld *world,
                                     const struct ClamberFootIkInput *input,
                                     float dt,
                                     struct ClamberFootIkOutput *output,
                                     struct ClamberFoot *feet);

// Changes the settings at run time. The change blends in.
ClamberStatus clamber_foot_ik_set_config(struct ClamberFootIk *foot_ik, const struct ClamberConfig *config);

// Adds `offset` to every stored position, for a host that has moved its whole world by that much.
ClamberStatus clamber_foot_ik_shift_origin(struct ClamberFootIk *foot_ik, struct ClamberVec3 offset);

// As `clamber_character_save`.
ClamberStatus clamber_foot_ik_save(const struct ClamberFootIk *foot_ik,
                                   uint8_t *bytes,
                                   uint32_t capacity,
                                   uint32_t *length);

// As `clamber_character_load`. The solver must have as many legs as the saved one.
ClamberStatus clamber_foot_ik_load(struct ClamberFootIk *foot_ik, const uint8_t *bytes, uint32_t length);

uint32_t clamber_level_of_detail_size(void);

// Give each figure a different `seed`, such as its index, so that a crowd's updates are spread over the frames.
ClamberStatus clamber_level_of_detail_init(struct ClamberLevelOfDetail *level, uint32_t size, uint32_t seed);

// Advances by `dt` seconds. `screen_height` is the figure's height as a fraction of the screen's, if the camera were
// facing it.
ClamberStatus clamber_level_of_detail_advance(struct ClamberLevelOfDetail *level,
                                              float screen_height,
                                              uint32_t is_on_screen,
                                              float dt,
                                              struct ClamberFigureUpdate *update);

uint32_t clamber_link_finder_size(void);

// Sets up a search with a copy of `character`.
ClamberStatus clamber_link_finder_init(struct ClamberLinkFinder *finder,
                                       uint32_t size,
                                       const struct ClamberCharacter *character,
                                       const struct ClamberLinkSearch *search);

// Simulates up to `frames` more frames, and sets `finding` to a `ClamberFinderStatus`. A link ends only where
// `is_ground` returns non-zero or, if that is null, wherever the body stands.
ClamberStatus clamber_link_finder_advance(struct ClamberLinkFinder *finder,
                                          const struct ClamberWorld *world,
                                          ClamberIsGround is_ground,
                                          void *user,
                                          uint32_t frames,
                                          struct ClamberLink *link,
                                          uint32_t *finding);

// Tests `link` by piloting a copy of `character` over it from `start + offset`, in frames of `dt`, and sets
// `has_arrived`.
ClamberStatus clamber_link_rehearse(const struct ClamberLink *link,
                                    const struct ClamberCharacter *character,
                                    const struct ClamberWorld *world,
                                    struct ClamberVec3 offset,
                                    float dt,
                                    uint32_t *has_arrived);

// Starts the named clip: full-body, not looping, at speed 1. Change those fields afterward.
ClamberStatus clamber_one_shot_start(struct ClamberOneShot *one_shot,
                                     const struct ClamberAnimations *animations,
                                     const char *name);

// Advances it by `dt` seconds. Call it before the character's update, with the `root` and `ClamberMode` of the
// character's last output. The figure is read only for its size.
ClamberStatus clamber_one_shot_update(struct ClamberOneShot *one_shot,
                                      const struct ClamberAnimations *animations,
                                      const struct ClamberFigure *figure,
                                      struct ClamberPose root,
                                      uint32_t mode,
                                      float dt,
                                      struct ClamberOneShotOutput *output);

// Adds the root motion to one frame's `input`. While a full-body clip plays, it also clears `movement` and `jump`, and
// forbids all climbing.
ClamberStatus clamber_one_shot_apply(const struct ClamberOneShotOutput *output, struct ClamberCharacterInput *input);

// Rounds the sticks and the look as a packet does. Play the result on the client, so that both ends agree.
ClamberStatus clamber_input_quantize(struct ClamberCharacterInput *input);

// Writes an input, except for its behaviours and moves, and sets `length`.
ClamberStatus clamber_input_pack(const struct ClamberCharacterInput *input,
                                 uint8_t *bytes,
                                 uint32_t capacity,
                                 uint32_t *length);

// Reads the packet at the start of `bytes`. `input` keeps its behaviours and moves. `used` gets the packet's length,
// unless it is null.
ClamberStatus clamber_input_unpack(struct ClamberCharacterInput *input,
                                   const uint8_t *bytes,
                                   uint32_t length,
                                   uint32_t *used);

// Writes a character's state, but not its config, and sets `length`. It has no checksum: for storage, use
// `clamber_character_save`.
ClamberStatus clamber_character_pack(const struct ClamberCharacter *character,
                                     uint8_t *bytes,
                                     uint32_t capacity,
                                     uint32_t *length);

// Unpacks the state at the start of `bytes` into a character that has been set up. `used` is as for an input.
ClamberStatus clamber_character_unpack(struct ClamberCharacter *character,
                                       const uint8_t *bytes,
                                       uint32_t length,
                                       uint32_t *used);

uint32_t clamber_pilot_size(void);

// Sets up a pilot at the start of a path. Call it again for each new path.
ClamberStatus clamber_pilot_init(struct ClamberPilot *pilot, uint32_t size);

// Fills in `orders` for the character's next `dt` seconds. `orders` keeps its behaviours and moves.
ClamberStatus clamber_pilot_update(struct ClamberPilot *pilot,
                                   const struct ClamberCharacter *character,
                                   const struct ClamberWorld *world,
                                   const struct ClamberPilotInput *input,
                                   float dt,
                                   struct ClamberCharacterInput *orders,
                                   struct ClamberPilotOutput *output);

// Writes the pilot's place on its path, as `clamber_character_save` does. The path is the game's to store.
ClamberStatus clamber_pilot_save(const struct ClamberPilot *pilot, uint8_t *bytes, uint32_t capacity, uint32_t *length);

// Loads a saved state into a pilot that has been set up.
ClamberStatus clamber_pilot_load(struct ClamberPilot *pilot, const uint8_t *bytes, uint32_t length);

// Gives `CLAMBER_HUMANOID_COUNT` bones as of the latest update, to start a ragdoll from.
ClamberStatus clamber_figure_get_ragdoll(const struct ClamberFigure *figure, struct ClamberBoneMotion *bones);

// Gives all `CLAMBER_HUMANOID_COUNT` `poses`, for drawing a ragdoll. `bodies` has as many, and bone `i` is read from
// it if bit `i` of `simulated` is set. The hips must be simulated.
ClamberStatus clamber_figure_limp(const struct ClamberFigure *figure,
                                  const struct ClamberPose *bodies,
                                  uint32_t simulated,
                                  struct ClamberPose *poses);

// Starts getting up from the ragdoll's pose, over the next updates. `bodies` and `simulated` are as for
// `clamber_figure_limp`. Teleport the character to `root`.
ClamberStatus clamber_figure_get_up(struct ClamberFigure *figure,
                                    const struct ClamberPose *bodies,
                                    uint32_t simulated,
                                    struct ClamberVec3 up,
                                    struct ClamberPose *root);

// An empty recording. Free it with `clamber_recording_free`.
struct ClamberRecording *clamber_recording_new(void);

// `clamber_character_update`, recorded.
ClamberStatus clamber_recording_update(struct ClamberRecording *recording,
                                       struct ClamberCharacter *character,
                                       const struct ClamberWorld *world,
                                       const struct ClamberCharacterInput *input,
                                       float dt,
                                       struct ClamberCharacterOutput *output);

// Writes the recording to a file, whose path is UTF-8.
ClamberStatus clamber_recording_save(const struct ClamberRecording *recording, const char *path);

// It does nothing with null.
void clamber_recording_free(struct ClamberRecording *recording);

// Writes the state, but not the config, as bytes that load on any platform and in any later release. It sets `length`
// even if `capacity` is too small. Pass null and 0 to get only the length.
ClamberStatus clamber_character_save(const struct ClamberCharacter *character,
                                     uint8_t *bytes,
                                     uint32_t capacity,
                                     uint32_t *length);

// Loads a saved state into a character that has been set up. It keeps its own config.
ClamberStatus clamber_character_load(struct ClamberCharacter *character, const uint8_t *bytes, uint32_t length);

// As `clamber_character_save`.
ClamberStatus clamber_climber_save(const struct ClamberClimber *climber,
                                   uint8_t *bytes,
                                   uint32_t capacity,
                                   uint32_t *length);

// As `clamber_character_load`.
ClamberStatus clamber_climber_load(struct ClamberClimber *climber, const uint8_t *bytes, uint32_t length);

// As `clamber_character_save`.
ClamberStatus clamber_turn_save(const struct ClamberTurn *turn, uint8_t *bytes, uint32_t capacity, uint32_t *length);

// As `clamber_character_load`.
ClamberStatus clamber_turn_load(struct ClamberTurn *turn, const uint8_t *bytes, uint32_t length);

// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
const char *clamber_last_error(void);

uint32_t clamber_turn_size(void);

// Sets up a smoother that faces `forward`. Call it again to face another way at once.
ClamberStatus clamber_turn_init(struct ClamberTurn *turn,
                                uint32_t size,
                                const struct ClamberConfig *config,
                                struct ClamberVec3 forward);

// Advances by `dt` seconds.
ClamberStatus clamber_turn_update(struct ClamberTurn *turn,
                                  const struct ClamberWorld *world,
                                  const struct ClamberTurnInput *input,
                                  float dt,
                                  struct ClamberTurnOutput *output);

// Changes the settings at run time.
ClamberStatus clamber_turn_set_config(struct ClamberTurn *turn, const struct ClamberConfig *config);

ClamberStatus clamber_two_bone_solve(const struct ClamberTwoBoneInput *input, struct ClamberTwoBoneOutput *output);

// Solves four limbs at once, from an array of four to an array of four. It is quicker if each has a hinge and no pole.
ClamberStatus clamber_two_bone_solve_together(const struct ClamberTwoBoneInput *inputs,
                                              struct ClamberTwoBoneOutput *outputs);

// Sets `wall_movement`, for a character or a climber. A new push toward the wall climbs up, wherever the camera is,
// and that mapping is latched until the stick is released or turned, so one push goes round corners and under eaves.
ClamberStatus clamber_wall_stick_update(struct ClamberWallStick *wall_stick, const void *character_or_climber);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CLAMBER_H */
