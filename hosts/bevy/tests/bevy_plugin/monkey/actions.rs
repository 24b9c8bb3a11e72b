//! Everything that the monkey does.

use super::stage::{ARENA, Animated, BODIES, Stage, explicit_mass};
use avian3d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_clamber::prelude::*;
use bevy_clamber::{Allows, Conveyor, Ladder, SurfaceAllows, SurfaceFriction, WaterVolume};
use std::time::Duration;

/// (selection weight, name, action).
pub type Action = (u32, &'static str, fn(&mut Stage));

pub const ACTIONS: &[Action] = &[
    (12, "spawn a prop", |stage| stage.add_any_prop()),
    (8, "despawn a prop", |stage| stage.with_prop(Stage::despawn)),
    (8, "reparent a prop", |stage| stage.with_prop(Stage::reparent)),
    (8, "scale a prop", |stage| stage.with_prop(Stage::scale)),
    (6, "move a prop", |stage| stage.with_prop(Stage::teleport)),
    (8, "switch a prop off or on", |stage| stage.with_prop(Stage::switch)),
    (6, "change a prop's body", |stage| stage.with_prop(Stage::change_body)),
    (6, "change a prop's collider", |stage| stage.with_prop(Stage::change_collider)),
    (6, "set a prop moving", |stage| stage.with_prop(Stage::set_moving)),
    (8, "mark a prop", |stage| stage.with_prop(Stage::mark)),
    (2, "swap the level", |stage| stage.swap_level()),
    (1, "swap the camera", |stage| stage.despawn(stage.roster.camera)),
    (1, "reparent the camera", |stage| stage.reparent(stage.roster.camera)),
    (1, "respawn a character", |stage| stage.with_character(Stage::despawn)),
    (4, "reparent a character", |stage| stage.with_character(Stage::reparent)),
    (2, "scale a character", |stage| stage.with_character(Stage::scale)),
    (2, "teleport a character", |stage| stage.with_character(Stage::teleport)),
    (3, "turn a character", |stage| stage.with_character(Stage::turn)),
    (2, "switch a character off or on", |stage| stage.with_character(Stage::switch)),
    (1, "change a character's body", |stage| stage.with_character(Stage::change_body)),
    (1, "change a character's collider", |stage| stage.with_character(Stage::change_collider)),
    (1, "mark a character", |stage| stage.with_character(Stage::mark)),
    (2, "suspend or resume a character", |stage| stage.with_character(Stage::suspend_or_resume)),
    (2, "push a character", |stage| stage.with_character(Stage::push)),
    (1, "replace a character's components", |stage| stage.with_character(Stage::replace_components)),
    (3, "swap the model", |stage| stage.swap_model()),
    (1, "despawn a bone", |stage| stage.break_skeleton(Stage::despawn)),
    (1, "reparent a bone", |stage| stage.break_skeleton(Stage::reparent)),
    (2, "scale a bone", |stage| stage.with_bone(Stage::scale_bone)),
    (1, "disable or enable a bone", |stage| stage.with_bone(|stage, bone| stage.toggle(bone, Disabled))),
    (1, "give a bone a collider", |stage| stage.with_bone(Stage::change_collider)),
    (1, "respawn the routes", |stage| stage.despawn(stage.roster.routes)),
    (1, "disable or enable the routes", |stage| stage.toggle(stage.roster.routes, Disabled)),
    (3, "set the goal", |stage| stage.set_goal()),
    (4, "change the clocks", |stage| stage.change_clocks()),
];

/// Sets the frame rate, the fixed-step rate, and the relative speeds of virtual and physics time. `None` pauses.
pub fn set_clocks(world: &mut World, [draw_hz, step_hz]: [f64; 2], [virtual_speed, physics_speed]: [Option<f32>; 2]) {
    world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / draw_hz)));
    world.resource_mut::<Time<Fixed>>().set_timestep_hz(step_hz);
    let mut time = world.resource_mut::<Time<Virtual>>();
    time.set_relative_speed(virtual_speed.unwrap_or(1.0));
    if virtual_speed.is_some() {
        time.unpause()
    } else {
        time.pause()
    }
    let mut time = world.resource_mut::<Time<Physics>>();
    time.set_relative_speed(physics_speed.unwrap_or(1.0));
    if physics_speed.is_some() { time.unpause() } else { time.pause() }
}

impl Stage<'_> {
    /// Runs `act` on a random prop. Half the time it prefers the one that the hero holds or stands on.
    fn with_prop(&mut self, act: fn(&mut Self, Entity)) {
        let output = self.world.get::<ClamberOutput>(self.roster.hero).unwrap();
        let touched = output.held.or(output.ground.map(|ground| ground.entity));
        let (takes_touched, fraction) = (self.rng.bool(), self.rng.f32());
        let any = self.roster.props.get((fraction * self.roster.props.len() as f32) as usize).copied();
        if let Some(prop) = touched.filter(|touched| takes_touched && self.roster.props.contains(touched)).or(any) {
            act(self, prop);
        }
    }

    fn with_character(&mut self, act: fn(&mut Self, Entity)) {
        let character = self.one_of(&[self.roster.hero, self.roster.hero, self.roster.follower]);
        act(self, character);
    }

    fn with_bone(&mut self, act: fn(&mut Self, Entity)) {
        let bone = self.roster.bones[self.rng.usize(..self.roster.bones.len())];
        if self.exists(bone) {
            act(self, bone);
        }
    }

    fn break_skeleton(&mut self, act: fn(&mut Self, Entity)) {
        (self.roster.may_lack_bones, self.roster.may_have_bad_rest_pose) = (true, true);
        self.with_bone(act);
    }

    fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world.get_mut(entity).unwrap()
    }

    fn toggle<C: Component>(&mut self, entity: Entity, component: C) {
        let mut entity = self.world.entity_mut(entity);
        _ = if entity.contains::<C>() { entity.remove::<C>() } else { entity.insert(component) };
    }

    fn reparent(&mut self, entity: Entity) {
        let parents = [&self.roster.props[..], &[self.roster.hero, self.roster.follower]].concat();
        let (parent, way) = (self.one_of(&parents), self.rng.u8(..4));
        let above = |&entity: &Entity| self.world.get::<ChildOf>(entity).map(ChildOf::parent);
        let is_cycle = std::iter::successors(Some(parent), above).any(|ancestor| ancestor == entity);
        let mut entity = self.world.entity_mut(entity);
        match way {
            0 if !is_cycle => entity.insert(ChildOf(parent)),
            1 if !is_cycle => entity.set_parent_in_place(parent),
            2 => entity.remove_parent_in_place(),
            _ => entity.remove::<ChildOf>(),
        };
    }

    fn scale(&mut self, entity: Entity) {
        let (uniform, uneven) = (Vec3::splat(self.between(0.3, 2.0)), 1.0 + self.vector(0.7));
        let mirror = self.vector(1.0).signum();
        let scale = self.one_of(&[Vec3::ONE, Vec3::ONE, uniform, uneven, mirror, Vec3::ZERO, mirror.max(Vec3::ZERO)]);
        // Avian gives a body under a scale of zero a NaN position, and panics.
        if scale.element_product() == 0.0 {
            if self.descendants(entity).into_iter().any(|below| self.world.entity(below).contains::<RigidBody>()) {
                return;
            }
            self.roster.zero_scaled = Some((entity, self.transform(entity).scale));
        }
        self.transform(entity).scale = scale;
    }

    fn scale_bone(&mut self, bone: Entity) {
        self.scale(bone);
        self.roster.may_have_bad_rest_pose |= self.roster.zero_scaled.is_none();
    }

    fn descendants(&self, entity: Entity) -> Vec<Entity> {
        let children = self.world.get::<Children>(entity).into_iter().flatten();
        children.flat_map(|&child| [vec![child], self.descendants(child)].concat()).collect()
    }

    fn teleport(&mut self, entity: Entity) {
        let (place, rotation, by_position) = (self.place(), self.rotation(), self.rng.bool());
        if by_position && self.world.entity(entity).contains::<RigidBody>() {
            self.world.entity_mut(entity).insert((Position(place), Rotation(rotation)));
        } else {
            (self.transform(entity).translation, self.transform(entity).rotation) = (place, rotation);
        }
    }

    fn turn(&mut self, entity: Entity) {
        let (direction, angle) = (self.vector(1.0), self.between(-0.01, 0.01));
        match self.rng.u8(..3) {
            0 => self.transform(entity).rotate_y(angle),
            1 => self.transform(entity).look_to(direction, Vec3::Y),
            _ => self.transform(entity).look_to(Vec3::Y, direction),
        }
    }

    fn switch(&mut self, entity: Entity) {
        match self.rng.u8(..5) {
            0 => self.toggle(entity, Disabled),
            1 => self.toggle(entity, ColliderDisabled),
            2 => self.toggle(entity, RigidBodyDisabled),
            3 => self.toggle(entity, Sensor),
            _ => {
                let layers =
                    self.one_of(&[CollisionLayers::DEFAULT, CollisionLayers::NONE, CollisionLayers::new(2, 2)]);
                self.world.entity_mut(entity).insert(layers);
            }
        }
    }

    fn change_body(&mut self, entity: Entity) {
        if let Some(&body) = BODIES.get(self.rng.usize(..=BODIES.len())) {
            self.world.entity_mut(entity).insert((body, explicit_mass()));
            return;
        }
        // Avian loses track of an enabled collider whose body is removed, and panics when it next moves.
        let mut attached =
            Vec::from_iter(self.world.get::<RigidBodyColliders>(entity).into_iter().flat_map(|all| all.iter()));
        attached.retain(|&it| self.world.get_entity(it).is_ok_and(|it| !it.contains::<ColliderDisabled>()));
        attached.iter().for_each(|&collider| self.toggle(collider, ColliderDisabled));
        self.world.entity_mut(entity).remove::<RigidBody>();
        attached.iter().for_each(|&collider| self.toggle(collider, ColliderDisabled));
    }

    fn change_collider(&mut self, entity: Entity) {
        let collider = self.collider();
        match self.rng.u8(..4) {
            0 => self.world.entity_mut(entity).remove::<Collider>(),
            _ => self.world.entity_mut(entity).insert(collider),
        };
    }

    fn set_moving(&mut self, entity: Entity) {
        let (velocity, spin) = (self.vector(3.0), self.vector(1.0));
        match self.rng.u8(..4) {
            0 => self.toggle(entity, Animated::<false>(velocity)),
            1 => self.toggle(entity, Animated::<true>(velocity)),
            2 => self.toggle(entity, TransformInterpolation),
            _ => _ = self.world.entity_mut(entity).insert((LinearVelocity(velocity), AngularVelocity(spin))),
        }
    }

    fn mark(&mut self, entity: Entity) {
        let (flow, friction) = (self.vector(2.0), self.between(0.0, 2.0));
        let allows = self.one_of(&[Allows::NOTHING, Allows::STAND, Allows::HANG, Allows::EVERYTHING]);
        match self.rng.u8(..6) {
            0 => self.toggle(entity, Unclimbable),
            1 => self.toggle(entity, SurfaceAllows(allows)),
            2 => self.toggle(entity, SurfaceFriction(friction)),
            3 => self.toggle(entity, Conveyor(flow)),
            4 => self.toggle(entity, Ladder),
            _ => self.toggle(entity, WaterVolume::flowing(flow)),
        }
    }

    fn suspend_or_resume(&mut self, character: Entity) {
        let (suspends, velocity) = (self.rng.u8(..3) == 0, self.vector(3.0));
        let mut clamber = self.world.get_mut::<Clamber>(character).unwrap();
        if suspends { clamber.suspend() } else { clamber.resume(velocity) }
    }

    fn push(&mut self, character: Entity) {
        self.world.get_mut::<ClamberInput>(character).unwrap().impulse = self.vector(8.0);
    }

    fn replace_components(&mut self, character: Entity) {
        let mut config = ClamberConfig::default();
        (config.body.capsule.radius, config.climb.wall_run.run) = (self.between(0.2, 0.4), self.rng.bool());
        match self.rng.u8(..3) {
            0 => _ = self.world.entity_mut(character).insert(Clamber::default()),
            1 => _ = self.world.entity_mut(character).insert(config),
            _ => self.toggle(character, ClamberDebug::default()),
        }
    }

    fn set_goal(&mut self) {
        let (place, routes) = (self.place(), self.roster.routes);
        let (place, routes) = (self.one_of(&[None, Some(place), Some(place)]), self.one_of(&[None, Some(routes)]));
        let mut goal = self.world.get_mut::<ClamberGoal>(self.roster.follower).unwrap();
        (goal.place, goal.routes) = (place, routes);
    }

    fn change_clocks(&mut self) {
        let rates = [self.one_of(&[30.0, 60.0, 60.0, 144.0]), self.one_of(&[15.0, 50.0, 60.0, 64.0, 120.0])];
        let speeds = [(); 2].map(|()| match self.rng.u8(..14) {
            0 => None,
            roll => Some([0.0, 0.1, 2.0].get(usize::from(roll) - 1).copied().unwrap_or(1.0)),
        });
        set_clocks(self.world, rates, speeds);
    }

    /// Gives the hero random camera-relative input, and teleports back any character that has left the level.
    pub fn roam(&mut self) {
        let look = self.transform(self.roster.camera).rotation * Vec3::NEG_Z;
        let (stick, target) = (self.vector(1.0).xy() + Vec2::Y, self.vector(1.5 * ARENA));
        let buttons = [3, 6, 12, 12, 4, 4, 8].map(|odds| self.rng.u8(..odds) == 0);
        let feet = self.world.get::<ClamberOutput>(self.roster.hero).unwrap().root.translation;
        let input = self.world.get_mut::<ClamberInput>(self.roster.hero).unwrap().into_inner();
        input.steer(stick, look);
        input.movement = (target - feet).with_y(0.0).normalize_or_zero();
        [input.sprint, input.jump, input.jump_away, input.let_go, input.grab, input.request, input.crouch] = buttons;
        for character in [self.roster.hero, self.roster.follower] {
            let place = self.place();
            if self.world.get::<ClamberOutput>(character).unwrap().root.translation.length() > 3.0 * ARENA {
                self.world.entity_mut(character).remove::<ChildOf>().insert(Transform::from_translation(place));
            }
        }
    }
}
