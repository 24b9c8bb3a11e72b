//! Picks a model's idle, walk, run and jump clips, and blends them by the character's output.

use crate::camera::decay;
use bevy::animation::{AnimationTargetId, animated_field};
use bevy::ecs::system::SystemParam;
use bevy::gltf::Gltf;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use bevy_clamber::{ClamberPace, Striding};

/// For each clip, what its name may have in it, best first.
const WORDS: [(&str, &[&str]); 4] = [
    ("idle", &["idle", "stand"]),
    ("walk", &["walk"]),
    ("run", &["run", "jog", "sprint"]),
    ("jump", &["jump_loop", "jump_idle", "fall", "jump"]),
];
const SAMPLES: usize = 48;
/// A faster clip looks frantic, so past this its feet skate instead.
const MAX_RATE: f32 = 1.7;

#[derive(Clone, Copy)]
struct Clip {
    node: AnimationNodeIndex,
    duration: f32,
    /// How fast the ground passes under a planted foot, in the model's units.
    speed: f32,
    /// The share of the clip at which the left foot is furthest ahead.
    stride_phase: f32,
}

#[derive(Component)]
pub struct Clips {
    model: Entity,
    clips: [Option<Clip>; 4],
    phase: f32,
    speed: f32,
    airborne: f32,
}

#[derive(SystemParam)]
pub struct Sampler<'w, 's> {
    clips: Res<'w, Assets<AnimationClip>>,
    bones: Query<'w, 's, (&'static Transform, Option<&'static AnimationTargetId>)>,
    names: Query<'w, 's, (Entity, &'static Name)>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
}

impl Sampler<'_, '_> {
    /// Where a clip has a bone, in the model's space.
    fn position(&self, clip: &AnimationClip, model: Entity, bone: Entity, time: f32) -> Vec3 {
        let line = std::iter::once(bone).chain(self.parents.iter_ancestors(bone)).take_while(|&above| above != model);
        self.bones.iter_many(line).fold(Vec3::ZERO, |point, (rest, id)| {
            let translation = id.and_then(|&id| clip.sample_clamped(animated_field!(Transform::translation), id, time));
            let rotation = id.and_then(|&id| clip.sample_clamped(animated_field!(Transform::rotation), id, time));
            translation.unwrap_or(rest.translation) + rotation.unwrap_or(rest.rotation) * (rest.scale * point)
        })
    }

    fn measure(&self, handle: &Handle<AnimationClip>, node: AnimationNodeIndex, model: Entity) -> Option<Clip> {
        let (clip, named) = (self.clips.get(handle)?, || self.names.iter_many(self.children.iter_descendants(model)));
        let ankle = BoneNames::nearest_to(named().map(|(_, name)| name.as_str())).legs.first()?.end.clone();
        let foot = named().find(|(_, name)| name.to_lowercase().ends_with(&ankle.to_lowercase()));
        let step = clip.duration().max(1e-3) / SAMPLES as f32;
        let at =
            |sample: usize| foot.map_or(Vec3::ZERO, |(foot, _)| self.position(clip, model, foot, step * sample as f32));
        let mut samples: Vec<usize> = (0..SAMPLES).collect();
        samples.sort_by(|&one, &other| at(one).y.total_cmp(&at(other).y));
        let mut speeds: Vec<f32> =
            samples[..SAMPLES / 6].iter().map(|&low| (at(low + 1).z - at(low).z) / step).collect();
        speeds.sort_by(f32::total_cmp);
        let backward = speeds[speeds.len() / 2];
        let ahead = (0..SAMPLES).min_by(|&one, &other| (at(one).z * backward).total_cmp(&(at(other).z * backward)))?;
        Some(Clip {
            node,
            duration: step * SAMPLES as f32,
            speed: backward.abs(),
            stride_phase: ahead as f32 / SAMPLES as f32,
        })
    }
}

impl Clips {
    pub fn choose(file: &Gltf, model: Entity, sampler: &Sampler) -> (Self, AnimationGraph) {
        let mut names: Vec<&str> = file.named_animations.keys().map(|name| &**name).collect();
        names.sort_by_key(|name| (name.len(), *name));
        let mut graph = AnimationGraph::new();
        let clips = WORDS.map(|(kind, words)| {
            let name = words.iter().find_map(|word| names.iter().find(|name| name.to_lowercase().contains(word)));
            if name.is_none() {
                warn!("the model has no {kind} clip: no name among {names:?} has one of {words:?} in it");
            }
            let handle = &file.named_animations[*name?];
            sampler.measure(handle, graph.add_clip(handle.clone(), 1.0, graph.root), model)
        });
        (Self { model, clips, phase: 0.0, speed: 0.0, airborne: 0.0 }, graph)
    }
}

/// Shorter, slower steps on stairs and slopes, as people take.
pub fn follow_advice(character: Single<(&mut ClamberInput, &mut ClamberSkeleton, &ClamberPace), With<crate::Player>>) {
    let (mut input, mut skeleton, pace) = character.into_inner();
    input.movement = input.movement.clamp_length_max(pace.speed);
    skeleton.striding = Striding::AsAdvised;
}

pub fn blend(
    animated: Single<(&mut Clips, &mut AnimationPlayer)>,
    character: Single<(&ClamberOutput, &ClamberPace), With<crate::Player>>,
    models: Query<&Transform>,
    time: Res<Time>,
) {
    let (output, pace) = *character;
    let ((mut state, mut player), dt) = (animated.into_inner(), time.delta_secs());
    let speed = if output.mode == Mode::Ground { output.speed } else { 0.0 };
    state.speed = speed.clamp(state.speed - 25.0 * dt, state.speed + 25.0 * dt);
    state.airborne = state.airborne.lerp(f32::from(matches!(output.mode, Mode::Air | Mode::Hang)), decay(0.05, dt));
    let [idle, walk, run, jump] = state.clips;
    let speed = state.speed / pace.speed / models.get(state.model).map_or(1.0, |model| model.scale.y);

    let mut weights = [(idle, 1.0), (walk, 0.0), (run, 0.0), (jump, 0.0)];
    if let (Some(slow), Some(fast)) = (walk.or(run), run.or(walk)) {
        let moving = (speed / slow.speed.max(1e-3)).min(1.0);
        let running = ((speed - 1.3 * slow.speed) / (0.6 * fast.speed - 1.3 * slow.speed).max(1e-3)).clamp(0.0, 1.0);
        let running = if walk.is_none() { 1.0 } else { running * f32::from(run.is_some()) };
        // Walk and run share one phase, which turns at the rate that keeps a planted foot still.
        let (stride, duration) = (
            (slow.speed * slow.duration).lerp(fast.speed * fast.duration, running),
            slow.duration.lerp(fast.duration, running),
        );
        state.phase = (state.phase
            + dt * (pace.rate * speed.max(slow.speed) / stride.max(1e-3)).min(MAX_RATE / duration))
        .fract();
        [weights[0].1, weights[1].1, weights[2].1] = [1.0 - moving, moving * (1.0 - running), moving * running];
    }
    let airborne = state.airborne * f32::from(jump.is_some());
    for (index, (clip, weight)) in weights.into_iter().enumerate() {
        let Some(clip) = clip else { continue };
        let playing =
            player.play(clip.node).repeat().set_weight(if index == 3 { airborne } else { weight * (1.0 - airborne) });
        if let 1 | 2 = index {
            playing.set_speed(0.0).set_seek_time((state.phase + clip.stride_phase).fract() * clip.duration);
        }
    }
}
