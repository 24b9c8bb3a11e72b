//! A game's callbacks, as the core's `Maneuver`.

use crate::codes::{ClamberNext, ClamberRule, mode_code, refusal_from, release_from};
use crate::custom_io::{
    CLAMBER_MAX_MOVE_STATE, ClamberContact, ClamberCustomMove, ClamberHolds, ClamberMoveAnswer, ClamberSituation,
};
use crate::memory::{SizedStruct, item, not_null, read};
use crate::status::{ClamberStatus, Failure, Outcome, bad_value};
use crate::values::ClamberBody;
use crate::world::{ClamberWorld, bad_answer, lend};
use arrayvec::ArrayVec;
use clamber::moves::scripted::{MoveAnswer, NextStep};
use clamber::moves::{
    AnyMove, Carried, Contact, CustomMove, Holds, MAX_CUSTOM_MOVES, Maneuver, Motion, Next, Rules, Situation, Start,
    SweptBody,
};
use clamber::{Body, Error, Mode, Pose, Refusal, SpatialQuery, SurfaceId, Vec3};
use std::cell::Cell;

const VECTOR_SIZE: usize = size_of::<Vec3>();

/// The moves of one input, in the host's memory.
pub(crate) struct GameMoves {
    pub first: *const ClamberCustomMove,
    pub count: u32,
}

/// The first callback that gave something it may not, and what.
type Misbehaviour = Cell<Option<(&'static str, u32)>>;

struct Foreign<'a> {
    given: ClamberCustomMove,
    misbehaved: &'a Misbehaviour,
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Blob {
    words: [f32; CLAMBER_MAX_MOVE_STATE as usize / size_of::<f32>()],
    point_count: usize,
    vector_count: usize,
}

impl Carried for Blob {
    fn carry(&mut self, motion: &Motion) {
        let vectors = self.words.as_chunks_mut::<3>().0.iter_mut().take(self.point_count + self.vector_count);
        for (index, vector) in vectors.enumerate() {
            let carry = if index < self.point_count { Motion::point } else { Motion::vector };
            *vector = carry(motion, Vec3::from(*vector)).into();
        }
    }
}

impl GameMoves {
    /// Lends the world and the moves to `work`. If that goes well, it writes back the state of the one that then runs.
    pub unsafe fn lend<T>(
        &self,
        world: *const ClamberWorld,
        running: Option<usize>,
        work: impl FnOnce(&dyn SpatialQuery, &mut [&mut dyn AnyMove]) -> Result<T, Error>,
    ) -> Outcome<T> {
        if self.count == 0 {
            // SAFETY: the caller's promise.
            return unsafe { lend(world, |world| work(world, &mut [])) };
        }
        if self.count as usize > MAX_CUSTOM_MOVES {
            return Err(bad_value(format_args!("`input.move_count` must be from 0 to {MAX_CUSTOM_MOVES}")));
        }
        let (misbehaved, mut moves) = (Misbehaviour::default(), ArrayVec::<_, MAX_CUSTOM_MOVES>::new());
        for index in 0..self.count as usize {
            // SAFETY: the caller's array has that many items.
            let given = checked(unsafe { read("input.moves", item("input.moves", self.first, index)?)? })?;
            let mut custom = CustomMove::new(Foreign { given, misbehaved: &misbehaved });
            if running == Some(index) {
                let mut blob = custom.maneuver.blank();
                // SAFETY: the caller's state has that size, which was checked to fit.
                unsafe { copy(given.state.cast(), blob.words.as_mut_ptr().cast(), given.state_size) };
                custom.set_state(Some(blob));
            }
            moves.push(custom);
        }
        let mut lent: ArrayVec<_, MAX_CUSTOM_MOVES> = moves.iter_mut().map(|custom| custom as _).collect();
        // SAFETY: the caller's promise.
        let result = unsafe { lend(world, |world| work(world, &mut lent)) };
        let result = misbehaved.get().map_or(result, |(name, value)| Err(bad_answer(name, value)))?;
        drop(lent);
        for (given, blob) in moves.iter().filter_map(|custom| Some((custom.maneuver.given, custom.state()?))) {
            // SAFETY: as above.
            unsafe { copy(blob.words.as_ptr().cast(), given.state.cast(), given.state_size) };
        }
        Ok(result)
    }
}

/// A move with no state may give null for it.
unsafe fn copy(from: *const u8, to: *mut u8, size: u32) {
    if size > 0 {
        // SAFETY: the caller's promise.
        unsafe { to.copy_from_nonoverlapping(from, size as usize) };
    }
}

fn checked(given: ClamberCustomMove) -> Outcome<ClamberCustomMove> {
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
        wall_movement: crate::ClamberVec2 { x: input.wall_movement.x, y: input.wall_movement.y },
        stamina: now.stamina(),
        jump: input.jump.into(),
        grab: input.grab.into(),
        sprint: input.sprint.into(),
        crouch: input.crouch.into(),
    }
}

impl Foreign<'_> {
    fn blank(&self) -> Blob {
        let [point_count, vector_count] = [self.given.point_count, self.given.vector_count].map(usize::from);
        Blob { words: [0.0; _], point_count, vector_count }
    }

    fn has(&self, rule: ClamberRule) -> bool {
        self.given.rules & rule as u32 != 0
    }

    fn refuse<T>(&self, name: &'static str, value: u32, instead: T) -> T {
        self.misbehaved.set(self.misbehaved.get().or(Some((name, value))));
        instead
    }
}

impl Maneuver for Foreign<'_> {
    type State = Blob;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Blob>, Refusal> {
        let propose = self.given.propose.filter(|_| !self.has(ClamberRule::Forbidden)).ok_or(Refusal::NotWanted)?;
        let (mut blob, mut answer) = (self.blank(), ClamberMoveAnswer::zeroed());
        // SAFETY: the host's callback takes these.
        let code =
            unsafe { propose(self.given.user, blob.words.as_mut_ptr().cast(), &situation(body, now), &mut answer) };
        if code != 0 {
            return Err(refusal_from(code).unwrap_or_else(|| self.refuse("moves.propose", code, Refusal::NotWanted)));
        }
        if self.has(ClamberRule::Tiring) {
            now.check_stamina()?;
        }
        let start = Start::new(blob);
        Ok(if answer.holds_surface != 0 { start.holding(SurfaceId(answer.surface)) } else { start })
    }

    fn step(&self, blob: &mut Blob, body: &mut SweptBody, now: &mut Situation) -> Next {
        let (mut answer, state) = (ClamberMoveAnswer::zeroed(), blob.words.as_mut_ptr().cast());
        // SAFETY: the host's callback takes these.
        let code = self
            .given
            .step
            .map_or(0, |step| unsafe { step(self.given.user, state, &situation(body, now), &mut answer) });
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
            _ => self.refuse("moves.step", code, NextStep::Continue),
        };
        match (scripted.apply(body, now), release_from(answer.release)) {
            (Next::Release { velocity, .. }, Some(reason)) => Next::Release { reason, velocity },
            (Next::Release { .. }, None) if answer.release != 0 => {
                self.refuse("answer.release", answer.release, Next::Continue)
            }
            (next, _) => next,
        }
    }

    fn holds(&self, blob: &Blob, body: &SweptBody) -> Holds {
        let (Some(callback), mut holds) = (self.given.holds, ClamberHolds::zeroed()) else { return Holds::None };
        // SAFETY: the host's callback takes these.
        unsafe { callback(self.given.user, blob.words.as_ptr().cast(), &body_of(body), &mut holds) };
        let contact =
            |ClamberContact { point, normal }| (normal != Default::default()).then(|| Contact::new(point, normal));
        let [hands, feet] = [[holds.left_hand, holds.right_hand], [holds.left_foot, holds.right_foot]];
        Holds::At { hands: hands.map(contact), feet: feet.map(contact) }
    }

    fn rules(&self, _: &Blob, _: &SweptBody, _: &Situation) -> Rules {
        Rules::LOOSE
            .with_permitted(!self.has(ClamberRule::Forbidden))
            .with_can_let_go(!self.has(ClamberRule::Committed))
            .with_has_momentum(!self.has(ClamberRule::Firm))
            .with_tiring(self.has(ClamberRule::Tiring))
            .with_jumps_away(self.has(ClamberRule::JumpsAway))
            .with_gives_way(self.has(ClamberRule::GivesWay))
            .with_push_off(self.given.push_off.into())
    }

    fn starts_from(&self, mode: Mode) -> bool {
        match self.given.starts_from {
            0 => matches!(mode, Mode::Ground | Mode::Air),
            modes => modes >> mode_code(mode) & 1 == 1,
        }
    }
}
