//! The landings along a ladder, and links on to it and off it.

use crate::PlannerConfig;
use crate::grid::RADIUS;
use crate::ground::{Area, Ground, Place};
use crate::ladders::Rail;
use clamber::pilot::{Link, MoveSet, Technique};
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{Move, RayCast, SpatialQuery, Vec3};

/// Distance from a climber's centre to the probe for a deck, in radii. A body has room to stand there.
const DECK_OFFSET: f32 = 3.5;
/// Search radius round that probe, in radii. It covers every deck that can be stepped on to.
const DECK_RANGE: f32 = 1.5;
/// As `DECK_OFFSET` and `DECK_RANGE`, for the floor under a climber, whose polygons begin a radius from the rungs.
const FOOT_OFFSET: f32 = 0.5;
const FOOT_RANGE: f32 = 0.5;
/// How far to the side a body goes to pass a ladder's rail, in radii.
const PAST_THE_RAIL: f32 = 2.0;
/// The longest section of a ladder that is scanned at once, in body heights, which bounds the landings in one scan.
const MAX_SECTION_HEIGHT: f32 = 4.0;
/// The most sections in a ladder: 30 km for a person.
const MAX_SECTIONS: f32 = 4096.0;
/// Estimated seconds to mount and dismount, until the link is measured. Each takes about a second.
const MOUNT_AND_DISMOUNT_TIME: f32 = 3.0;
/// Fraction of the run speed for walking up to a deck's edge.
const CAREFUL_SPEED_FRACTION: f32 = 0.3;

/// Where a landing is, relative to a climber.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Side {
    Under,
    Ahead,
    Behind,
    /// To the right or the left, by the sign.
    Beside(f32),
    /// Ahead, but reached round that side of the ladder, which continues up past the floor's edge.
    Round(f32),
}

const SIDES: [Side; 7] = [
    Side::Under,
    Side::Ahead,
    Side::Behind,
    Side::Beside(1.0),
    Side::Beside(-1.0),
    Side::Round(1.0),
    Side::Round(-1.0),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub place: Place,
    /// In the world.
    pub feet: Vec3,
    pub side: Side,
    pub is_afloat: bool,
}

impl Landing {
    /// Adds `Move::Swim` to the moves of `link` if this landing is in water.
    fn add_swim_move(&self, link: Link) -> Link {
        if self.is_afloat { link.with_moves(link.moves.with(Move::Swim)) } else { link }
    }
}

impl Rail {
    /// How many sections it is scanned in. A leaning ladder gets enough that each shifts horizontally by at most a
    /// radius.
    fn sections(&self, config: &PlannerConfig) -> u32 {
        let capsule = config.character.body.capsule;
        let per_unit = (self.along.distance(self.up) / capsule.radius).max(1.0 / (MAX_SECTION_HEIGHT * capsule.height));
        (self.height * per_unit).ceil().clamp(1.0, MAX_SECTIONS) as u32
    }

    /// How many scans it takes to find every landing.
    pub fn scans(&self, config: &PlannerConfig) -> u32 {
        self.sections(config) * SIDES.len() as u32
    }

    /// Runs scan number `scan`: the landings on one side of one section.
    pub fn scan(&self, world: &dyn SpatialQuery, config: &PlannerConfig, ground: &Ground, scan: u32) -> Vec<Landing> {
        let (body, grid, count) = (&config.character.body, ground.grid, self.sections(config));
        let (section, side, radius) =
            (scan / SIDES.len() as u32, SIDES[scan as usize % SIDES.len()], body.capsule.radius);
        let half = 0.5 * self.height / count as f32;
        let (middle, right) = ((2 * section + 1) as f32 * half, self.ahead.cross(self.up));
        let beyond = self.ahead * (DECK_OFFSET * radius + self.thickness);
        let (offset, across) = match side {
            Side::Under => (-self.ahead * FOOT_OFFSET * radius, FOOT_RANGE),
            Side::Ahead => (beyond, DECK_RANGE),
            Side::Beside(sign) => (right * sign * DECK_OFFSET * radius, DECK_RANGE),
            Side::Round(sign) => (beyond + right * sign * PAST_THE_RAIL * radius, DECK_RANGE),
            Side::Behind => (-self.ahead * DECK_OFFSET * radius, DECK_RANGE),
        };
        let below = match side {
            _ if section > 0 => 0.0,
            Side::Under => config.links.max_drop + 0.5 * body.capsule.height,
            _ => 0.5 * body.capsule.height,
        };
        let above = if section + 1 == count { body.step_height } else { 0.0 };
        let probe = grid.to_local(self.at(middle) + offset);
        let heights = [-half - below, half + above].map(|height| height / grid.voxel_size);

        let mut places: Vec<Place> = ground.places_near(probe, across * RADIUS, heights).collect();
        let off = |place: &Place| place.point.xz().distance(probe.xz());
        places.sort_by(|one, other| other.point.y.total_cmp(&one.point.y));
        let storeys = places.chunk_by(|upper, lower| upper.point.y - lower.point.y <= ground.step);
        let nearest = storeys.filter_map(|storey| storey.iter().min_by(|one, other| off(one).total_cmp(&off(other))));
        let landing = |&place: &Place| {
            let is_afloat = ground.polygon(place.polygon).area == Area::Water;
            // Water is climbed down into, not stepped on to.
            (side == Side::Under || !is_afloat).then(|| Landing {
                place,
                feet: grid.to_world(place.point),
                side,
                is_afloat,
            })
        };
        let mut landings: Vec<_> = nearest.filter_map(landing).collect();
        // The first floor under the ladder's foot hides any lower ones.
        let first_under = landings.iter().position(|landing| self.rise_of(landing.feet) <= 0.0);
        landings.truncate(first_under.map_or(usize::MAX, |index| index + 1));
        landings.retain(|landing| self.is_open_to(world, config, landing));
        landings
    }

    /// Whether no wall separates the ladder from `landing`, and a deck is not just the floor that the ladder stands on.
    fn is_open_to(&self, world: &dyn SpatialQuery, config: &PlannerConfig, landing: &Landing) -> bool {
        let body = &config.character.body;
        let lift = self.up * (body.step_height + body.capsule.radius);
        let is_clear = |from: Vec3, way: Vec3| {
            let hit = way.try_normalize().and_then(|along| world.cast_ray(&RayCast::new(from, along, way.length())));
            hit.is_none_or(|hit| world.ladder(hit.surface).is_some())
        };
        let (knees, climber) = (landing.feet + lift, self.level_with(landing.feet) + lift);
        let radius = body.capsule.radius;
        let is_in_sight = || match landing.side {
            // What is level with the rungs is the edge of a floor ahead.
            Side::Beside(_) => (knees - climber).dot(self.ahead) < 0.5 * radius && is_clear(knees, climber - knees),
            Side::Round(sign) => {
                let corner = climber + self.ahead.cross(self.up) * sign * PAST_THE_RAIL * radius;
                !self.is_at_top(config, landing)
                    && is_clear(knees, corner - knees)
                    && is_clear(corner, climber - corner)
            }
            _ => is_clear(knees, climber - knees),
        };
        landing.side == Side::Under || is_in_sight() && is_clear(climber, -2.0 * lift)
    }

    /// Whether `landing` is within a body's height of the top, so that a climber's soles can't get above it.
    fn is_at_top(&self, config: &PlannerConfig, landing: &Landing) -> bool {
        self.rise_of(landing.feet) > self.height - config.character.body.capsule.height
    }

    /// The techniques that may get a body on from `landing`, with the likeliest first.
    pub fn mounts(&self, config: &PlannerConfig, landing: &Landing) -> &'static [Technique] {
        match landing.side {
            Side::Under if self.rise_of(landing.feet) < -config.character.body.capsule.height => &[],
            Side::Under => &[Technique::Push],
            _ => &[Technique::ClimbDown, Technique::Push],
        }
    }

    /// The start of a link that gets on from `landing`.
    pub fn mounting(&self, config: &PlannerConfig, landing: &Landing, technique: Technique) -> Link {
        let toward = (self.level_with(landing.feet) - landing.feet).normalize_or(self.ahead);
        let direction = if landing.side == Side::Under { self.ahead } else { toward };
        let link = self.holding(config, landing.feet).with_direction(direction).with_technique(technique);
        landing
            .add_swim_move(link)
            .with_speed(link.speed * if technique == Technique::ClimbDown { CAREFUL_SPEED_FRACTION } else { 1.0 })
    }

    /// The start of a link for a body that is on the ladder, with its soles at `feet`.
    pub fn holding(&self, config: &PlannerConfig, feet: Vec3) -> Link {
        (Link::default().with_start(feet).with_direction(self.ahead).with_moves(MoveSet::EMPTY.with(Move::Ladder)))
            .with_speed(config.character.mover.run_speed)
            .with_permissions(config.links.permissions)
    }

    /// Ends `link` on the ladder, with the soles at `feet`.
    pub fn stopping(&self, config: &PlannerConfig, link: Link, feet: Vec3) -> Link {
        self.through(config, link, feet, feet)
    }

    /// Ends `link` by getting off at `landing`, if that can be done.
    pub fn leaving(&self, config: &PlannerConfig, link: Link, landing: &Landing) -> Option<Link> {
        let (capsule, rise) = (config.character.body.capsule, self.rise_of(landing.feet));
        // Part way up, sideways input also steps off on to a deck behind.
        let side = if landing.side == Side::Behind && !self.is_at_top(config, landing) {
            Side::Beside(1.0)
        } else {
            landing.side
        };
        let turn = match side {
            Side::Under => self.at(rise.max(-0.5 * capsule.height) + capsule.radius),
            // A little over the deck, as its height is only known to a layer.
            Side::Beside(sign) | Side::Round(sign) => {
                self.at(rise + 0.5 * capsule.radius) + self.ahead.cross(self.up) * sign * DECK_OFFSET * capsule.radius
            }
            Side::Ahead if !self.is_at_top(config, landing) => return None,
            // Any height on the way will do, as it climbs on from there.
            Side::Ahead | Side::Behind => self.nearest(config, link.start),
        };
        let drop = if landing.side == Side::Under { (-rise - 0.5 * capsule.height).max(0.0) } else { 0.0 };
        let descends = !matches!(side, Side::Ahead | Side::Behind);
        Some(
            self.through(config, landing.add_swim_move(link), turn, landing.feet)
                .with_descends(descends)
                .with_drop(drop),
        )
    }

    fn through(&self, config: &PlannerConfig, link: Link, turn: Vec3, end: Vec3) -> Link {
        let rungs = |from: Vec3, to: Vec3| self.level_with(from).distance(self.level_with(to));
        let climbing = (rungs(link.start, turn) + rungs(turn, end)) / config.character.climb.wall.ladder_speed;
        let link = link.with_end(end).with_traverses([Some(turn), None, None]);
        timed(config, link, (climbing + MOUNT_AND_DISMOUNT_TIME).min(MAX_SECONDS))
    }
}

/// Cap on a link's time, within the valid range of `Link::seconds`. It keeps a ladder speed of zero finite.
const MAX_SECONDS: f32 = 3600.0;

/// Sets the time of `link`, and the cost that follows from it.
pub(crate) fn timed(config: &PlannerConfig, link: Link, seconds: f32) -> Link {
    link.with_seconds(seconds)
        .with_cost((seconds * config.character.mover.run_speed).max(link.start.distance(link.end)))
}
