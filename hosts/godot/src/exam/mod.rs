//! Runs the conformance kit and the testbed's scenarios on a real physics space.
//!
//! A scenario steps its host in a loop, and Godot can only step between frames. So each runs as a coroutine, which
//! yields to the engine whenever something must move.

mod kit;
mod stage;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use godot::prelude::*;
use stage::Stage;
use std::panic::{AssertUnwindSafe, catch_unwind};
use testbed::{Host, Level, Setup};

/// Several times the stack of a test thread.
const STACK_BYTES: usize = 16 << 20;

#[derive(GodotClass)]
#[class(init, base = Node)]
struct ClamberExam {
    /// Only tests with this in their names are run.
    #[var]
    filter: GString,
    running: Option<Coroutine<(), (), usize>>,
    base: Base<Node>,
}

#[godot_api]
impl ClamberExam {
    #[signal]
    fn finished(failures: u32);

    #[func]
    fn set_steps_of_a_bake(steps: u32) {
        crate::routes::FIXED_BAKE_STEPS.store(steps, std::sync::atomic::Ordering::Relaxed);
    }
}

#[godot_api]
impl INode for ClamberExam {
    fn ready(&mut self) {
        let (root, filter) = (self.base().clone(), self.filter.to_string());
        let stack = DefaultStack::new(STACK_BYTES).expect("there is room for a stack");
        self.running = Some(Coroutine::with_stack(stack, move |engine, ()| stage::lend(root, engine, || run(&filter))));
    }

    fn physics_process(&mut self, _delta: f64) {
        let Some(mut running) = self.running.take() else { return };
        let reentrant = self.base_mut();
        let result = running.resume(());
        drop(reentrant);
        match result {
            CoroutineResult::Yield(()) => self.running = Some(running),
            CoroutineResult::Return(failures) => self.signals().finished().emit(failures as u32),
        }
    }
}

/// Returns the number of failures.
fn run(filter: &str) -> usize {
    let host = |level: &Level, _: f32| Box::new(Stage::of(level)) as Box<dyn Host>;
    let setup = Setup { host, ..Setup::default() };
    let (mut count, mut failures) = (0, 0);
    let mut attempt = |name: &str, test: &dyn Fn()| {
        if name.contains(filter) {
            let passed = catch_unwind(AssertUnwindSafe(test)).is_ok();
            println!("{name} ... {}", if passed { "ok" } else { "FAILED" });
            (count, failures) = (count + 1, failures + usize::from(!passed));
        }
    };
    attempt("conformance", &kit::run);
    for (name, scenario) in testbed::scenarios::ALL {
        // Only in Godot's axes and units: the other coordinate spaces would only test the core again.
        attempt(name, &|| scenario(setup));
    }
    println!("{} of {count} passed", count - failures);
    if count == 0 { 1 } else { failures }
}
