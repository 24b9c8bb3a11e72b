//! Errors, and reporting them in Godot's log.

use godot::classes::Engine;
use godot::prelude::*;
use std::error::Error;
use std::fmt::Display;

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Logs an error that repeats every frame only once, until it changes or clears.
#[derive(Debug, Default)]
pub struct ErrorLatch(Option<String>);

impl ErrorLatch {
    pub fn log_once<T>(&mut self, node: InstanceId, result: Result<T, impl Display>) -> Option<T> {
        let message = result.as_ref().err().map(ToString::to_string);
        if let Some(message) = message.as_ref().filter(|_| message != self.0) {
            log_error(node, message);
        }
        self.0 = message;
        result.ok()
    }
}

pub fn log_error(node: InstanceId, message: impl Display) {
    godot_error!("{}: {message}", name_of(node));
}

pub fn log_warning(node: InstanceId, message: impl Display) {
    godot_warn!("{}: {message}", name_of(node));
}

fn name_of(node: InstanceId) -> String {
    let name =
        |node: Gd<Node>| if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
    Gd::try_from_instance_id(node).map_or("clamber".into(), name)
}

/// Runs `call` with Godot's error printing off, for calls whose failure can't be checked beforehand.
pub fn muted<T>(call: impl FnOnce() -> T) -> T {
    let mut engine = Engine::singleton();
    let was_printing = engine.is_printing_error_messages();
    engine.set_print_error_messages(false);
    let answer = call();
    engine.set_print_error_messages(was_printing);
    answer
}
