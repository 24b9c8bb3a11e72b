//! The character component, and its step.

use crate::convert::ToCore;
use crate::input::Presses;
use crate::messages::Complaint;
use crate::probes::recording;
use crate::world::AvianWorld;
use crate::{ClamberConfig, ClamberDebug, ClamberError, ClamberEvent, ClamberInput, ClamberOutput, Unclimbable};
use avian3d::prelude::{CollisionLayers, Physics, PhysicsTime, TransformInterpolation};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use clamber::{Behavior, BehaviorTable, Character, CharacterInput, CharacterOutput, Error, Events, Mode, SpatialQuery};

/// How far the transform may stray, in metres and radians, before it counts as moved by the game. Avian rounds the
/// transforms of bodies by less.
const STRAY: [f32; 2] = [1e-3, 0.017];

/// A character. Its `Transform` is at its soles and faces -Z; set that to teleport it. Its `CollisionLayers` choose
/// what blocks it. Its own colliders, its descendants' and sensors never do.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberConfig, ClamberInput, ClamberOutput, Transform, TransformInterpolation, Unclimbable)]
pub struct Clamber {
    character: Option<Character>,
    /// The transform that the plugin last wrote.
    written: Option<Transform>,
    pub(crate) previous: Option<ClamberOutput>,
    is_suspended: bool,
    resume_with: Option<Vec3>,
    events: Events,
    complaints: [Complaint; 2],
}

/// A character's own moves, such as a dash or a double jump. See [`clamber::Behavior`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct ClamberBehaviors(pub Vec<Behavior>);

impl Clamber {
    /// Leaves the `Transform` to the game, for swimming, a ragdoll or a cut-scene.
    pub fn suspend(&mut self) {
        (self.is_suspended, self.resume_with) = (true, None);
    }

    /// Carries on from wherever the `Transform` is, at this velocity.
    pub fn resume(&mut self, velocity: Vec3) {
        (self.is_suspended, self.resume_with) = (false, Some(velocity));
    }

    /// The core's controller, once there has been a step.
    pub fn character(&self) -> Option<&Character> {
        self.character.as_ref()
    }

    /// The same, to set its state, stamina or up axis. The `Transform` follows at the next step.
    pub fn character_mut(&mut self) -> Option<&mut Character> {
        self.character.as_mut()
    }

    fn configure(&mut self, config: ClamberConfig) -> Result<(), Error> {
        match &mut self.character {
            Some(character) => character.set_config(config.into()),
            None => Character::new(config.into(), clamber::Vec3::ZERO).map(|new| self.character = Some(new)),
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Stepped {
    entity: Entity,
    clamber: &'static mut Clamber,
    config: Ref<'static, ClamberConfig>,
    input: &'static mut ClamberInput,
    presses: &'static mut Presses,
    output: &'static mut ClamberOutput,
    behaviors: Option<&'static ClamberBehaviors>,
    layers: Option<&'static CollisionLayers>,
    debug: Option<&'static mut ClamberDebug>,
}

/// The physics clock's last step, or zero while it is paused.
fn step_length(time: &Time<Physics>) -> f32 {
    if time.is_paused() { 0.0 } else { time.delta_secs() }
}

pub(crate) fn step(mut characters: Query<Stepped>, world: AvianWorld, time: Res<Time<Physics>>) {
    let dt = step_length(&time);
    characters.par_iter_mut().for_each(|mut it| {
        let clamber = &mut *it.clamber;
        if it.config.is_changed() || clamber.character.is_none() {
            let configured = clamber.configure(*it.config);
            clamber.complaints[0].note(configured);
        }
        let Some(character) = &mut clamber.character else { return };
        let Some((local, global)) = world.transforms_of(it.entity) else { return };
        let [is_moved, is_turned] = clamber.written.map_or([true; 2], |written| {
            let kept = [
                written.translation.distance(local.translation) <= STRAY[0] + 1e-6 * local.translation.length(),
                written.rotation.angle_between(local.rotation) <= STRAY[1],
            ];
            kept.map(|kept| !kept)
        });
        let order = match clamber.resume_with.take() {
            _ if clamber.is_suspended => Order::Suspend,
            Some(velocity) => Order::Place(global, velocity),
            None if is_moved => Order::Place(global, Vec3::ZERO),
            None if is_turned => Order::Place(global, it.output.velocity),
            None => Order::CarryOn,
        };
        let input = it.input.take(&mut it.presses);
        let behaviors = it.behaviors.map_or(&[][..], |behaviors| &behaviors.0);
        let log = it.debug.as_mut().map(|debug| &mut debug.of_step);
        let query = world.as_stepped(Some(it.entity), it.layers.copied().unwrap_or_default());
        let stepped = recording(&query, log, |world| advance(character, world, order, behaviors, &input, dt));

        let before = *it.output;
        if let Some(output) = clamber.complaints[1].note(stepped) {
            (*it.output, clamber.events) = (ClamberOutput::new(&output), output.events);
            clamber.written = Some(local);
        }
        clamber.previous = Some(if is_moved { *it.output } else { before });
    });
}

/// What the game has done to a character since its last step.
#[derive(Clone, Copy)]
enum Order {
    CarryOn,
    Suspend,
    /// Put it here, with this velocity.
    Place(Transform, Vec3),
}

fn advance(
    character: &mut Character,
    world: &dyn SpatialQuery,
    order: Order,
    behaviors: &[Behavior],
    input: &CharacterInput,
    dt: f32,
) -> Result<CharacterOutput, Error> {
    match order {
        Order::CarryOn => {}
        Order::Suspend => character.suspend(),
        Order::Place(root, velocity) => {
            let (body, axes) = (character.output().body, character.config().body);
            let center = root.translation.core() + body.up * (0.5 * body.capsule.height + axes.skin);
            let facing = axes.axes.orient((root.rotation * Vec3::NEG_Z).core(), body.up);
            let is_level = velocity.core().dot(body.up).abs() <= 0.5 * velocity.length();
            let body = body.with_pose(clamber::Pose::new(center, facing)).with_grounded(is_level);
            character.place(world, body.with_velocity(velocity.core()).with_carried_velocity(clamber::Vec3::ZERO))?;
        }
    }
    character.update_with_behaviors(world, &BehaviorTable::new(behaviors)?, input, dt)
}

/// Writes transforms and messages. It is apart from [`step`], which reads the transforms of everything.
pub(crate) fn publish(
    mut characters: Query<(Entity, &mut Clamber, &ClamberOutput, &mut Transform, Option<&ChildOf>)>,
    parents: Query<&GlobalTransform>,
    mut events: MessageWriter<ClamberEvent>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut clamber, output, mut transform, parent) in &mut characters {
        events.write_batch(std::mem::take(&mut clamber.events).iter().map(|&event| ClamberEvent { entity, event }));
        errors.write_batch(clamber.complaints.iter_mut().filter_map(|complaint| complaint.news(entity)));
        if clamber.written.is_some() && output.mode != Mode::Host {
            let parent = parent.and_then(|parent| parents.get(parent.parent()).ok());
            let root = parent.map_or(output.root, |parent| GlobalTransform::from(output.root).reparented_to(parent));
            transform.set_if_neq(root.with_scale(transform.scale));
            clamber.written = Some(*transform);
        }
    }
}
