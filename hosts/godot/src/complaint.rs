//! Errors and warnings in Godot's log.

use godot::classes::Engine;
use godot::prelude::*;
use std::fmt::Display;

/// Logs an error that would otherwise repeat every frame, once for as long as it lasts.
#[derive(Debug, Default)]
pub struct Complaint(Option<String>);

impl Complaint {
    pub fn note<T>(&mut self, node: InstanceId, result: Result<T, impl Display>) -> Option<T> {
        let message = result.as_ref().err().map(ToString::to_string);
        if let Some(message) = message.as_ref().filter(|_| message != self.0) {
            complain(node, message);
        }
        self.0 = message;
        result.ok()
    }
}

pub fn complain(node: InstanceId, message: impl Display) {
    godot_error!("{}: {message}", name_of(node));
}

pub fn warn(node: InstanceId, message: impl Display) {
    godot_warn!("{}: {message}", name_of(node));
}

fn name_of(node: InstanceId) -> String {
    let name =
        |node: Gd<Node>| if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    Gd::try_from_instance_id(node).map_or("clamber".into(), name)
}

/// Runs a call that the engine may log an error for, where there is no other way to learn that it would.
pub fn muted<T>(call: impl FnOnce() -> T) -> T {
    let mut engine = Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let answer = call();
    engine.set_print_error_messages(was_printing);
    answer
}
