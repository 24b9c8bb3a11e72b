//! The trait that every move implements.

use super::holds::Holds;
use super::plan::Plan;
use super::situation::Situation;
use super::status::Status;
use crate::frame::modes::{Mode, Move, Refusal, ReleaseReason};
use crate::motion::{Carried, SweptBody};
use crate::query::SurfaceId;
use crate::sense::Lip;
use glam::{Vec2, Vec3};

/// A move. `self` is its settings, and all that changes as it plays is in its [`State`](Self::State).
///
/// Positions are in world space. Velocities are relative to the surface that the body holds, or to the world if it
/// holds none: the runner converts as the move starts and ends.
pub trait Maneuver {
    /// What it remembers between steps.
    type State: Copy + Carried;

    /// Whether it starts now, or why not. Called once a frame, after walking, except during the `regrab_delay` after a
    /// release. Return [`Refusal::NotWanted`] when the player is not asking for it.
    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<Self::State>, Refusal>;

    /// Moves the body for `now.dt` seconds. The runner has already carried the body and the state with their surface,
    /// and applied the [`rules`](Self::rules).
    fn step(&self, state: &mut Self::State, body: &mut SweptBody, now: &mut Situation) -> Next;

    /// Where hands and feet belong. By default nowhere.
    fn holds(&self, state: &Self::State, body: &SweptBody) -> Holds {
        let _ = (state, body);
        Holds::None
    }

    /// The rules that the runner applies before each step.
    fn rules(&self, state: &Self::State, body: &SweptBody, now: &Situation) -> Rules {
        let _ = (state, body, now);
        Rules::LOOSE
    }

    /// How it shows in the outputs. By default as [`Move::Custom`].
    fn status(&self, state: &Self::State) -> Status {
        let _ = state;
        Status::of(Move::Custom)
    }

    /// Whether `propose` is called in `mode`. By default on the ground and in the air. In any other mode, starting
    /// interrupts the running move.
    fn starts_from(&self, mode: Mode) -> bool {
        matches!(mode, Mode::Ground | Mode::Air)
    }

    /// False for an involuntary move, such as swimming. It is proposed even during the `regrab_delay`, and while the
    /// game permits nothing.
    fn is_voluntary(&self) -> bool {
        true
    }
}

/// A move that can start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start<State> {
    /// Its initial state.
    pub state: State,
    /// The surface whose motion carries the body and the state.
    pub surface: Option<SurfaceId>,
}

impl<State> Start<State> {
    /// A start that is attached to no surface, and so is fixed in world space.
    pub fn new(state: State) -> Self {
        Self { state, surface: None }
    }

    /// Attaches the move to `surface`. It lets go if that is removed.
    #[must_use]
    pub fn holding(self, surface: SurfaceId) -> Self {
        Self { surface: Some(surface), ..self }
    }

    /// Converts the state to another type.
    pub fn map<Other>(self, change: impl FnOnce(State) -> Other) -> Start<Other> {
        Start { state: change(self.state), surface: self.surface }
    }
}

/// What follows a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "the core never allocates")]
pub enum Next {
    /// Another step.
    Continue,
    /// The move is done. The body stands if it is on the ground, and may start another at once.
    Finish {
        /// The exit velocity.
        velocity: Vec3,
    },
    /// The body lets go, comes upright, and takes hold of nothing for the config's `regrab_delay`. It falls, unless it
    /// has just [landed](SweptBody::land).
    Release {
        /// For the event.
        reason: ReleaseReason,
        /// The exit velocity.
        velocity: Vec3,
    },
    /// The body follows a plan.
    Follow(Plan),
    /// The body climbs the wall in front of it. With none there, it lets go.
    Climb {
        /// The wall's normal.
        normal: Vec3,
        /// The initial velocity on the wall: x is right and y is up.
        velocity: Vec2,
        /// Leftover sub-step time to run the climb for immediately. `Some(0.0)` only consumes a buffered jump.
        spare_time: Option<f32>,
    },
    /// The body hangs from a lip. If it is not under that, it lets go.
    Hang(Lip),
}

impl Next {
    /// A [`Release`](Self::Release) from rest.
    pub const fn fall(reason: ReleaseReason) -> Self {
        Self::Release { reason, velocity: Vec3::ZERO }
    }
}

/// The rules that the runner applies to a move. Whatever they say, an impulse together with `let_go` ends it. So does
/// an impulse of at least the wall's `knock_off`, unless the move has momentum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// False ends it, as [`ReleaseReason::NotPermitted`].
    pub permitted: bool,
    /// Whether `let_go`, `jump_away` and [`Permissions::NONE`](crate::Permissions::NONE) end it.
    pub can_let_go: bool,
    /// Whether impulses and forces are added to the body's velocity, and the velocity is kept on release. Gravity is
    /// not added.
    pub has_momentum: bool,
    /// Whether it ends when stamina runs out.
    pub tiring: bool,
    /// The direction of the config's `jump_away_speed`. With zero, `jump_away` gives only the `jump_away_lift`.
    pub push_off: Vec3,
    /// Whether a press of `jump` counts as `jump_away`.
    pub jumps_away: bool,
    /// Whether every move that starts from the air may interrupt it.
    pub gives_way: bool,
}

macro_rules! setters {
    ($($setter:ident $field:ident: $type:ty;)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $setter(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Default for Rules {
    fn default() -> Self {
        Self::LOOSE
    }
}

impl Rules {
    /// As on a zip line: the player can let go, and keeps the momentum.
    pub const LOOSE: Self = Self { can_let_go: true, has_momentum: true, ..Self::COMMITTED };
    /// As on a wall: it withstands impulses and tires the body, and the player can let go, from rest.
    pub const FIRM: Self = Self { can_let_go: true, tiring: true, ..Self::COMMITTED };
    /// As in a mantle: it runs to its end.
    pub const COMMITTED: Self = Self {
        permitted: true,
        can_let_go: false,
        has_momentum: false,
        tiring: false,
        push_off: Vec3::ZERO,
        jumps_away: false,
        gives_way: false,
    };

    setters! {
        with_permitted permitted: bool;
        with_can_let_go can_let_go: bool;
        with_has_momentum has_momentum: bool;
        with_tiring tiring: bool;
        with_push_off push_off: Vec3;
        with_jumps_away jumps_away: bool;
        with_gives_way gives_way: bool;
    }
}
