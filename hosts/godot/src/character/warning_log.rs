//! Which warnings a character has given, and the counters that trigger them.

use crate::log::log_warning;
use godot::obj::InstanceId;
use std::collections::HashSet;

#[derive(Debug, Default)]
pub struct WarningLog {
    warned: HashSet<String>,
    steps: u32,
    is_teleported: bool,
    teleports_in_a_row: u32,
}

impl WarningLog {
    pub fn warn_once(&mut self, node: InstanceId, message: &str) {
        if !self.warned.contains(message) {
            log_warning(node, message);
            self.warned.insert(message.into());
        }
    }

    pub fn record_teleport(&mut self) {
        self.is_teleported = true;
    }

    /// Returns the number of steps before this one.
    pub fn count_step(&mut self) -> u32 {
        self.teleports_in_a_row = if std::mem::take(&mut self.is_teleported) { self.teleports_in_a_row + 1 } else { 0 };
        let before = self.steps;
        self.steps = before.wrapping_add(1);
        before
    }

    pub fn teleports_in_a_row(&self) -> u32 {
        self.teleports_in_a_row
    }
}
