//! A game's callbacks, as the core's `Maneuver`.

use crate::codes::{ClamberNext, ClamberRule, mode_code, refusal_from, release_from};
use crate::custom_io::{
    CLAMBER_MAX_MOVE_STATE, ClamberContact, ClamberCustomMove, ClamberHolds, ClamberMoveAnswer, ClamberSituation,
};
use crate::memory::{SizedStruct, item_at, not_null, read};
use crate::status::{CallbackError, ClamberStatus, Failure, Outcome, bad_value};
use crate::values::ClamberBody;
use crate::world::{ClamberWorld, with_host_world};
use arrayvec::ArrayVec;
use clamber::moves::scripted::{MoveAnswer, NextStep};
use clamber::moves::{
    AnyMove, Carried, Contact, CustomMove, Holds, MAX_CUSTOM_MOVES, Maneuver, Motion, Next, Rules, Situation, Start,
    SweptBody,
};
use clamber::{Body, Error, Mode, Pose, Refusal, SpatialQuery, SurfaceId, Vec3};

const VECTOR_SIZE: usize = size_of::<Vec3>();

/// The moves of one input, in the host's memory.
pub(crate) struct HostMoves {
    pub first: *const ClamberCustomMove,
    pub count: u32,
}

/// A move that is implemented by the host's callbacks.
struct HostMove<'a> {
    given: ClamberCustomMove,
    error: &'a CallbackError,
}

/// An aligned copy of a host move's state. It starts with its points, and then its vectors.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct MoveState {
    words: [f32; CLAMBER_MAX_MOVE_STATE as usize / size_of::<f32>()],
    point_count: usize,
    vector_count: usize,
}

impl Carried for MoveState {
    fn carry(&mut self, motion: &Motion) {
        let vectors = self.words.as_chunks_mut::<3>().0.iter_mut().take(self.point_count + self.vector_count);
        for (index, vector) in vectors.enumerate() {
            let carry = if index < self.point_count { Motion::point } else { Motion::vector };
            *vector = carry(motion, Vec3::from(*vector)).into();
        }
    }
}

impl HostMoves {
    /// Runs `work` with the host's world and moves. On success, copies the running move's state back to the host.
    pub unsafe fn run<T>(
        &self,
        world: *const ClamberWorld,
        running: Option<usize>,
        work: impl FnOnce(&dyn SpatialQuery, &mut [&mut dyn AnyMove]) -> Result<T, Error>,
    ) -> Outcome<T> {
        if self.count == 0 {
            // SAFETY: the caller's pointers are valid.
            return unsafe { with_host_world(world, |world| work(world, &mut [])) };
        }
        if self.count as usize > MAX_CUSTOM_MOVES {
            return Err(bad_value(format_args!("`input.move_count` must be from 0 to {MAX_CUSTOM_MOVES}")));
        }
        let (error, mut moves) = (CallbackError::default(), ArrayVec::<_, MAX_CUSTOM_MOVES>::new());
        for index in 0..self.count as usize {
            // SAFETY: the caller's array has that many items.
            let given = validated(unsafe { read("input.moves", item_at("input.moves", self.first, index)?)? })?;
            let mut custom = CustomMove::new(HostMove { given, error: &error });
            if running == Some(index) {
                let mut state = custom.maneuver.zeroed_state();
                // SAFETY: the caller's state has that size, which was checked to fit.
                unsafe { copy(given.state.cast(), state.words.as_mut_ptr().cast(), given.state_size) };
                custom.set_state(Some(state));
            }
            moves.push(custom);
        }
        let mut any_moves: ArrayVec<_, MAX_CUSTOM_MOVES> = moves.iter_mut().map(|custom| custom as _).collect();
        // SAFETY: the caller's pointers are valid.
        let result = unsafe { with_host_world(world, |world| work(world, &mut any_moves)) };
        error.check()?;
        let result = result?;
        drop(any_moves);
        for (given, state) in moves.iter().filter_map(|custom| Some((custom.maneuver.given, custom.state()?))) {
            // SAFETY: as above.
            unsafe { copy(state.words.as_ptr().cast(), given.state.cast(), given.state_size) };
        }
        Ok(result)
    }
}

/// Skips an empty copy, as a move with no state may have a null pointer.
unsafe fn copy(from: *const u8, to: *mut u8, size: u32) {
    if size > 0 {
        // SAFETY: the caller's pointers are valid.
        unsafe { to.copy_from_nonoverlapping(from, size as usize) };
    }
}

fn validated(given: ClamberCustomMove) -> Outcome<ClamberCustomMove> {
    if given.propose.is_none() || given.step.is_none() {
        return Err(Failure(ClamberStatus::NullPointer, "`input.moves.propose` or `input.moves.step` is null".into()));
    }
    let carried = (usize::from(given.point_count) + usize::from(given.vector_count)) * VECTOR_SIZE;
    if given.state_size > CLAMBER_MAX_MOVE_STATE || (given.state_size as usize) < carried {
        return Err(bad_value(format_args!(
            "`input.moves.state_size` is {}, but must be from {carried}, for its points and vectors, to \
             {CLAMBER_MAX_MOVE_STATE}",
            given.state_size
        )));
    }
    if given.state_size > 0 {
        not_null("input.moves.state", given.state)?;
    }
    Ok(given)
}

fn body_of(body: &SweptBody) -> ClamberBody {
    let placed = Body::default().with_pose(Pose::new(body.center(), body.rotation())).with_capsule(body.capsule());
    let moving = placed.with_velocity(body.velocity() + body.carried_velocity());
    moving.with_carried_velocity(body.carried_velocity()).with_up(body.up()).with_grounded(body.is_grounded()).into()
}

fn situation(body: &SweptBody, now: &Situation) -> ClamberSituation {
    let input = &now.input;
    ClamberSituation {
        size: size_of::<ClamberSituation>() as u32,
        mode: mode_code(now.mode),
        triggers: input.triggers,
        body: body_of(body),
        dt: now.dt,
        gravity: now.gravity().into(),
        stick: now.stick().into(),
        wall_movement: input.wall_movement.into(),
        stamina: now.stamina(),
        jump: input.jump.into(),
        grab: input.grab.into(),
        sprint: input.sprint.into(),
        crouch: input.crouch.into(),
    }
}

impl HostMove<'_> {
    fn zeroed_state(&self) -> MoveState {
        let [point_count, vector_count] = [self.given.point_count, self.given.vector_count].map(usize::from);
        MoveState { words: [0.0; _], point_count, vector_count }
    }

    fn has_rule(&self, rule: ClamberRule) -> bool {
        self.given.rules & rule as u32 != 0
    }

    fn record_error<T>(&self, name: &'static str, value: u32, fallback: T) -> T {
        self.error.record(name, value);
        fallback
    }
}

impl Maneuver for HostMove<'_> {
    type State = MoveState;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<MoveState>, Refusal> {
        let propose =
            self.given.propose.filter(|_| !self.has_rule(ClamberRule::Forbidden)).ok_or(Refusal::NotWanted)?;
        let (mut state, mut answer) = (self.zeroed_state(), ClamberMoveAnswer::zeroed());
        // SAFETY: the host's callback gets valid arguments.
        let code =
            unsafe { propose(self.given.user, state.words.as_mut_ptr().cast(), &situation(body, now), &mut answer) };
        if code != 0 {
            return Err(
                refusal_from(code).unwrap_or_else(|| self.record_error("moves.propose", code, Refusal::NotWanted))
            );
        }
        if self.has_rule(ClamberRule::Tiring) {
            now.check_stamina()?;
        }
        let start = Start::new(state);
        Ok(if answer.holds_surface != 0 { start.holding(SurfaceId(answer.surface)) } else { start })
    }

    fn step(&self, state: &mut MoveState, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (mut answer, pointer) = (ClamberMoveAnswer::zeroed(), state.words.as_mut_ptr().cast());
        // SAFETY: the host's callback gets valid arguments.
        let code = self
            .given
            .step
            .map_or(0, |step| unsafe { step(self.given.user, pointer, &situation(body, now), &mut answer) });
        let mut scripted = MoveAnswer::default();
        [scripted.velocity, scripted.correction, scripted.facing] =
            [answer.velocity, answer.correction, answer.facing].map(Vec3::from);
        (scripted.stops, scripted.takes_jump) = (answer.stops != 0, answer.takes_jump != 0);
        scripted.surface = (answer.holds_surface != 0).then_some(SurfaceId(answer.surface));
        scripted.stamina_cost = answer.stamina_cost;
        scripted.next = match code {
            _ if code == ClamberNext::Continue as u32 => NextStep::Continue,
            _ if code == ClamberNext::Finish as u32 => NextStep::Finish,
            _ if code == ClamberNext::Release as u32 => NextStep::Release,
            _ if code == ClamberNext::Climb as u32 => NextStep::Climb,
            _ => self.record_error("moves.step", code, NextStep::Continue),
        };
        match (scripted.apply(body, now), release_from(answer.release)) {
            (Next::Release { velocity, .. }, Some(reason)) => Next::Release { reason, velocity },
            (Next::Release { velocity, .. }, None) if answer.release == 0 => {
                Next::Release { reason: clamber::ReleaseReason::Finished, velocity }
            }
            (Next::Release { .. }, None) => self.record_error("answer.release", answer.release, Next::Continue),
            (next, _) => next,
        }
    }

    fn holds(&self, state: &MoveState, body: &SweptBody) -> Holds {
        let (Some(callback), mut holds) = (self.given.holds, ClamberHolds::zeroed()) else { return Holds::None };
        // SAFETY: the host's callback gets valid arguments.
        unsafe { callback(self.given.user, state.words.as_ptr().cast(), &body_of(body), &mut holds) };
        let contact =
            |ClamberContact { point, normal }| (normal != Default::default()).then(|| Contact::new(point, normal));
        let [hands, feet] = [[holds.left_hand, holds.right_hand], [holds.left_foot, holds.right_foot]];
        Holds::At { hands: hands.map(contact), feet: feet.map(contact) }
    }

    fn rules(&self, _: &MoveState, _: &SweptBody, _: &Situation) -> Rules {
        Rules::LOOSE
            .with_permitted(!self.has_rule(ClamberRule::Forbidden))
            .with_can_let_go(!self.has_rule(ClamberRule::Committed))
            .with_has_momentum(!self.has_rule(ClamberRule::Firm))
            .with_tiring(self.has_rule(ClamberRule::Tiring))
            .with_jumps_away(self.has_rule(ClamberRule::JumpsAway))
            .with_gives_way(self.has_rule(ClamberRule::GivesWay))
            .with_push_off(self.given.push_off.into())
    }

    fn starts_from(&self, mode: Mode) -> bool {
        match self.given.starts_from {
            0 => matches!(mode, Mode::Ground | Mode::Air),
            modes => modes >> mode_code(mode) & 1 == 1,
        }
    }
}
