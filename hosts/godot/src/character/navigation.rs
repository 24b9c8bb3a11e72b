//! Going to a place over baked routes.

use super::ClamberCharacter;
use crate::convert::ToCore;
use crate::log::Outcome;
use crate::world::GodotWorld;
use clamber::pilot::PilotConfig;
use clamber::{Character, CharacterInput};
use clamber_planner::{Navigation, NoRoute};
use godot::prelude::*;
use std::mem::replace;

#[godot_api(secondary)]
impl ClamberCharacter {
    /// Navigates to `place` over [member routes], in place of the stick and the buttons. A chaser may call it every
    /// frame. A companion should give a `stop_distance` of a metre or two, so as not to crowd its leader.
    #[func]
    fn go_to(&mut self, place: Vector3, #[opt(default = 0.0)] stop_distance: f32) {
        let mut set_goal = || -> Outcome {
            self.routes_node.get().ok_or("`routes` must be set before `go_to`")?;
            let config = PilotConfig::DEFAULT.with_stop_distance(stop_distance);
            config.validate()?;
            self.navigator.set_goal(Some(place.core()))?;
            Ok(self.navigator.set_config(config)?)
        };
        let result = set_goal();
        self.report(result);
    }

    /// Cancels [method go_to], and gives the character back to its input.
    #[func]
    fn stop(&mut self) {
        let result = self.navigator.set_goal(None).map_err(Into::into);
        self.report(result);
    }
}

impl ClamberCharacter {
    /// The pilot's input for this step, or `None` while there is no goal.
    pub(super) fn piloted_input(
        &mut self,
        world: &GodotWorld,
        core: &Character,
        delta: f32,
    ) -> Outcome<Option<CharacterInput>> {
        let routes = self.routes_node.get();
        let (status, input) = match routes.as_ref().and_then(|routes| routes.bind().planner.clone()) {
            Some(planner) => {
                self.navigator.update(world, &planner, core, delta).map(|it| (it.status.name(), it.input))?
            }
            None if self.navigator.goal().is_none() => (Navigation::Idle.name(), CharacterInput::DEFAULT),
            None if routes.is_some_and(|it| it.bind().is_baking()) => {
                (Navigation::Planning.name(), CharacterInput::DEFAULT)
            }
            None => (Navigation::NoRoute(NoRoute::NotBaked).name(), CharacterInput::DEFAULT),
        };
        if replace(&mut self.navigation_status, status) != status {
            self.navigation = status.into();
        }
        Ok((status != Navigation::Idle.name()).then_some(input))
    }
}
