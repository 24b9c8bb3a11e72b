//! A game's custom move, written in a script.

mod variables;

use crate::convert::{ToCore, ToEngine};
use crate::reflect::dictionary_of;
use clamber::moves::scripted::{MoveAnswer, MoveFrame, NextStep, ScriptState};
use clamber::moves::{Contact, Holds, Maneuver, Next, Rules, Situation, Start, SweptBody};
use clamber::{Refusal, ReleaseReason, SurfaceId, Vec3};
use godot::prelude::*;
use std::cell::Cell;
use std::mem::take;
use variables::Variables;

/// A move of the game's own, such as a rope swing. Extend it in a script, and add it as a child of a
/// [ClamberCharacter]. Children are asked in order, before the built-in moves, on the ground and in the air.
///
/// The script defines `_propose(now) -> bool`, which says whether it starts, and `_step(now)`, which sets
/// [member velocity] and the like. It may define `_hands(now) -> Array`, which gives a point or null for each palm once
/// the body has moved. `now` is a dictionary of `center`, `forward`, `up`, `velocity`, `height`, `is_grounded`, `mode`,
/// `dt`, `gravity`, `stick`, `wall_movement`, `stamina`, `triggers`, `jump`, `grab`, `sprint` and `crouch`.
///
/// Its state is those of its variables that are not exported, and are typed as `bool`, `int`, `float` or `Vector3`: up
/// to 32 numbers, saved and rolled back with the character. A vector is a point that moves with [member surface],
/// unless it is named in [member directions].
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct ClamberMove {
    /// Turning it off ends it, and keeps it from starting.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Whether `let_go` and `jump_away` end it.
    #[export]
    #[init(val = true)]
    can_let_go: bool,
    /// Whether impulses and forces are added to the body's velocity, and the velocity is kept on release.
    #[export]
    #[init(val = true)]
    has_momentum: bool,
    /// Whether it ends when stamina runs out.
    #[export]
    tiring: bool,
    /// Whether a press of `jump` counts as `jump_away`.
    #[export]
    jumps_away: bool,
    /// Whether every move that starts from the air may interrupt it.
    #[export]
    gives_way: bool,
    /// The names of the state's vectors that are directions or velocities. They only rotate with [member surface].
    #[export]
    directions: PackedStringArray,

    /// In a step: the velocity to sweep the body at. It keeps what collisions leave of it. Starts as the body's
    /// velocity.
    #[var]
    velocity: Vector3,
    /// In a step: an extra displacement, which does not affect the velocity.
    #[var]
    correction: Vector3,
    /// In a step: unless it is zero, the body turns upright to face this.
    #[var]
    facing: Vector3,
    /// In a proposal or a step: a node to ride from now on. The move ends when that is gone.
    #[var(get, set)]
    surface: PhantomVar<Option<Gd<Node3D>>>,
    /// In a step: the stamina that it costs.
    #[var]
    stamina_cost: f32,
    /// In a step: whether the body stops dead at the first thing that it meets, and does not slide along it.
    #[var]
    stops: bool,
    /// In a step: whether it uses up the press of jump.
    #[var]
    takes_jump: bool,

    surface_id: Option<SurfaceId>,
    next: NextStep,
    base: Base<Node>,
}

#[godot_api]
impl ClamberMove {
    #[func]
    fn get_surface(&self) -> Option<Gd<Node3D>> {
        crate::world::node_of(self.surface_id?)
    }

    #[func]
    fn set_surface(&mut self, surface: Option<Gd<Node3D>>) {
        self.surface_id = surface.map(|node| node.instance_id_unchecked().core());
    }

    /// In a step: ends the move after this step. Another may start at once.
    #[func]
    fn finish(&mut self) {
        self.next = NextStep::Finish;
    }

    /// In a step: lets go after this step. The body takes hold of nothing for a moment.
    #[func]
    fn release(&mut self) {
        self.next = NextStep::Release;
    }

    /// In a step: starts climbing the wall in front after this step.
    #[func]
    fn climb(&mut self) {
        self.next = NextStep::Climb;
    }
}

impl ClamberMove {
    /// Takes what the script has set, and clears it for the next call.
    fn take_answer(&mut self) -> MoveAnswer {
        let mut it = MoveAnswer::default();
        [it.velocity, it.correction, it.facing] =
            [&mut self.velocity, &mut self.correction, &mut self.facing].map(|vector| take(vector).core());
        (it.stops, it.takes_jump, it.stamina_cost) =
            (take(&mut self.stops), take(&mut self.takes_jump), take(&mut self.stamina_cost));
        (it.surface, it.next) = (self.surface_id.take(), take(&mut self.next));
        it
    }
}

/// Adapts a move's node to [`Maneuver`], for one step of its character.
pub struct Scripted<'a> {
    pub node: InstanceId,
    /// The first script error of this step, shared by all the moves.
    pub fault: &'a Cell<Option<String>>,
}

impl Scripted<'_> {
    fn node(&self) -> Option<Gd<ClamberMove>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    fn record_error<T>(&self, result: Result<T, String>) -> Option<T> {
        let name = || self.node().map(|node| node.get_name().to_string()).unwrap_or_default();
        result.map_err(|fault| self.fault.set(self.fault.take().or(Some(format!("the move {}: {fault}", name()))))).ok()
    }

    /// Calls a method of the script, with its variables set to `state` if there is one.
    fn call(&self, method: &str, state: Option<&ScriptState>, now: MoveFrame) -> Option<(Variant, MoveAnswer)> {
        let mut node = self.node()?;
        self.record_error(
            node.has_method(method).then_some(()).ok_or_else(|| format!("its script must have `{method}(now)`")),
        )?;
        if let Some(state) = state {
            self.variables()?.write(&mut node.clone().upcast(), state);
        }
        node.bind_mut().take_answer();
        node.bind_mut().velocity = now.velocity.engine();
        let returned = node.try_call(method, &[dictionary_of(now).to_variant()]);
        let returned = self.record_error(returned.map_err(|_| format!("`{method}` must take one argument")))?;
        let answer = self.node()?.bind_mut().take_answer();
        Some((returned, answer))
    }

    fn variables(&self) -> Option<Variables> {
        let node = self.node()?;
        let directions = node.bind().directions.clone();
        self.record_error(Variables::of(&node.upcast(), &directions))
    }

    fn state(&self) -> Option<ScriptState> {
        self.record_error(self.variables()?.read(&self.node()?.upcast()))
    }
}

impl Maneuver for Scripted<'_> {
    type State = ScriptState;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<ScriptState>, Refusal> {
        let (is_enabled, is_tiring) =
            self.node().map_or((false, false), |node| (node.bind().enabled, node.bind().tiring));
        let asked = is_enabled.then(|| self.call("_propose", None, MoveFrame::new(body, now))).flatten();
        let (_, answer) = asked.filter(|(starts, _)| starts.booleanize()).ok_or(Refusal::NotWanted)?;
        if is_tiring {
            now.check_stamina()?;
        }
        let start = Start::new(self.state().ok_or(Refusal::NotWanted)?);
        Ok(answer.surface.map_or(start, |surface| start.holding(surface)))
    }

    fn step(&self, state: &mut ScriptState, body: &mut SweptBody, now: &mut Situation) -> Next {
        let stepped =
            self.call("_step", Some(state), MoveFrame::new(body, now)).and_then(|it| Some((it.1, self.state()?)));
        let Some((answer, stepped)) = stepped else { return Next::fall(ReleaseReason::NotPermitted) };
        *state = stepped;
        answer.apply(body, now)
    }

    fn holds(&self, state: &ScriptState, body: &SweptBody) -> Holds {
        let has_hands = self.node().is_some_and(|node| node.has_method("_hands"));
        let given = has_hands.then(|| self.call("_hands", Some(state), MoveFrame::of_body(body))).flatten();
        let Some((given, _)) = given else { return Holds::None };
        let point = |side: i32| {
            given.try_to_relaxed::<godot::builtin::AnyArray>().ok()?.get(side as usize)?.try_to::<Vector3>().ok()
        };
        let grip = |point: Vector3| Contact::new(point.core(), (-body.forward()).normalize_or(Vec3::Z));
        Holds::At { hands: [0, 1].map(|side| point(side).map(grip)), feet: [None; 2] }
    }

    fn rules(&self, _: &ScriptState, _: &SweptBody, _: &Situation) -> Rules {
        let Some(node) = self.node() else { return Rules::LOOSE.with_permitted(false) };
        let it = node.bind();
        Rules::LOOSE
            .with_permitted(it.enabled)
            .with_can_let_go(it.can_let_go)
            .with_has_momentum(it.has_momentum)
            .with_tiring(it.tiring)
            .with_jumps_away(it.jumps_away)
            .with_gives_way(it.gives_way)
    }
}
