//! The conformance kit, filters, and dynamic bodies.

use clamber::conformance::{Cause, Kit, KitConfig, Order, Report, Role, Shape};
use clamber::gather::{Aabb, Primitive, Solid};
use clamber::{Allows, Character, CharacterConfig, CharacterInput, CharacterOutput, RayCast, SpatialQuery, Vec3};
use clamber::{Axes, CapsuleSweep, DynamicBody, Hit, Surface, SurfaceId, Sweep, SweepFilter};
use clamber_rapier::{RapierQuery, apply_impulses, collider_handle};
use rapier3d::prelude::*;
use testbed::assert_near;

/// The adapter, optionally with one injected fault in its mass data, filtering or gathering.
struct Faulty<'a>(RapierQuery<'a>, Option<Cause>);

impl SpatialQuery for Faulty<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.0.cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let filter = if self.1 == Some(Cause::FilterIgnored) { SweepFilter::All } else { cast.filter };
        self.0.sweep_capsule(&cast.with_filter(filter))
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        let forgets_marks =
            |solid: &Solid, primitive: Primitive| visit(&solid.with_allows(Allows::EVERYTHING), primitive);
        self.1 == Some(Cause::GatherDiffers) && self.0.gather(bounds, &mut { forgets_marks })
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.0.surface(id)
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        let mut body = self.0.dynamic_body(id)?;
        match self.1 {
            Some(Cause::WrongMass) => body.mass = body.mass.recip(),
            Some(Cause::WrongInertia) => body.inverse_inertia.reverse(),
            _ => {}
        }
        Some(body)
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.0.dynamic_surfaces(center, radius * f32::from(self.1 != Some(Cause::DynamicNotListed)), visit);
    }
}

#[test]
fn the_conformance_kit_passes() {
    let config = KitConfig::default().with_friction(true).with_lists_moving(true).with_water(true).with_mass(true);
    for config in [config, config.with_axes(Axes::Z_UP_LEFT_HANDED).with_units_per_metre(100.0)] {
        let report = examine(config, None);
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn the_kit_names_each_fault_of_mass_and_of_gathering() {
    use Cause::*;
    for cause in [WrongMass, WrongInertia, DynamicNotListed, FilterIgnored, WrongImpulse, GatherDiffers] {
        let report = examine(KitConfig::default().with_mass(true), Some(cause));
        assert_eq!(report.findings().next().map(|it| it.cause()), Some(cause), "{report}");
    }
}

fn examine(config: KitConfig, fault: Option<Cause>) -> Report {
    let (mut kit, mut physics) = (Kit::new(config).unwrap(), PhysicsWorld::new());
    (physics.gravity, physics.integration_parameters.length_unit) = (Vec3::ZERO, config.units_per_metre);
    let (mut bodies, mut filter, mut flow) = (Vec::new(), QueryFilter::new(), None);
    while !kit.is_done() {
        for order in kit.orders() {
            match order {
                Order::Add(piece) => {
                    let collider = match piece.shape {
                        Shape::Box(half) => ColliderBuilder::cuboid(half.x, half.y, half.z),
                        Shape::Mesh { vertices, triangles } => {
                            ColliderBuilder::trimesh(vertices.into(), triangles.into()).unwrap()
                        }
                    };
                    let collider =
                        collider.sensor(piece.role == Role::Sensor).user_data((piece.role == Role::Unclimbable).into());
                    let kind = match piece.role {
                        Role::Kinematic => RigidBodyType::KinematicPositionBased,
                        Role::Dynamic => RigidBodyType::Dynamic,
                        _ => RigidBodyType::Fixed,
                    };
                    let body =
                        RigidBodyBuilder::new(kind).pose(Pose::from_parts(piece.pose.position, piece.pose.rotation));
                    bodies.push(physics.insert(body, collider.mass(piece.mass)).0);
                    if piece.role == Role::OwnCollider {
                        filter = filter.exclude_rigid_body(bodies[piece.number as usize]);
                    }
                }
                Order::Move { number, to, dt } => {
                    physics.integration_parameters.dt = dt;
                    physics.bodies[bodies[number as usize]]
                        .set_next_kinematic_position(Pose::from_parts(to.pose.position, to.pose.rotation));
                }
                Order::Remove { number } => _ = physics.remove_body(bodies[number as usize]),
                Order::SetFriction { number, friction } => {
                    let collider = physics.bodies[bodies[number as usize]].colliders()[0];
                    physics.colliders[collider].set_friction(0.5 * friction);
                }
                Order::SetWater { current, .. } => flow = Some(current),
                Order::Push { mut contact, .. } => {
                    contact.point += Vec3::X * f32::from(fault == Some(Cause::WrongImpulse));
                    let mut output = Character::new(CharacterConfig::DEFAULT, Vec3::ZERO).unwrap().output();
                    (output.contacts, physics.integration_parameters.dt) = (contact.into(), 1.0 / 60.0);
                    apply_impulses(&output, &mut physics.bodies, &physics.colliders);
                }
            }
        }
        physics.step();
        // rapier's default coefficient is 0.5.
        let friction = |_, collider: &Collider| 2.0 * collider.friction();
        let allows = |_, collider: &Collider| if collider.user_data == 1 { Allows::STAND } else { Allows::EVERYTHING };
        let water = |_, _: &Collider| flow;
        let world = RapierQuery::new(physics.query_pipeline_with_filter(filter))
            .with_allows(&allows)
            .with_friction(&friction)
            .with_water(&water);
        if fault.is_some() { kit.check(&Faulty(world, fault)) } else { kit.check(&world) }
    }
    *kit.report()
}

fn with_floor() -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics
        .insert_collider(ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vec3::NEG_Y * 0.5).friction(0.3), None);
    physics
}

/// Two seconds of `movement` from the origin, where nothing can be climbed.
fn walk(physics: &mut PhysicsWorld, filter: QueryFilter, movement: Vec3) -> CharacterOutput {
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    for _ in 0..120 {
        physics.step();
        let world = RapierQuery::new(physics.query_pipeline_with_filter(filter)).with_allows(&|_, _| Allows::STAND);
        character.update(&world, &CharacterInput::default().with_movement(movement), 1.0 / 60.0).unwrap();
    }
    character.output()
}

#[test]
fn a_filtered_group_does_not_block() {
    let groups = |memberships, filter| InteractionGroups::all().with_memberships(memberships).with_filter(filter);
    for (filter, is_blocked) in [(QueryFilter::new(), true), (groups(Group::ALL, Group::GROUP_1).into(), false)] {
        let mut physics = with_floor();
        let wall = ColliderBuilder::cuboid(0.5, 3.0, 3.0).translation(Vec3::X * 2.0);
        physics.insert_collider(wall.collision_groups(groups(Group::GROUP_2, Group::ALL)), None);
        assert_eq!(walk(&mut physics, filter, Vec3::X).root.position.x < 1.2, is_blocked);
    }
}

#[test]
fn a_dynamic_raft_carries_its_rider() {
    let mut physics = PhysicsWorld::new();
    let raft = RigidBodyBuilder::dynamic().gravity_scale(0.0).translation(Vec3::NEG_Y * 0.5).linvel(Vec3::X * 1.5);
    let (body, deck) = physics.insert(raft, ColliderBuilder::cuboid(2.0, 0.5, 2.0));
    let rider = walk(&mut physics, QueryFilter::new(), Vec3::ZERO);
    assert_eq!(rider.ground.map(|ground| collider_handle(ground.surface)), Some(deck));
    // It came aboard after the raft's first step.
    assert_near!(rider.root.position.x, physics.bodies[body].translation().x - 1.5 / 60.0, 1e-3);
    assert_near!(rider.body.velocity.x, 1.5, 1e-4);
}

#[test]
fn a_character_stands_and_is_blocked_before_the_first_step() {
    let mut physics = with_floor();
    let wall = ColliderBuilder::cuboid(0.5, 3.0, 3.0);
    physics.insert_collider(wall.clone().translation(Vec3::X).sensor(true), None);
    physics.insert(RigidBodyBuilder::fixed().translation(Vec3::X).enabled(false), wall.clone());
    physics.insert(RigidBodyBuilder::fixed().translation(Vec3::X * 3.0), wall);
    let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
    let world = RapierQuery::new(physics.query_pipeline()).with_allows(&|_, _| Allows::STAND);
    for _ in 0..90 {
        character.update(&world, &CharacterInput::default().with_movement(Vec3::X), 1.0 / 60.0).unwrap();
    }
    // The wall's face, less the capsule's radius and skin.
    assert_near!(character.output().root.position.x, 2.5 - 0.32, 1e-3);
    assert_near!(character.output().root.position.y, 0.0, 1e-3);
    assert_near!(world.cast_ray(&RayCast::new(Vec3::Y, Vec3::X, 9.0)).unwrap().distance, 2.5, 1e-5);
}

#[test]
fn a_collider_that_is_added_later_is_met_after_the_next_step() {
    let mut physics = with_floor();
    physics.step();
    physics.insert_collider(ColliderBuilder::cuboid(0.5, 3.0, 3.0).translation(Vec3::X * 3.0), None);
    physics.step();
    let hit = RapierQuery::new(physics.query_pipeline()).cast_ray(&RayCast::new(Vec3::Y, Vec3::X, 9.0));
    assert_near!(hit.unwrap().distance, 2.5, 1e-5);
}

#[test]
fn a_body_that_is_set_in_place_carries_its_rider_but_has_no_velocity() {
    for (is_set, velocity) in [(true, 0.0), (false, 1.5)] {
        let mut physics = PhysicsWorld::new();
        let deck = ColliderBuilder::cuboid(2.0, 0.5, 2.0).translation(Vec3::NEG_Y * 0.5);
        let (body, _) = physics.insert(RigidBodyBuilder::kinematic_position_based(), deck);
        let mut character = Character::new(CharacterConfig::default(), Vec3::ZERO).unwrap();
        for frame in 0..=60 {
            let to = Vec3::X * 1.5 * frame as f32 / 60.0;
            match is_set {
                true => physics.bodies[body].set_translation(to, true),
                false => physics.bodies[body].set_next_kinematic_translation(to),
            }
            physics.step();
            character
                .update(&RapierQuery::new(physics.query_pipeline()), &CharacterInput::default(), 1.0 / 60.0)
                .unwrap();
        }
        assert_near!(character.output().root.position.x, 1.5, 1e-3);
        assert_near!(character.output().body.velocity.x, velocity, 1e-3);
    }
}
