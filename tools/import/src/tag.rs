//! Overrides for what the importer would detect in a clip.

use crate::error::ImportError;
use clamber::animation::Role;
use std::str::FromStr;

const LIMBS: [&str; 4] = ["left_hand", "right_hand", "left_foot", "right_foot"];

/// A clip's role and, for a move, overrides for what the importer would detect. As text it is the role's name, then any
/// of `span=FROM:TO`, `lip=HEIGHT:AHEAD` and `left_hand=FROM:TO`, and likewise for the other hand and each foot.
///
/// ```
/// use clamber::animation::Role;
/// use clamber_import::Tag;
///
/// let tag: Tag = "vault span=0.2:1.1 left_hand=0.5:0.7".parse()?;
/// assert_eq!(tag, Tag::from(Role::Vault).with_span(0.2, 1.1).with_contact(0, 0.5, 0.7));
/// # Ok::<(), clamber_import::ImportError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub(crate) role: Role,
    pub(crate) span: Option<[f32; 2]>,
    pub(crate) lip: Option<[f32; 2]>,
    pub(crate) contacts: Vec<(usize, [f32; 2])>,
}

impl From<Role> for Tag {
    fn from(role: Role) -> Self {
        Self { role, span: None, lip: None, contacts: Vec::new() }
    }
}

impl Tag {
    /// Only these seconds of the clip are used.
    #[must_use]
    pub fn with_span(self, from: f32, to: f32) -> Self {
        Self { span: Some([from, to]), ..self }
    }

    /// A timed move's lip, in the file's own unit: its height over the floor, and how far it is ahead of the hips' start.
    #[must_use]
    pub fn with_lip(self, height: f32, ahead: f32) -> Self {
        Self { lip: Some([height, ahead]), ..self }
    }

    /// Marks a limb as on a hold for these seconds of the clip, and turns off detection for that limb. Limbs are
    /// numbered from 0: left hand, right hand, left foot, right foot.
    #[must_use]
    pub fn with_contact(mut self, limb: usize, from: f32, to: f32) -> Self {
        self.contacts.push((limb, [from, to]));
        self
    }

    pub(crate) fn check(&self, clip: &str, duration: f32) -> Result<(), ImportError> {
        let refuse = |cause: String| Err(ImportError::BadTag(format!("for `{}`, {cause}", clip.escape_debug())));
        let contacts = self.contacts.iter().map(|&(limb, times)| (LIMBS.get(limb).copied(), times));
        for (key, [from, to]) in self.span.map(|times| (Some("span"), times)).into_iter().chain(contacts) {
            let Some(key) = key else { return refuse("a limb must be from 0 to 3".into()) };
            if !(0.0 <= from && from < to && from < duration) {
                return refuse(format!(
                    "`{key}` is {from}:{to}, but must start within its {duration:.2} s, and end later"
                ));
            }
        }
        match self.lip {
            Some(lip) if !lip.iter().all(|length| length.is_finite()) => refuse("`lip` must be finite".into()),
            _ => Ok(()),
        }
    }
}

impl FromStr for Tag {
    type Err = ImportError;

    fn from_str(text: &str) -> Result<Self, ImportError> {
        let mut words = text.split_whitespace();
        let name = words.next().unwrap_or_default();
        let role = Role::ALL.iter().find(|role| role.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            ImportError::BadTag(format!(
                "the role is `{}`, but must be one of {}",
                name.escape_debug(),
                Role::NAMES.join(", ")
            ))
        })?;
        words.try_fold(Self::from(*role), |tag, word| {
            let parts = || {
                let (key, (one, other)) =
                    word.split_once('=').and_then(|(key, pair)| Some((key, pair.split_once(':')?)))?;
                let (one, other) = (one.parse().ok()?, other.parse().ok()?);
                Some(match key {
                    "span" => tag.with_span(one, other),
                    "lip" => tag.with_lip(one, other),
                    _ => tag.with_contact(LIMBS.iter().position(|limb| *limb == key)?, one, other),
                })
            };
            parts().ok_or_else(|| {
                let (word, limbs) = (word.escape_debug(), LIMBS.join(", "));
                ImportError::BadTag(format!(
                    "`{word}` must be one of span, lip, {limbs}, with two numbers, as in span=0.5:2"
                ))
            })
        })
    }
}
