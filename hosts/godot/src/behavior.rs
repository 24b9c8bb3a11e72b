//! One row of the core's behaviour table, as a resource.

use crate::convert::ToCore;
use clamber::Behavior;
use godot::prelude::*;

/// A behaviour layered on walking, such as a dash or a double jump. Put it in a [ClamberCharacter]'s `behaviors`, and
/// start it with the character's `trigger`. Other behaviours refer to it by its index in that array.
#[derive(GodotClass, Debug)]
#[class(tool, init, base = Resource)]
pub struct ClamberBehavior {
    /// Which trigger starts it. Of several that could start, the first does.
    #[export(range = (0.0, 63.0))]
    trigger: u8,
    /// Whether it may start when no behaviour is running.
    #[export]
    #[init(val = true)]
    from_rest: bool,
    /// Whether it may interrupt any behaviour, and not only its [member predecessors].
    #[export]
    #[init(val = true)]
    interrupts_any: bool,
    /// The indices of the behaviours that it may interrupt.
    #[export]
    predecessors: PackedByteArray,
    /// For this many seconds nothing can interrupt it.
    #[export]
    exit_time: f32,
    /// After this many seconds it ends by itself. With 0 it does not.
    #[export]
    duration: f32,
    /// Whether landing, or taking hold of a wall, ends it.
    #[export]
    ends_on_landing: bool,
    /// Whether the stick and jump work while it runs.
    #[export]
    #[init(val = true)]
    allows_moving: bool,
    /// Whether the body turns while it runs.
    #[export]
    #[init(val = true)]
    allows_turning: bool,
    /// Whether climbs, hangs, mantles and vaults may happen while it runs.
    #[export]
    #[init(val = true)]
    allows_climbing: bool,
    /// The velocity that it adds, in the body's local space: right (x), up (y) and forward (z).
    #[export]
    velocity: Vector3,
    /// The upward speed that the body is given when it starts. With 0 it keeps its own.
    #[export]
    launch_speed: f32,
}

impl ClamberBehavior {
    pub fn core(&self) -> Behavior {
        let mut it = Behavior::new(self.trigger);
        if !self.interrupts_any {
            it = it.with_predecessors(self.predecessors.as_slice());
        }
        [it.exit_time, it.duration, it.launch_speed] =
            [self.exit_time, self.duration, self.launch_speed].map(|number| (number != 0.0).then_some(number));
        it.velocity = self.velocity.core();
        it.with_from_rest(self.from_rest)
            .with_ends_on_landing(self.ends_on_landing)
            .with_allows_moving(self.allows_moving)
            .with_allows_turning(self.allows_turning)
            .with_allows_climbing(self.allows_climbing)
    }
}
