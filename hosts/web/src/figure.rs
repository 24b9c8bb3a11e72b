//! The figure. `js/figure.ts` is the other end.

use crate::character::RawCharacter;
use crate::config::RawConfig;
use crate::refusal::{attempt, succeeds};
use crate::tape::Tape;
use crate::world::RawWorld;
use clamber::figure::Joints;
use clamber::figure::bones::BoneMap;
use clamber::{Figure, FigureRig, FigureWeights, Pose, Striding};
use wasm_bindgen::prelude::*;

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
            let core = Figure::new(bones.rig(&axes, |bone| turn * given(bone))?, config.feet)?;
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

    /// The tape has `dt`, the weights and any animated joints, and then the output.
    pub fn update(&mut self, world: &RawWorld, character: &RawCharacter, is_watched: bool) -> bool {
        let (tape, mut input) = (&mut Tape::default(), character.last.figure_input());
        let dt = tape.number();
        let weights =
            FigureWeights::DEFAULT.with_walk(tape.number()).with_moves(tape.number()).with_holds(tape.number());
        input.weights = weights.with_lean(tape.number()).with_look(tape.number());
        input.foot_weights = [tape.number(); 2];
        input.striding = if tape.flag() { Striding::AsAdvised } else { Striding::AsAnimated };
        input.animated = tape.flag().then(|| Joints::from_fn(|_| tape.pose()));
        succeeds(|| {
            let output =
                world.step(is_watched, &mut self.core, |figure, world| Ok(figure.update(world, &input, dt)?))?;
            let (tape, rig) = (&mut Tape::default(), self.core.rig());
            output.joints.0.iter().for_each(|&joint| _ = tape.put_pose(joint));
            let (palms, soles) = (rig.palms(&output.joints), rig.soles(&output.joints));
            for (side, foot) in output.feet.feet.iter().enumerate() {
                tape.put_vector(palms[side])
                    .put_vector(soles[side][0])
                    .put_vector(soles[side][1])
                    .put(output.open_hands[side]);
                let step = foot.footstep.filter(|step| step.planted);
                tape.put(step.is_some()).put(step.map_or(0, |step| step.tag));
            }
            tape.put(output.feet.pace.rate).put(output.feet.pace.speed);
            Ok(())
        })
    }
}
