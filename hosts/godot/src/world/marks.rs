//! What a level's groups and metadata say of a body or an area.

use crate::complaint::complain;
use crate::convert::{ToCore, number};
use clamber::{Allows, Vec3};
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
    /// In the area's own axes.
    pub current: Vec3,
}

thread_local! {
    static REPORTED: RefCell<HashSet<(InstanceId, String)>> = RefCell::default();
}

impl Marks {
    /// A node has its ancestors' marks, and the nearest wins.
    pub fn of(node: Option<Gd<Node>>) -> Self {
        let (allows, current) = (Allows::EVERYTHING, Vec3::ZERO);
        let Some(node) = node else {
            return Self { allows, friction: 1.0, tag: 0, is_ladder: false, is_water: false, current };
        };
        let mut marks = Self::of(node.get_parent());
        let groups = node.get_groups();
        let groups = groups.iter_shared().map(|group| (group.to_string(), true.to_variant()));
        let metadata = node.get_meta_list();
        for (name, value) in groups.chain(metadata.iter_shared().map(|name| (name.to_string(), node.get_meta(&name)))) {
            // Blender's custom properties come through glTF as one dictionary.
            match value.try_to::<VarDictionary>() {
                Ok(extras) if name == "extras" => {
                    extras.iter_shared().for_each(|(name, value)| marks.take(&node, name.to_string(), &value));
                }
                _ => marks.take(&node, name, &value),
            }
        }
        marks
    }

    fn take(&mut self, node: &Gd<Node>, name: String, value: &Variant) {
        let Some(Err(expected)) = name.strip_prefix("clamber_").map(|mark| self.set(mark, value)) else { return };
        if REPORTED.with_borrow_mut(|reported| reported.insert((node.instance_id(), name.clone()))) {
            complain(node.instance_id(), format_args!("the mark `{name}` must be {expected}"));
        }
    }

    fn set(&mut self, mark: &str, value: &Variant) -> Result<(), &'static str> {
        let only_if = |allows: Allows| if value.booleanize() { allows } else { Allows::EVERYTHING };
        match mark {
            "unclimbable" => self.allows = only_if(Allows::STAND),
            "holds" => self.allows = only_if(Allows::EVERYTHING.without(Allows::CLIMB)),
            "ladder" => self.is_ladder = value.booleanize(),
            "water" => self.is_water = value.booleanize(),
            "allows" => self.allows = allows(value).ok_or("a text of any of: climb hang mantle stand")?,
            "friction" => {
                let friction = number(value).filter(|friction| (0.0..=MAX_FRICTION).contains(friction));
                self.friction = friction.ok_or("a number from 0 to 100")?;
            }
            "tag" => self.tag = value.try_to_relaxed().map_err(|_| "a whole number from 0 to 4294967295")?,
            "current" => {
                let current = value.try_to::<Vector3>().ok().filter(|current| current.is_finite());
                self.current = current.ok_or("a finite Vector3")?.core();
            }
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
