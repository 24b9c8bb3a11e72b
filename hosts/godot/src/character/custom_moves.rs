//! Updates the core's character with the node's behaviours and its scripted moves.

use super::ClamberCharacter;
use crate::log::Outcome;
use crate::scripted::{ClamberMove, Scripted};
use crate::world::GodotWorld;
use clamber::moves::{AnyMove, CustomMove};
use clamber::{Behavior, BehaviorTable, Character, CharacterInput, CharacterOutput};
use godot::prelude::*;
use std::cell::Cell;

impl ClamberCharacter {
    /// The children that are moves, cached until the children change.
    pub(super) fn move_nodes(&mut self) -> Vec<InstanceId> {
        let find = |this: &Self| {
            let children = this.base().get_children();
            children
                .iter_shared()
                .filter_map(|child| Some(child.try_cast::<ClamberMove>().ok()?.instance_id()))
                .collect()
        };
        let found = self.moves.take().unwrap_or_else(|| find(self));
        self.moves.insert(found).clone()
    }

    pub(super) fn update_with_custom_moves(
        &mut self,
        core: &mut Character,
        world: &GodotWorld,
        input: &CharacterInput,
        delta: f32,
    ) -> Outcome<CharacterOutput> {
        let rows: Option<Vec<Behavior>> = self.behaviors.iter_shared().map(|row| Some(row?.bind().core())).collect();
        let rows = rows.ok_or("`behaviors` must have no empty slot")?;
        let (fault, running) = (Cell::new(None), self.output.and_then(|output| output.climb.custom));
        let mut moves: Vec<_> =
            self.move_nodes().into_iter().map(|node| CustomMove::new(Scripted { node, fault: &fault })).collect();
        // If the children have changed, another move may now have the running one's index.
        let state = self
            .move_state
            .filter(|&(node, _)| node.is_none() || node == running.and_then(|at| Some(moves.get(at)?.maneuver.node)));
        running.and_then(|at| moves.get_mut(at)).into_iter().for_each(|it| it.set_state(state.map(|it| it.1)));
        let mut dyn_moves: Vec<&mut dyn AnyMove> = moves.iter_mut().map(|it| it as _).collect();

        self.is_updating = true;
        // While this guard is held, a script may call back to read the character.
        let guard = (!dyn_moves.is_empty()).then(|| self.base_mut());
        let output = BehaviorTable::new(&rows)
            .and_then(|table| core.update_with_moves(world, &table, &mut dyn_moves, input, delta));
        drop(guard);
        self.is_updating = false;

        let output = fault.take().map_or(Ok(output), Err)??;
        let running = output.climb.custom.and_then(|at| moves.get(at));
        self.move_state = running.and_then(|it| Some((Some(it.maneuver.node), it.state()?)));
        Ok(output)
    }
}
