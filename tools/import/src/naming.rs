//! Guesses a clip's role and gait from its name.

use clamber::animation::Role;

/// Words for a gait, from the slowest. The figure uses the plainest clip of each.
const GAITS: [&[&str]; 5] = [&["idle", "stand"], &["walk", "sneak"], &["jog"], &["run"], &["sprint", "dash"]];
/// Gait words that also count as qualifiers, so that a plain clip of the same gait is preferred.
const MANNERS: [&str; 2] = ["sneak", "dash"];
/// Other words that say that a clip is on foot.
const LOCOMOTION: [&str; 7] = ["locomotion", "strafe", "turn", "pivot", "start", "stop", "move"];
/// Words that give a clip `Role::Other`, whatever else is in its name.
const ACTIONS: [&str; 34] = [
    "aim", "attack", "block", "cast", "cheer", "crawl", "dance", "dead", "death", "die", "dive", "dodge", "drive",
    "enter", "exit", "flip", "hit", "hurt", "interact", "kick", "kneel", "lie", "pick", "pose", "punch", "push",
    "reload", "reset", "roll", "shoot", "sit", "spell", "talk", "throw",
];
/// Words that give it `Role::Other` unless it names a move.
const UNLESS_A_MOVE: [&str; 5] = ["pull", "slide", "up", "use", "wall"];
/// Words that mark a transition into or out of a move that is not timed, which also gets `Role::Other`.
const TRANSITIONS: [&str; 6] = ["start", "stop", "end", "to", "jump", "drop"];
/// Each move's role, its words, and a second word that must also be present.
const MOVES: [(Role, &[&str], Option<&str>); 7] = [
    (Role::Vault, &["vault", "hurdle"], None),
    (Role::HighMantle, &["mantle"], None),
    (Role::Ladder, &["ladder"], None),
    (Role::Hang, &["hang", "shimmy"], None),
    (Role::Climb, &["climb"], None),
    (Role::WallRun, &["wall"], Some("run")),
    (Role::WallSlide, &["wall"], Some("slide")),
];
const OFF_FOOT: [&str; 8] = ["swim", "tread", "water", "jump", "fall", "land", "air", "crouch"];
/// Words that do not count as qualifiers.
const PLAIN: [&str; 14] = [
    "loop", "cycle", "forward", "fwd", "back", "backward", "bwd", "left", "right", "in", "place", "rm", "root",
    "motion",
];
/// What tools call a clip that has no name.
const GENERIC: [&str; 11] =
    ["action", "anim", "animation", "armature", "com", "layer", "mixamo", "scene", "take", "timeline", "unreal"];

/// What a clip's name suggests.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameHints {
    /// The role, and the word that suggested it.
    pub role: Option<(Role, String)>,
    /// An index into `GAITS`.
    pub gait: Option<usize>,
    /// How many words mark it as a variant, such as "torch" in `Idle_Torch`.
    pub qualifiers: usize,
}

/// The words of a name in lower case, split at punctuation, digits and capitals.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let starts = !last.is_alphabetic() || (last.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if !starts => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = letter;
    }
    words
}

#[cfg(feature = "files")]
pub(crate) fn is_generic(name: &str) -> bool {
    words(name).iter().all(|word| GENERIC.contains(&word.as_str()))
}

/// Whether `word` is `stem`, or a form of it such as "running".
fn is_form_of(word: &str, stem: &str) -> bool {
    let Some(ending) = word.strip_prefix(stem.trim_end_matches('e')) else { return false };
    let undoubled = ending.strip_prefix(&stem[stem.len() - 1..]);
    word == stem
        || ending == "s"
        || [Some(ending), undoubled].iter().flatten().any(|it| ["ing", "ed", "es"].contains(it))
}

pub(crate) fn read(name: &str) -> NameHints {
    let words = words(name);
    let find = |stems: &[&str]| words.iter().find(|word| stems.iter().any(|stem| is_form_of(word, stem))).cloned();
    let by = |role: Role, stems: &[&str]| find(stems).map(|word| (role, word));
    let is_held = find(&["idle", "loop", "air"]).is_some();
    let of_move = |(role, stems, also): (Role, &[&str], Option<&str>)| {
        let is_transition = !role.is_timed() && find(&TRANSITIONS).is_some();
        by(if is_transition { Role::Other } else { role }, stems)
            .filter(|_| also.is_none_or(|also| find(&[also]).is_some()))
    };
    let role = by(Role::Other, &ACTIONS)
        .or_else(|| MOVES.into_iter().find_map(of_move))
        .or_else(|| by(Role::Other, &UNLESS_A_MOVE))
        .or_else(|| by(Role::Tread, &["tread"]))
        .or_else(|| by(if find(&["idle"]).is_some() { Role::Tread } else { Role::Swim }, &["swim"]))
        .or_else(|| by(Role::Land, &["land"]))
        .or_else(|| by(Role::Fall, &["fall", "air"]))
        .or_else(|| by(if is_held { Role::Fall } else { Role::Jump }, &["jump"]))
        .or_else(|| by(Role::Crouch, &["crouch"]))
        .or_else(|| by(Role::Ground, &GAITS.concat()))
        .or_else(|| by(Role::Ground, &LOCOMOTION));
    let mut known = [&GAITS.concat()[..], &LOCOMOTION, &OFF_FOOT, &PLAIN, &GENERIC].concat();
    known.retain(|stem| !MANNERS.contains(stem));
    let is_qualifier = |word: &&String| word.len() > 1 && !known.iter().any(|stem| is_form_of(word, stem));
    NameHints {
        role,
        gait: GAITS.iter().position(|gait| find(gait).is_some()),
        qualifiers: words.iter().filter(is_qualifier).count(),
    }
}
