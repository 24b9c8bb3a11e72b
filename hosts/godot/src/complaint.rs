//! Errors in Godot's log.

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
    let name =
        |node: Gd<Node>| if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    godot_error!("{}: {message}", Gd::try_from_instance_id(node).map_or("clamber".into(), name));
}
