//! Scripted key input, in the notation that `simulate` and the scenarios use.

use clamber::{CharacterInput, Vec2, Vec3};
use std::fmt;
use std::str::FromStr;

const ALL: &str = "wsadrgjxck";

/// A set of keys. `w s a d` move, `r` sprints, `g` grabs, `j` jumps or leaps, `x` jumps away, `c` lets go
/// and `k` crouches.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Keys(u16);

impl Keys {
    pub fn has(self, key: char) -> bool {
        ALL.find(key).is_some_and(|bit| self.0 >> bit & 1 == 1)
    }

    #[must_use]
    pub fn with(self, key: char) -> Self {
        Self(self.0 | ALL.find(key).map_or(0, |bit| 1 << bit))
    }

    /// The movement keys nearest to a horizontal direction.
    pub fn toward(direction: Vec3) -> Self {
        let direction = direction.normalize_or_zero();
        let components = [('w', -direction.z), ('s', direction.z), ('a', -direction.x), ('d', direction.x)];
        components
            .into_iter()
            .filter(|&(_, amount)| amount > 0.38)
            .fold(Self::default(), |keys, (key, _)| keys.with(key))
    }

    /// `j`, `x` and `c` are presses: they count only on the first frame.
    pub fn input(self, is_first_frame: bool) -> CharacterInput {
        let axis = |less: char, more: char| f32::from(self.has(more)) - f32::from(self.has(less));
        let stick = Vec2::new(axis('a', 'd'), axis('s', 'w')).normalize_or_zero();
        CharacterInput::default()
            .with_movement(Vec3::new(stick.x, 0.0, -stick.y))
            .with_wall_movement(stick)
            .with_sprint(self.has('r'))
            .with_crouch(self.has('k'))
            .with_grab(self.has('g'))
            .with_jump(is_first_frame && self.has('j'))
            .with_jump_held(self.has('j'))
            .with_jump_away(is_first_frame && self.has('x'))
            .with_let_go(is_first_frame && self.has('c'))
    }
}

impl FromStr for Keys {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.chars().find(|&key| key != '-' && !ALL.contains(key)) {
            Some(key) => Err(format!("unknown key '{key}': the keys are {ALL}, or - for none")),
            None if text.is_empty() => Err("no keys given: use - for none".into()),
            None => Ok(text.chars().fold(Self::default(), Self::with)),
        }
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let held: String = ALL.chars().filter(|&key| self.has(key)).collect();
        formatter.pad(if held.is_empty() { "-" } else { &held })
    }
}

/// Keys held for a while: `SECONDS:KEYS`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hold {
    pub seconds: f32,
    pub keys: Keys,
}

impl Hold {
    /// Parses holds separated by spaces, such as `1:w 0.5:wj`. Panics on a bad one.
    pub fn script(text: &str) -> Vec<Self> {
        text.split_whitespace().map(|hold| hold.parse().expect("a valid script")).collect()
    }

    /// One input a frame. Even the shortest hold gets a frame, so that its press is not lost.
    pub fn inputs(self, hz: f32) -> impl Iterator<Item = CharacterInput> {
        let frames = ((self.seconds * hz).round() as u64).max(u64::from(self.seconds > 0.0));
        (0..frames).map(move |frame| self.keys.input(frame == 0))
    }
}

impl FromStr for Hold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (seconds, keys) = text.split_once(':').ok_or("expected SECONDS:KEYS, such as 1.5:wr")?;
        Ok(Self { seconds: crate::text::number(seconds, 0.0..=1e6)?, keys: keys.parse()? })
    }
}
