//! The scene that the engine is told to build. It is defined in scene space (metres, +Y up), and converted to the
//! engine's axes and units.

use super::KitConfig;
use crate::{BodyContact, Pose, Quat, Surface, SurfaceId, Vec3};

/// Something to do in the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Add a collider.
    Add(Piece),
    /// Move a kinematic piece in one step. Either set its velocities and step the engine, or set its pose too.
    Move {
        /// Which piece.
        number: u32,
        /// Its pose at the end of the step, and the steady velocities that take it there.
        to: Surface,
        /// The step's length, in seconds.
        dt: f32,
    },
    /// Remove a piece for good.
    Remove {
        /// Which piece.
        number: u32,
    },
    /// Mark a piece in whatever way the adapter reads as this friction. Only with [`KitConfig::friction`].
    SetFriction {
        /// Which piece.
        number: u32,
        /// 1 is plain ground.
        friction: f32,
    },
    /// Mark a sensor in whatever way the adapter reads as water. Only with [`KitConfig::water`].
    SetWater {
        /// Which piece.
        number: u32,
        /// How it flows. The piece is not turned, so this is both in its own axes and in the world's.
        current: Vec3,
    },
    /// Apply a contact's impulse, by the code that applies a character's. Only with [`KitConfig::mass`].
    Push {
        /// Which piece.
        number: u32,
        /// Its surface id is the one that the adapter reported.
        contact: BodyContact,
    },
}

/// One collider to add.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// What later orders call it. Pieces are numbered from 0 in the order that they are added.
    pub number: u32,
    /// Its shape.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// What kind of collider it is.
    pub role: Role,
    /// A dynamic piece's mass, with uniform density.
    pub mass: f32,
}

/// A piece's shape, in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A box with these half extents.
    Box(Vec3),
    /// A triangle mesh. It is cast against only from the front, which is the side that `(b - a) × (c - a)` points to.
    Mesh {
        /// The corners.
        vertices: [Vec3; 4],
        /// Indices into them.
        triangles: [[u32; 3]; 2],
    },
}

/// What kind of collider a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Part of the level.
    Fixed,
    /// The same, marked in whatever way the adapter reads as unclimbable.
    Unclimbable,
    /// A kinematic body.
    Kinematic,
    /// A sensor or trigger.
    Sensor,
    /// The collider of the character that the adapter answers for.
    OwnCollider,
    /// A dynamic body that gravity does not act on. Only with [`KitConfig::mass`].
    Dynamic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum KitStage {
    Built,
    Moved,
    Replaced,
    DynamicAdded,
    Pushed,
}

impl KitStage {
    pub fn next(self, config: &KitConfig) -> Option<Self> {
        match self {
            Self::Built => Some(Self::Moved),
            Self::Moved if config.moving_surfaces => Some(Self::Replaced),
            Self::Replaced if config.mass => Some(Self::DynamicAdded),
            Self::DynamicAdded => Some(Self::Pushed),
            _ => None,
        }
    }
}

pub(super) const FLOOR: u32 = 0;
pub(super) const TURNED_BOX: u32 = 1;
pub(super) const RAMP: u32 = 2;
/// Three unit cubes in a row along X, each 1.5 apart. The middle one is added first.
pub(super) const ROW: [u32; 3] = [4, 3, 5];
pub(super) const OWN: u32 = 6;
pub(super) const SENSOR: u32 = 7;
pub(super) const GLASS: u32 = 8;
pub(super) const PLATFORM: u32 = 9;
pub(super) const REPLACEMENT: u32 = 10;
pub(super) const CRATE: u32 = 11;

pub(super) const CRATE_MASS: f32 = 12.0;
pub(super) const CRATE_HALF: Vec3 = Vec3::new(0.3, 0.5, 0.8);
/// The local point at which the crate is pushed.
pub(super) const PUSHED_AT: Vec3 = Vec3::new(0.2, 0.5, 0.6);
/// The impulse, in scene space.
pub(super) const PUSH: Vec3 = Vec3::new(1.0, -2.0, 0.5);

pub(super) const RAMP_FRICTION: f32 = 0.25;
pub(super) const CURRENT: Vec3 = Vec3::new(1.5, 0.0, -0.5);

const STEP: f32 = 0.1;
const PLATFORM_VELOCITY: Vec3 = Vec3::new(3.0, 2.0, -1.0);
const PLATFORM_SPIN: Vec3 = Vec3::new(0.0, 0.0, 1.5);

/// A piece's scene-space pose, and its role. Every box but the floor and the crate has half extents of 0.5, and the
/// ramp is 4 by 4.
pub(super) fn laid_out(number: u32) -> (Pose, Role) {
    let at = |x: f32, z: f32| Pose::at([x, 3.0, z]);
    let turned = |pose: Pose| Pose::new(pose.position, Quat::from_rotation_y(0.6) * Quat::from_rotation_x(0.5));
    match number {
        FLOOR => (Pose::at([0.0, -0.5, 0.0]), Role::Fixed),
        TURNED_BOX => (turned(at(10.0, 0.0)), Role::Fixed),
        RAMP => (turned(at(-10.0, 0.0)), Role::Fixed),
        OWN => (at(0.0, 10.0), Role::OwnCollider),
        SENSOR => (at(5.0, 10.0), Role::Sensor),
        GLASS => (at(10.0, 10.0), Role::Unclimbable),
        CRATE => (turned(at(20.0, 10.0)), Role::Dynamic),
        PLATFORM | REPLACEMENT => (at(-10.0, 10.0), Role::Kinematic),
        _ => (at(1.5 * (ROW.iter().position(|&cube| cube == number).unwrap_or(0) as f32 - 1.0), -10.0), Role::Fixed),
    }
}

/// The platform after its move, in scene space.
pub(super) fn moved_platform() -> Surface {
    let pose = Pose::new(
        laid_out(PLATFORM).0.position + PLATFORM_VELOCITY * STEP,
        Quat::from_scaled_axis(PLATFORM_SPIN * STEP),
    );
    Surface::new(pose).with_linear_velocity(PLATFORM_VELOCITY).with_angular_velocity(PLATFORM_SPIN)
}

pub(super) fn orders(stage: KitStage, config: KitConfig, pushed: Option<SurfaceId>) -> impl Iterator<Item = Order> {
    let moved = moved_platform();
    let to = Surface::new(config.pose(moved.pose))
        .with_linear_velocity(config.point(moved.linear_velocity))
        .with_angular_velocity(config.axial(moved.angular_velocity));
    let (point, impulse) = (config.point(laid_out(CRATE).0.transform_point(PUSHED_AT)), config.point(PUSH));
    let push =
        |surface| Order::Push { number: CRATE, contact: BodyContact { point, surface, impulse, ..Default::default() } };
    let (first, added) = match stage {
        KitStage::Built => (None, 0..REPLACEMENT),
        KitStage::Moved => (config.moving_surfaces.then_some(Order::Move { number: PLATFORM, to, dt: STEP }), 0..0),
        KitStage::Replaced => (Some(Order::Remove { number: PLATFORM }), REPLACEMENT..REPLACEMENT + 1),
        KitStage::DynamicAdded => (None, CRATE..CRATE + 1),
        KitStage::Pushed => (pushed.map(push), 0..0),
    };
    let friction = config.friction.then_some(Order::SetFriction { number: RAMP, friction: RAMP_FRICTION });
    let water = config.water.then_some(Order::SetWater { number: SENSOR, current: config.point(CURRENT) });
    let marks = friction.into_iter().chain(water).filter(move |_| stage == KitStage::Built);
    first.into_iter().chain(added.map(move |number| Order::Add(config.piece(number)))).chain(marks)
}

impl KitConfig {
    pub(super) fn direction(&self, laid_out: Vec3) -> Vec3 {
        self.axes.right() * laid_out.x + self.axes.up() * laid_out.y - self.axes.forward() * laid_out.z
    }

    pub(super) fn point(&self, laid_out: Vec3) -> Vec3 {
        self.direction(laid_out) * self.units_per_metre
    }

    /// Converts an axis of rotation: a pseudovector, which flips with handedness.
    fn axial(&self, laid_out: Vec3) -> Vec3 {
        self.direction(laid_out) * self.axes.handedness()
    }

    fn pose(&self, Pose { position, rotation }: Pose) -> Pose {
        Pose::new(self.point(position), Quat::from_vec4(self.axial(rotation.xyz()).extend(rotation.w)))
    }

    fn piece(&self, number: u32) -> Piece {
        let shape = match number {
            FLOOR => Shape::Box(self.point(Vec3::new(100.0, 0.5, 100.0)).abs()),
            CRATE => Shape::Box(self.point(CRATE_HALF).abs()),
            RAMP => Shape::Mesh {
                vertices: [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0]]
                    .map(|[x, z]| self.point(Vec3::new(x, 0.0, z))),
                triangles: if self.axes.handedness() > 0.0 { [[0, 1, 2], [0, 2, 3]] } else { [[0, 2, 1], [0, 3, 2]] },
            },
            _ => Shape::Box(Vec3::splat(0.5 * self.units_per_metre)),
        };
        let (pose, role) = laid_out(number);
        Piece { number, shape, pose: self.pose(pose), role, mass: CRATE_MASS * f32::from(number == CRATE) }
    }
}
