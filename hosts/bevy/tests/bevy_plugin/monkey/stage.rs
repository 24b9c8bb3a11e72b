//! What the monkey plays with: a level of props, two characters, their routes and a camera.

use crate::model::{MIXAMO, add_bones};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{Ladder, WaterVolume};
use fastrand::Rng;

/// Half the width of the level, in metres. It is small, so that the characters meet what is edited.
pub const ARENA: f32 = 4.0;
pub const BODIES: [RigidBody; 3] = [RigidBody::Static, RigidBody::Kinematic, RigidBody::Dynamic];

/// Sways and turns its entity by the `Transform`, in `Update` or in `FixedUpdate`.
#[derive(Component)]
pub struct Animated<const IS_FIXED: bool>(pub Vec3);

pub fn animate<const IS_FIXED: bool>(mut props: Query<(&mut Transform, &Animated<IS_FIXED>)>, time: Res<Time>) {
    for (mut transform, Animated(velocity)) in &mut props {
        transform.translation += velocity * time.elapsed_secs().sin().signum() * time.delta_secs();
        transform.rotation = (Quat::from_rotation_y(velocity.y * time.delta_secs()) * transform.rotation).normalize();
    }
}

/// A dynamic body with no mass makes NaNs, and a sensor or a flat collider gives it none.
pub fn explicit_mass() -> impl Bundle {
    (Mass(50.0), AngularInertia::new(Vec3::splat(50.0)))
}

/// Keeps voxels out of Avian's contacts, where parry panics on some pairs of shapes. Characters still hit them.
#[derive(bevy::ecs::system::SystemParam)]
pub struct NoContacts;

impl CollisionHooks for NoContacts {
    fn filter_pairs(&self, _: Entity, _: Entity, _: &mut Commands) -> bool {
        false
    }
}

pub struct Stage<'a> {
    pub world: &'a mut World,
    pub rng: &'a mut Rng,
    pub roster: &'a mut Roster,
}

/// Any of these may have been despawned, by itself or with an ancestor.
pub struct Roster {
    pub props: Vec<Entity>,
    pub bones: Vec<Entity>,
    pub hero: Entity,
    pub follower: Entity,
    pub routes: Entity,
    pub camera: Entity,
    /// Whether the script may have taken a required bone from the hero's skeleton.
    pub may_lack_bones: bool,
    /// Whether its soles may have left its origin, as when it is mirrored upside down, which the manual rules out.
    pub may_have_bad_rest_pose: bool,
    /// The entity that is currently scaled to zero, and its previous scale.
    pub zero_scaled: Option<(Entity, Vec3)>,
}

impl Default for Roster {
    fn default() -> Self {
        let [hero, follower, routes, camera] = [Entity::PLACEHOLDER; 4];
        Self {
            props: Vec::new(),
            bones: Vec::new(),
            hero,
            follower,
            routes,
            camera,
            may_lack_bones: false,
            may_have_bad_rest_pose: false,
            zero_scaled: None,
        }
    }
}

impl Stage<'_> {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn vector(&mut self, half_extent: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-half_extent, half_extent)))
    }

    pub fn place(&mut self) -> Vec3 {
        self.vector(ARENA).with_y(self.between(0.0, 2.0))
    }

    pub fn rotation(&mut self) -> Quat {
        let turn = self.vector(3.0);
        Quat::from_scaled_axis(self.one_of(&[Vec3::ZERO, Vec3::Y, Vec3::ONE]) * turn)
    }

    pub fn collider(&mut self) -> Collider {
        let size = Vec3::from([(); 3].map(|()| self.between(0.1, 3.0)));
        let points = Vec::from_iter((0..8).map(|_| self.vector(1.5)));
        match self.rng.u8(..16) {
            0 => Collider::sphere(0.5 * size.x),
            1 => Collider::capsule(0.3 * size.x, size.y),
            2 => Collider::cylinder(0.5 * size.x, size.y),
            3 => Collider::cone(0.5 * size.x, size.y),
            4 => Collider::round_cuboid(size.x, size.y, size.z, 0.1),
            5 => Collider::convex_hull(points).unwrap(),
            6 => Collider::trimesh(points, vec![[0, 1, 2], [1, 2, 3], [4, 5, 6], [5, 6, 7]]),
            7 => Collider::heightfield(points.chunks(2).map(|row| vec![row[0].y, row[1].y, 0.0]).collect(), 1.0 + size),
            8 => Collider::compound(vec![
                (points[0], self.rotation(), Collider::cuboid(size.x, size.y, size.z)),
                (points[1], Quat::IDENTITY, Collider::sphere(0.5)),
            ]),
            9 => Collider::triangle(points[0], points[1], points[2]),
            10 => Collider::segment(points[0], points[1]),
            11 => Collider::polyline(points, None),
            12 => Collider::half_space(Vec3::Y),
            _ => Collider::cuboid(size.x, size.y, size.z),
        }
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.world.get_entity(entity).is_ok()
    }

    pub fn despawn(&mut self, entity: Entity) {
        _ = self.world.try_despawn(entity);
    }

    pub fn add_prop(&mut self, parts: impl Bundle) -> Entity {
        let prop = self.world.spawn(parts).id();
        self.roster.props.push(prop);
        prop
    }

    pub fn add_block(&mut self, center: Vec3, size: Vec3) -> Entity {
        self.add_prop((RigidBody::Static, Collider::from(Cuboid::from_size(size)), Transform::from_translation(center)))
    }

    pub fn add_floor(&mut self, top: Vec3, width: f32) {
        self.add_block(top - 0.5 * Vec3::Y, Vec3::new(width, 1.0, width));
    }

    pub fn add_any_prop(&mut self) {
        let parts = (self.collider(), Transform::from_translation(self.place()).with_rotation(self.rotation()));
        let prop = self.add_prop(parts);
        if self.rng.u8(..12) == 0 {
            let cells = Vec::from_iter((0..12).map(|_| self.vector(2.0).as_ivec3()));
            self.world
                .entity_mut(prop)
                .insert((Collider::voxels(Vec3::splat(0.6), &cells), ActiveCollisionHooks::FILTER_PAIRS));
        }
        if let Some(&body) = BODIES.get(self.rng.usize(..=BODIES.len())) {
            self.world.entity_mut(prop).insert((body, explicit_mass()));
        }
    }

    pub fn clear_level(&mut self) {
        std::mem::take(&mut self.roster.props).into_iter().for_each(|prop| self.despawn(prop));
    }

    /// A floor, two walls, a ladder, a pool and some random props.
    pub fn swap_level(&mut self) {
        self.clear_level();
        self.add_floor(Vec3::ZERO, 3.0 * ARENA);
        self.add_block(Vec3::new(0.0, 2.0, -ARENA), Vec3::new(2.0 * ARENA, 4.0, 2.0));
        self.add_block(Vec3::new(ARENA, 0.6, 0.0), Vec3::new(2.0, 1.2, ARENA));
        let ladder = self.add_block(Vec3::new(0.0, 2.0, 1.05 - ARENA), Vec3::new(0.5, 4.0, 0.1));
        self.world.entity_mut(ladder).insert(Ladder);
        let pool = self.add_block(Vec3::new(-ARENA, 1.0, ARENA), Vec3::new(ARENA, 2.0, ARENA));
        self.world.entity_mut(pool).insert(WaterVolume::default());
        self.add_prop(Transform::default());
        (0..3).for_each(|_| self.add_any_prop());
    }

    /// Restores the scale of the `zero_scaled` entity. Returns false if there is none.
    pub fn restore_scale(&mut self) -> bool {
        let Some((entity, scale)) = self.roster.zero_scaled.take() else { return false };
        self.world.get_mut::<Transform>(entity).unwrap().scale = scale;
        true
    }

    pub fn swap_model(&mut self) {
        std::mem::take(&mut self.roster.bones).into_iter().for_each(|bone| self.despawn(bone));
        let model = add_bones(self.world, self.roster.hero, MIXAMO, ["Left", "Right"]);
        let mut children = self.world.query::<&Children>();
        self.roster.bones = std::iter::once(model).chain(children.query(self.world).iter_descendants(model)).collect();
        (self.roster.may_lack_bones, self.roster.may_have_bad_rest_pose) = (false, false);
    }

    fn add_character(&mut self, parts: impl Bundle) -> Entity {
        let (place, is_solid) = (Transform::from_translation(self.place()), self.rng.bool());
        let mut character = self.world.spawn((parts, place));
        if is_solid {
            character.insert((RigidBody::Kinematic, ClamberConfig::default().collider()));
        }
        character.id()
    }

    /// Respawns the hero, follower, routes and camera if they are gone, and forgets despawned props.
    pub fn respawn_missing(&mut self) {
        if !self.exists(self.roster.hero) {
            let mut skeleton = ClamberSkeleton::default();
            skeleton.weights.walk = 1.0;
            self.roster.hero = self.add_character((Clamber::default(), skeleton, ClamberDebug::default()));
            self.swap_model();
        }
        if !self.exists(self.roster.follower) {
            self.roster.follower = self.add_character(ClamberGoal::at(Vec3::ZERO));
        }
        if !self.exists(self.roster.routes) {
            let routes = ClamberRoutes::default().within(Vec3::splat(-ARENA), Vec3::splat(ARENA));
            self.roster.routes = self.world.spawn(routes).id();
        }
        if !self.exists(self.roster.camera) {
            let view = Transform::from_translation(self.place()).with_rotation(self.rotation());
            self.roster.camera = self.world.spawn((Camera3d::default(), view)).id();
        }
        // Avian despawns a collider with the body that it was last attached to.
        self.roster.may_lack_bones |= !self.roster.bones.iter().all(|&bone| self.exists(bone));
        self.roster.props.retain(|&prop| self.world.get_entity(prop).is_ok());
    }

    pub fn clear(&mut self) {
        self.clear_level();
        let Roster { bones, hero, follower, routes, camera, .. } = std::mem::take(self.roster);
        bones.into_iter().chain([hero, follower, routes, camera]).for_each(|entity| self.despawn(entity));
    }
}
