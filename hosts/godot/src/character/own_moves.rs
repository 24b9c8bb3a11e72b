//! Plays the core's character with the node's behaviours, and with the moves among its children.

use super::{ClamberCharacter, Outcome};
use crate::scripted::{ClamberMove, Scripted};
use crate::world::GodotWorld;
use clamber::moves::{AnyMove, CustomMove};
use clamber::{Behavior, BehaviorTable, Character, CharacterInput, CharacterOutput};
use godot::prelude::*;
use std::cell::Cell;

impl ClamberCharacter {
    /// The children are looked through only when they have changed.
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

    pub(super) fn update_with_own_moves(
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
        // Another move may have come to the index of the one that was running.
        let state = self
            .move_state
            .filter(|&(node, _)| node.is_none() || node == running.and_then(|at| Some(moves.get(at)?.maneuver.node)));
        running.and_then(|at| moves.get_mut(at)).into_iter().for_each(|it| it.set_state(state.map(|it| it.1)));
        let mut lent: Vec<&mut dyn AnyMove> = moves.iter_mut().map(|it| it as _).collect();

        self.is_in_a_script = true;
        // While this is held, a script may read the character.
        let guard = (!lent.is_empty()).then(|| self.base_mut());
        let output =
            BehaviorTable::new(&rows).and_then(|table| core.update_with_moves(world, &table, &mut lent, input, delta));
        drop(guard);
        self.is_in_a_script = false;

        let output = fault.take().map_or(Ok(output), Err)??;
        let running = output.climb.custom.and_then(|at| moves.get(at));
        self.move_state = running.and_then(|it| Some((Some(it.maneuver.node), it.state()?)));
        Ok(output)
    }
}
