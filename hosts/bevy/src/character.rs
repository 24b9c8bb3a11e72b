//! The character component, and its step.

use crate::convert::ToCore;
use crate::easing::Easing;
use crate::input::Presses;
use crate::messages::Complaint;
use crate::probes::recording;
use crate::world::AvianWorld;
use crate::{
    ClamberConfig, ClamberDebug, ClamberError, ClamberEvent, ClamberInput, ClamberMoves, ClamberOutput, Unclimbable,
};
use avian3d::prelude::{CollisionLayers, Physics, PhysicsTime, TransformInterpolation};
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use clamber::moves::AnyMove;
use clamber::{
    Behavior, BehaviorTable, Character, CharacterInput, CharacterOutput, Error, Events, Facing, Mode, SpatialQuery,
};

/// How far the transform may stray, in metres and radians, before it counts as moved by the game. Avian rounds the
/// transforms of bodies by less.
const STRAY: [f32; 2] = [1e-3, 0.017];

/// Whether `now` is further than [`STRAY`] from `before`, in position and in rotation.
pub(crate) fn strays(before: &Transform, now: &Transform) -> [bool; 2] {
    let kept = [
        before.translation.distance(now.translation) <= STRAY[0] + 1e-6 * now.translation.length(),
        before.rotation.angle_between(now.rotation) <= STRAY[1],
    ];
    kept.map(|kept| !kept)
}

/// A character. Its `Transform` is at its soles and faces -Z; change its position to teleport it, or its rotation alone
/// to turn it. Its `CollisionLayers` choose what blocks it. Its own colliders, its descendants' and sensors never do.
#[derive(Component, Clone, Debug, Default)]
#[require(ClamberConfig, ClamberInput, ClamberOutput, Transform, TransformInterpolation, Easing, Unclimbable)]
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

/// A character's own behaviours, such as a dash or a double jump. See [`clamber::Behavior`].
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct ClamberBehaviors(pub Vec<Behavior>);

impl Clamber {
    /// Leaves the `Transform` to the game, for a vehicle, a ragdoll or a cut-scene.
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

    /// Whether the `Transform` is the game's to move.
    pub(crate) fn is_suspended(&self) -> bool {
        self.is_suspended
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
    moves: Option<&'static mut ClamberMoves>,
    layers: Option<&'static CollisionLayers>,
    debug: Option<&'static mut ClamberDebug>,
}

/// The physics clock's last step, or zero while it is paused.
pub(crate) fn step_length(time: &Time<Physics>) -> f32 {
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
        // Under a parent that moves, either transform can change with no help from the game: the global one follows the
        // parent, and Avian rewrites a body's local one to keep it still. The game's own writes change both.
        let [is_moved, is_turned] = clamber.written.map_or([true; 2], |written| {
            let (locally, globally) = (strays(&written, &local), strays(&it.output.root, &global));
            [0, 1].map(|part| locally[part] && globally[part])
        });
        let order = match clamber.resume_with.take() {
            _ if clamber.is_suspended => Order::Suspend,
            Some(velocity) => Order::Place(global, velocity),
            None if is_moved => Order::Place(global, Vec3::ZERO),
            None if is_turned => Order::Turn(global.rotation),
            None => Order::CarryOn,
        };
        let input = it.input.take(&mut it.presses, character);
        let behaviors = it.behaviors.map_or(&[][..], |behaviors| &behaviors.0);
        let mut moves = it.moves.as_mut().map(|moves| moves.lend()).unwrap_or_default();
        let log = it.debug.as_mut().map(|debug| &mut debug.of_step);
        let query = world.as_stepped(Some(it.entity), it.layers.copied().unwrap_or_default());
        let stepped =
            recording(&query, log, |world| advance(character, world, order, behaviors, &mut moves, &input, dt));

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
    /// Face it this way, and leave its motion alone.
    Turn(Quat),
}

fn advance(
    character: &mut Character,
    world: &dyn SpatialQuery,
    order: Order,
    behaviors: &[Behavior],
    moves: &mut [&mut dyn AnyMove],
    input: &CharacterInput,
    dt: f32,
) -> Result<CharacterOutput, Error> {
    let behaviors = BehaviorTable::new(behaviors);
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
        Order::Turn(rotation) => return advance_facing(character, world, rotation, &behaviors?, moves, input, dt),
    }
    character.update_with_moves(world, &behaviors?, moves, input, dt)
}

/// A step that snaps the heading to `rotation`, unless the character holds a wall or a ledge. It turns by aiming, since
/// [`Character::place`] restarts the timers of coyote time, a buffered jump and the start of a climb.
fn advance_facing(
    character: &mut Character,
    world: &dyn SpatialQuery,
    rotation: Quat,
    behaviors: &BehaviorTable,
    moves: &mut [&mut dyn AnyMove],
    input: &CharacterInput,
    dt: f32,
) -> Result<CharacterOutput, Error> {
    let (config, forward) = (character.config(), (rotation * Vec3::NEG_Z).core());
    character.set_config(config.with_turn(config.turn.with_snap(true)))?;
    let stepped =
        character.update_with_moves(world, behaviors, moves, &input.with_facing(Facing::Aim).with_look(forward), dt);
    character.set_config(config)?;
    let mut output = stepped?;
    // Aiming does nothing in a pause, or in a behaviour that forbids turning, but the game's write still counts.
    if (dt == 0.0 || !output.behavior.allows_turning) && matches!(output.mode, Mode::Ground | Mode::Air) {
        let pose = clamber::Pose::new(output.body.pose.position, config.body.axes.orient(forward, output.body.up));
        let placed = character.place(world, output.body.with_pose(pose))?;
        (output.body, output.root, output.turn) = (placed.body, placed.root, placed.turn);
    }
    Ok(output)
}

/// Writes transforms and messages. It is apart from [`step`], which reads the transforms of everything.
pub(crate) fn publish(
    mut characters: Query<(Entity, &mut Clamber, &ClamberOutput)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    parents: Query<&ChildOf>,
    mut by_depth: Local<Vec<(usize, Entity)>>,
    mut events: MessageWriter<ClamberEvent>,
    mut errors: MessageWriter<ClamberError>,
) {
    for (entity, mut clamber, output) in &mut characters {
        events.write_batch(std::mem::take(&mut clamber.events).iter().map(|&event| ClamberEvent { entity, event }));
        errors.write_batch(clamber.complaints.iter_mut().filter_map(|complaint| complaint.news(entity)));
        if clamber.written.is_some() && output.mode != Mode::Host {
            by_depth.push((parents.iter_ancestors(entity).count(), entity));
        }
    }
    // A character may be under another, which must be put in its place first.
    by_depth.sort_unstable_by_key(|&(depth, _)| depth);
    for (_, entity) in by_depth.drain(..) {
        let Ok((_, mut clamber, output)) = characters.get_mut(entity) else { continue };
        // The parent's `GlobalTransform` dates from before physics moved it.
        let parent = parents.get(entity).ok().and_then(|of| transforms.p0().compute_global_transform(of.parent()).ok());
        let root = parent.map_or(output.root, |parent| GlobalTransform::from(output.root).reparented_to(&parent));
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            transform.set_if_neq(root.with_scale(transform.scale));
            clamber.written = Some(*transform);
        }
    }
}
