//! The figure. `js/figure.ts` is the other end.

use crate::character::RawCharacter;
use crate::config::RawConfig;
use crate::message::{messages, receive, schema, send};
use crate::refusal::{attempt, succeeds};
use crate::skeleton;
use crate::world::RawWorld;
use clamber::figure::Joints;
use clamber::figure::bones::BoneMap;
use clamber::{Figure, FigureInput, FigureOutput, FigureRig, FigureWeights, ParryWorld, Pose, Striding, Vec3};
use wasm_bindgen::prelude::*;

messages! {
    #[derive(Default)]
    struct PoseCall {
        dt: f32,
        weights: FigureWeights,
        foot_weight: f32,
        follows_advice: bool,
        animated: Option<Joints>,
    }

    struct PoseResult {
        output: FigureOutput,
        left: Side,
        right: Side,
    }

    struct Side {
        /// The point that touches a hold.
        palm: Vec3,
        /// The back end of the sole's underside.
        heel: Vec3,
        /// Its front end.
        toe: Vec3,
        /// How far to open the fingers, from 0 to 1, as the hand lies on a hold.
        open_hand: f32,
        /// Whether the foot was planted in the last update.
        stepped: bool,
        /// The tag of the ground that it was planted on.
        step_tag: u32,
    }
}

impl PoseResult {
    fn new(rig: &FigureRig, output: FigureOutput) -> Self {
        let (palms, soles) = (rig.palms(&output.joints), rig.soles(&output.joints));
        let [left, right] = [0, 1].map(|side| {
            let ([heel, toe], step) = (soles[side], output.feet.feet[side].footstep.filter(|step| step.planted));
            let (stepped, step_tag) = (step.is_some(), step.map_or(0, |step| step.tag));
            Side { palm: palms[side], heel, toe, open_hand: output.open_hands[side], stepped, step_tag }
        });
        Self { output, left, right }
    }
}

#[wasm_bindgen]
pub fn figure_schema() -> Option<String> {
    let mut figure = RawFigure::human(&RawConfig::default())?.core;
    let output = attempt(|| Ok(figure.update(&ParryWorld::new(), &FigureInput::new(Pose::IDENTITY), 0.0)?))?;
    Some(schema(&mut [&mut PoseCall::default()], &mut [&mut PoseResult::new(figure.rig(), output)]))
}

#[wasm_bindgen]
#[derive(Debug)]
pub struct RawFigure {
    core: Figure,
    /// The bone of each joint, 1 if the skeleton faces backward, and then each finger's side and bone.
    found: Vec<usize>,
}

#[wasm_bindgen]
impl RawFigure {
    pub fn human(config: &RawConfig) -> Option<Self> {
        let rig = FigureRig::human(&config.character.body.axes, config.character.body.capsule.height);
        attempt(|| Ok(Self { core: Figure::new(rig?, config.feet)?, found: Vec::new() }))
    }

    /// `rest` has seven numbers for each bone: its pose in the root's space. A parent of -1 is none.
    pub fn of_bones(config: &RawConfig, names: Vec<String>, parents: &[i32], rest: &[f32]) -> Option<Self> {
        let parents: Vec<Option<usize>> = parents.iter().map(|&parent| parent.try_into().ok()).collect();
        let (axes, (rest, _)) = (config.character.body.axes, rest.as_chunks::<7>());
        let given = |bone: usize| {
            rest.get(bone).map_or(Pose::IDENTITY, |&[x, y, z, rotation @ ..]| Pose::from_arrays([x, y, z], rotation))
        };
        attempt(|| {
            let bones =
                BoneMap::find(&names, &parents).map_err(|error| format!("the limbs were not found: {error}"))?;
            let is_backward = bones.faces_backward(&axes, given);
            let turn =
                Pose::new([0.0; 3], axes.orient(axes.forward() * if is_backward { -1.0 } else { 1.0 }, axes.up()));
            let rig = bones.rig(&axes, |bone| turn * given(bone))?;
            skeleton::check(rig.rest(), &config.character.body)?;
            let core = Figure::new(rig, config.feet)?;
            let fingers =
                (0..2).flat_map(|side| bones.fingers(side, &names, &parents).flat_map(move |bone| [side, bone]));
            Ok(Self { core, found: bones.joints.0.into_iter().chain([is_backward.into()]).chain(fingers).collect() })
        })
    }

    pub fn found(&self) -> Vec<usize> {
        self.found.clone()
    }

    /// Sets the climber's sizes to this figure's.
    pub fn fit(&self, config: &mut RawConfig) {
        let character = &mut config.character;
        character.climb = self.core.rig().fit(character.climb, character.body.capsule.height);
    }

    pub fn reset(&mut self) {
        self.core.reset();
    }

    pub fn update(&mut self, world: &RawWorld, character: &RawCharacter, is_watched: bool, restarts: bool) -> bool {
        succeeds(|| {
            let PoseCall { dt, weights, foot_weight, follows_advice, animated } = receive()?;
            let mut input = character.last.figure_input().with_weights(weights).with_animated(animated);
            input.foot_weights = [foot_weight; 2];
            input.striding = if follows_advice { Striding::AsAdvised } else { Striding::AsAnimated };
            let output = world.step(is_watched, &mut self.core, |figure, world| {
                if restarts {
                    figure.reset();
                }
                Ok(figure.update(world, &input, dt)?)
            })?;
            send(PoseResult::new(self.core.rig(), output));
            Ok(())
        })
    }
}
