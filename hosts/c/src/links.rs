//! Off-mesh links, and the link finder.

use crate::character::ClamberCharacter;
use crate::climber::{forbid_bits, permissions_from};
use crate::codes::ClamberFinderStatus;
use crate::memory::{Object, SizedStruct, Slot, change, create, load, not_null, read, size_for, write};
use crate::status::{ClamberStatus, Outcome, bad_value, from_code, guarded};
use crate::values::{ClamberVec3, nonzero_or};
use crate::world::{ClamberWorld, with_host_world};
use clamber::pilot::{FinderStatus, Link, LinkConfig, LinkFinder, MoveSet, Rehearsal, Technique, Waypoint};
use clamber::{Character, Vec3};
use std::ffi::c_void;

/// A link finder, in `clamber_link_finder_size()` bytes of the host's memory.
#[derive(Debug)]
pub struct ClamberLinkFinder;

impl Object for LinkFinder {
    const TAG: [u8; 8] = *b"clmbFIND";
}

const TECHNIQUES: [Option<Technique>; 5] =
    [None, Some(Technique::Push), Some(Technique::Jump), Some(Technique::Grab), Some(Technique::ClimbDown)];

/// A one-way off-mesh link, or a corner of a path. It is plain data, and may be stored as it is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ClamberLink {
    pub size: u32,
    /// A `ClamberTechnique`.
    pub technique: u32,
    /// Where the soles start and end. A navmesh needs only these and `cost`.
    pub start: ClamberVec3,
    pub end: ClamberVec3,
    /// The distance that the character could run in the same time.
    pub cost: f32,
    /// How long it takes, from rest to rest.
    pub seconds: f32,
    /// The stamina that it needs, as a fraction of full.
    pub stamina: f32,
    /// The longest fall on the way.
    pub drop: f32,
    /// Bit `m` is set for each `ClamberMove` `m` on the way.
    pub moves: u32,
    /// This field and those after it tell the pilot how to cross the link.
    pub direction: ClamberVec3,
    pub speed: f32,
    pub take_off: f32,
    pub forbids: u32,
    pub is_aimed: u8,
    pub leaps: u8,
    pub descends: u8,
    pub traverse_count: u8,
    pub first_traverse: ClamberVec3,
    pub second_traverse: ClamberVec3,
    pub third_traverse: ClamberVec3,
}

/// Where to look for links, and what may be tried.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberLinkSearch {
    pub size: u32,
    /// Where the soles are, about a radius inside the edge of walkable ground, and which way to go.
    pub spot: ClamberVec3,
    pub direction: ClamberVec3,
    /// `ClamberForbid` bits.
    pub forbids: u32,
    pub forbids_jumping: u16,
    pub forbids_sprinting: u16,
    /// The longest fall allowed. Zero means 100 m for a person, scaled by the capsule's height.
    pub max_drop: f32,
    /// The longest link, in seconds. Zero means 60.
    pub max_seconds: f32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberLink {}
unsafe impl SizedStruct for ClamberLinkSearch {}

/// Whether a point is on the game's navmesh.
pub type ClamberIsGround = Option<unsafe extern "C" fn(user: *mut c_void, point: *const ClamberVec3) -> u32>;

impl ClamberLink {
    fn new(link: &Link) -> Self {
        let [first_traverse, second_traverse, third_traverse] = link.traverses.map(|at| at.unwrap_or_default().into());
        Self {
            size: 0,
            technique: TECHNIQUES.iter().position(|&known| known == Some(link.technique)).unwrap_or(0) as u32,
            start: link.start.into(),
            end: link.end.into(),
            cost: link.cost,
            seconds: link.seconds,
            stamina: link.stamina,
            drop: link.drop,
            // The codes of moves start at 1.
            moves: link.moves.bits() << 1,
            direction: link.direction.into(),
            speed: link.speed,
            take_off: link.take_off,
            forbids: forbid_bits(link.permissions),
            is_aimed: link.is_aimed.into(),
            leaps: link.leaps.into(),
            descends: link.descends.into(),
            traverse_count: link.traverses.iter().flatten().count() as u8,
            first_traverse,
            second_traverse,
            third_traverse,
        }
    }

    pub(crate) fn waypoint(&self) -> Outcome<Waypoint> {
        let Some(technique) = from_code("link.technique", self.technique, &TECHNIQUES)? else {
            return Ok(Waypoint::Walk(self.end.into()));
        };
        let count = from_code("link.traverse_count", self.traverse_count.into(), &[0, 1, 2, 3])?;
        let places = [self.first_traverse, self.second_traverse, self.third_traverse];
        let link = (Link::DEFAULT.with_technique(technique).with_start(self.start).with_end(self.end))
            .with_cost(self.cost)
            .with_seconds(self.seconds)
            .with_stamina(self.stamina)
            .with_drop(self.drop)
            .with_moves(MoveSet::from_bits(self.moves >> 1))
            .with_direction(self.direction)
            .with_speed(self.speed)
            .with_take_off(self.take_off)
            .with_permissions(permissions_from("link.forbids", self.forbids)?)
            .with_is_aimed(self.is_aimed != 0)
            .with_leaps(self.leaps != 0)
            .with_descends(self.descends != 0)
            .with_traverses(std::array::from_fn(|index| (index < count).then(|| places[index].into())));
        Ok(Waypoint::Link(link))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn clamber_link_finder_size() -> u32 {
    size_for::<LinkFinder>()
}

/// Sets up a search with a copy of `character`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_link_finder_init(
    finder: *mut ClamberLinkFinder,
    size: u32,
    character: *const ClamberCharacter,
    search: *const ClamberLinkSearch,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (character, search) = (load::<Character, _>("character", character)?, read("search", search)?);
        let defaults = LinkConfig::for_character(&character.config());
        let config = (defaults.with_permissions(permissions_from("search.forbids", search.forbids)?))
            .with_jumps(search.forbids_jumping == 0)
            .with_sprints(search.forbids_sprinting == 0)
            .with_max_drop(nonzero_or(search.max_drop, defaults.max_drop))
            .with_max_seconds(nonzero_or(search.max_seconds, defaults.max_seconds));
        create("finder", finder, size, LinkFinder::new(config, &character, search.spot, search.direction)?)
    })
}

/// Simulates up to `frames` more frames, and sets `finding` to a `ClamberFinderStatus`. A link ends only where
/// `is_ground` returns non-zero or, if that is null, wherever the body stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_link_finder_advance(
    finder: *mut ClamberLinkFinder,
    world: *const ClamberWorld,
    is_ground: ClamberIsGround,
    user: *mut c_void,
    frames: u32,
    link: *mut ClamberLink,
    finding: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let slot = Slot::new("link", link)?;
        not_null("finding", finding)?;
        let is_ground = |point: Vec3| is_ground.is_none_or(|callback| callback(user, &point.into()) != 0);
        let found = change("finder", finder, |finder: &mut LinkFinder| {
            with_host_world(world, |world| finder.advance(world, is_ground, frames))
        })?;
        let code = match found {
            FinderStatus::Searching => ClamberFinderStatus::Searching,
            FinderStatus::Link(link) => {
                slot.fill(ClamberLink::new(&link));
                ClamberFinderStatus::Link
            }
            _ => ClamberFinderStatus::Done,
        };
        write("finding", finding, code as u32)
    })
}

/// Tests `link` by piloting a copy of `character` over it from `start + offset`, in frames of `dt`, and sets
/// `has_arrived`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_link_rehearse(
    link: *const ClamberLink,
    character: *const ClamberCharacter,
    world: *const ClamberWorld,
    offset: ClamberVec3,
    dt: f32,
    has_arrived: *mut u32,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (given, character) = (read("link", link)?, load::<Character, _>("character", character)?);
        let Waypoint::Link(link) = given.waypoint()? else {
            return Err(bad_value("`link.technique` must not be WALK"));
        };
        let outcome = with_host_world(world, |world| {
            Rehearsal::new(world, &character, &link, offset, dt)?.advance(world, u32::MAX)
        })?;
        write("has_arrived", has_arrived, u32::from(outcome == Some(true)))
    })
}
