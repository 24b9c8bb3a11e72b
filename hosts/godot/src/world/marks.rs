//! Marks: the `clamber_*` groups and metadata on a body or an area.

use crate::convert::{ToCore, number};
use crate::log::log_error;
use clamber::{Allows, Vec3};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::classes::{CharacterBody3D, PhysicalBone3D};
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashSet;

const PERMISSIONS: [(&str, Allows); 4] =
    [("climb", Allows::CLIMB), ("hang", Allows::HANG), ("mantle", Allows::MANTLE), ("stand", Allows::STAND)];
/// The most friction that the core's worlds take.
const MAX_FRICTION: f32 = 100.0;

#[derive(Clone, Copy, Debug)]
pub struct Marks {
    pub allows: Allows,
    pub friction: f32,
    pub tag: u32,
    pub is_ladder: bool,
    pub is_water: bool,
    /// In the area's local space.
    pub current: Vec3,
    /// Whether it is, or is under, a `CharacterBody3D` or a `PhysicalBone3D`.
    pub is_actor: bool,
    /// Whether it is a `CharacterBody3D` that is not one of ours.
    is_plain_character: bool,
    pub carries: bool,
}

thread_local! {
    static REPORTED: RefCell<HashSet<(InstanceId, String)>> = RefCell::default();
}

impl Marks {
    const NONE: Self = Self {
        allows: Allows::EVERYTHING,
        friction: 1.0,
        tag: 0,
        is_ladder: false,
        is_water: false,
        current: Vec3::ZERO,
        is_actor: false,
        is_plain_character: false,
        carries: true,
    };

    /// A node inherits its ancestors' marks, and the nearest wins.
    pub fn of(node: Option<Gd<Node>>) -> Self {
        let Some(node) = node else { return Self::NONE };
        let mut marks = Self::of(node.get_parent());
        // An actor can't be climbed, and inherits no marks from the level. Two `ClamberCharacter`s that carried each
        // other would fly off.
        if node.clone().try_cast::<CharacterBody3D>().is_ok() || node.clone().try_cast::<PhysicalBone3D>().is_ok() {
            let carries = !node.is_class("ClamberCharacter");
            marks = if marks.is_actor {
                marks
            } else {
                Self { allows: Allows::STAND, is_actor: true, carries, ..Self::NONE }
            };
        }
        marks.is_plain_character = node.is_class("CharacterBody3D") && !node.is_class("ClamberCharacter");
        let groups = node.get_groups();
        let groups = groups.iter_shared().map(|group| (group.to_string(), true.to_variant()));
        let metadata = node.get_meta_list();
        for (name, value) in groups.chain(metadata.iter_shared().map(|name| (name.to_string(), node.get_meta(&name)))) {
            // Blender's custom properties come through glTF as one dictionary.
            match value.try_to::<AnyDictionary>() {
                Ok(extras) if name == "extras" => {
                    extras.iter_shared().for_each(|(name, value)| marks.apply(&node, name.to_string(), &value));
                }
                _ => marks.apply(&node, name, &value),
            }
        }
        marks
    }

    /// Whether it walks by `move_and_slide`, and is not marked as something to climb, such as a giant.
    pub fn is_walker(&self) -> bool {
        self.is_plain_character && self.allows == Allows::STAND
    }

    fn apply(&mut self, node: &Gd<Node>, name: String, value: &Variant) {
        let Some(Err(expected)) = name.strip_prefix("clamber_").map(|mark| self.set(mark, value)) else { return };
        if REPORTED.with_borrow_mut(|reported| reported.insert((node.instance_id(), name.clone()))) {
            log_error(node.instance_id(), format_args!("the mark `{name}` must be {expected}"));
        }
    }

    fn set(&mut self, mark: &str, value: &Variant) -> Result<(), &'static str> {
        let only_if = |allows: Allows| if value.booleanize() { allows } else { Allows::EVERYTHING };
        self.carries |= mark == "allows" || matches!(mark, "holds" | "ladder") && value.booleanize();
        match mark {
            "unclimbable" => self.allows = only_if(Allows::STAND),
            "holds" => self.allows = only_if(Allows::EVERYTHING.without(Allows::CLIMB)),
            "ladder" if self.is_actor && value.booleanize() => {
                (self.is_ladder, self.allows) = (true, Allows::EVERYTHING)
            }
            "ladder" => self.is_ladder = value.booleanize(),
            // Only the web host uses it. In Godot, a node with no body does not collide anyway.
            "collides" => {}
            "water" => self.is_water = value.booleanize(),
            "allows" => self.allows = allows(value).ok_or("a text of any of: climb hang mantle stand")?,
            "friction" => {
                let friction = number(value).filter(|friction| (0.0..=MAX_FRICTION).contains(friction));
                self.friction = friction.ok_or("a number from 0 to 100")?;
            }
            "tag" => self.tag = value.try_to_relaxed().map_err(|_| "a whole number from 0 to 4294967295")?,
            "current" => self.current = vector(value).ok_or("a Vector3, or a list of three numbers, that is finite")?,
            _ => {
                return Err(
                    "one of clamber_unclimbable, _holds, _ladder, _water, _allows, _friction, _tag and _current",
                );
            }
        }
        Ok(())
    }
}

fn allows(value: &Variant) -> Option<Allows> {
    let text = value.try_to_relaxed::<GString>().ok()?.to_string();
    text.split([' ', ',']).filter(|word| !word.is_empty()).try_fold(Allows::NOTHING, |allows, word| {
        PERMISSIONS.iter().find(|(name, _)| *name == word).map(|&(_, more)| allows | more)
    })
}

/// Blender exports a vector as a list.
fn vector(value: &Variant) -> Option<Vec3> {
    let listed = || {
        let items = value.try_to_relaxed::<AnyArray>().ok()?;
        let numbers: Vec<f32> = items.iter_shared().map(|item| number(&item)).collect::<Option<_>>()?;
        <[f32; 3]>::try_from(numbers).ok().map(Vec3::from)
    };
    value.try_to_relaxed::<Vector3>().ok().map(ToCore::core).or_else(listed).filter(|vector| vector.is_finite())
}

pub fn forget_freed() {
    REPORTED.with_borrow_mut(|reported| reported.retain(|(node, _)| node.lookup_validity()));
}
