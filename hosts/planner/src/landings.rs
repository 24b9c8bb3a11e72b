//! The landings along a ladder, and links on to it and off it.

use crate::PlannerConfig;
use crate::grid::RADIUS;
use crate::ground::{Area, Ground, Place};
use crate::ladders::Rail;
use clamber::pilot::{Link, MoveSet, Technique};
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{Move, RayCast, SpatialQuery, Vec3};

/// How far from a climber's middle a deck is looked for, and how far from there it may be, in radii. Together they
/// span the decks that can be stepped on to, and a body has room to stand at the first.
const DECK: [f32; 2] = [3.5, 1.5];
/// The same for the floor under a climber, whose polygons begin a radius from the rungs.
const FOOT: [f32; 2] = [0.5, 0.5];
/// How far to the side a body goes to pass a ladder's rail, in radii.
const PAST_THE_RAIL: f32 = 2.0;
/// The most of a ladder that is scanned at once, in body heights, which bounds the landings in one scan.
const STRETCH: f32 = 4.0;
/// The most stretches in a ladder: 30 km for a person.
const MAX_STRETCHES: f32 = 4096.0;
/// The time to get on and off, until it is measured. Each takes about a second.
const ON_AND_OFF: f32 = 3.0;
/// The share of the run speed at which a deck's edge is walked up to.
const CAREFUL: f32 = 0.3;

/// Where a landing is, for a climber.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Under,
    Ahead,
    Behind,
    /// To the right or the left, by the sign.
    Beside(f32),
    /// Ahead, by way of that side: a floor whose edge the ladder goes on past.
    Round(f32),
}

const WAYS: [Way; 7] =
    [Way::Under, Way::Ahead, Way::Behind, Way::Beside(1.0), Way::Beside(-1.0), Way::Round(1.0), Way::Round(-1.0)];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub place: Place,
    /// In the world.
    pub feet: Vec3,
    pub way: Way,
    pub is_afloat: bool,
}

impl Landing {
    /// `link`, with what it takes to be here among its moves.
    fn touched_by(&self, link: Link) -> Link {
        if self.is_afloat { link.with_moves(link.moves.with(Move::Swim)) } else { link }
    }
}

impl Rail {
    /// A ladder that leans is scanned in stretches over which it moves across by no more than a radius.
    fn stretches(&self, config: &PlannerConfig) -> u32 {
        let capsule = config.character.body.capsule;
        let per_unit = (self.along.distance(self.up) / capsule.radius).max(1.0 / (STRETCH * capsule.height));
        (self.height * per_unit).ceil().clamp(1.0, MAX_STRETCHES) as u32
    }

    /// How many scans it takes to find every landing.
    pub fn scans(&self, config: &PlannerConfig) -> u32 {
        self.stretches(config) * WAYS.len() as u32
    }

    /// The landings that lie one way from one stretch.
    pub fn scan(&self, world: &dyn SpatialQuery, config: &PlannerConfig, ground: &Ground, scan: u32) -> Vec<Landing> {
        let (body, grid, count) = (&config.character.body, ground.grid, self.stretches(config));
        let (stretch, way, radius) = (scan / WAYS.len() as u32, WAYS[scan as usize % WAYS.len()], body.capsule.radius);
        let half = 0.5 * self.height / count as f32;
        let (middle, right) = ((2 * stretch + 1) as f32 * half, self.ahead.cross(self.up));
        let beyond = self.ahead * (DECK[0] * radius + self.thickness);
        let (offset, across) = match way {
            Way::Under => (-self.ahead * FOOT[0] * radius, FOOT[1]),
            Way::Ahead => (beyond, DECK[1]),
            Way::Beside(side) => (right * side * DECK[0] * radius, DECK[1]),
            Way::Round(side) => (beyond + right * side * PAST_THE_RAIL * radius, DECK[1]),
            Way::Behind => (-self.ahead * DECK[0] * radius, DECK[1]),
        };
        let below = match way {
            _ if stretch > 0 => 0.0,
            Way::Under => config.links.max_drop + 0.5 * body.capsule.height,
            _ => 0.5 * body.capsule.height,
        };
        let above = if stretch + 1 == count { body.step_height } else { 0.0 };
        let probe = grid.of_world(self.at(middle) + offset);
        let heights = [-half - below, half + above].map(|height| height / grid.cell);

        let mut places: Vec<Place> = ground.places_near(probe, across * RADIUS, heights).collect();
        let off = |place: &Place| place.point.xz().distance(probe.xz());
        places.sort_by(|one, other| other.point.y.total_cmp(&one.point.y));
        let storeys = places.chunk_by(|upper, lower| upper.point.y - lower.point.y <= ground.step);
        let nearest = storeys.filter_map(|storey| storey.iter().min_by(|one, other| off(one).total_cmp(&off(other))));
        let landing = |&place: &Place| {
            let is_afloat = ground.polygon(place.polygon).area == Area::Water;
            // Water is climbed down into, not stepped on to.
            (way == Way::Under || !is_afloat).then(|| Landing {
                place,
                feet: grid.to_world(place.point),
                way,
                is_afloat,
            })
        };
        let mut landings: Vec<_> = nearest.filter_map(landing).collect();
        // Whatever is lower than the first floor under the foot is behind that floor.
        let first_under = landings.iter().position(|landing| self.rise_of(landing.feet) <= 0.0);
        landings.truncate(first_under.map_or(usize::MAX, |index| index + 1));
        landings.retain(|landing| self.is_open_to(world, config, landing));
        landings
    }

    /// Whether no wall stands between them, and a deck is not just the floor that the ladder stands on.
    fn is_open_to(&self, world: &dyn SpatialQuery, config: &PlannerConfig, landing: &Landing) -> bool {
        let body = &config.character.body;
        let lift = self.up * (body.step_height + body.capsule.radius);
        let is_clear = |from: Vec3, way: Vec3| {
            let hit = way.try_normalize().and_then(|along| world.cast_ray(&RayCast::new(from, along, way.length())));
            hit.is_none_or(|hit| world.ladder(hit.surface).is_some())
        };
        let (knees, climber) = (landing.feet + lift, self.beside(landing.feet) + lift);
        let radius = body.capsule.radius;
        let is_in_sight = || match landing.way {
            // What is level with the rungs is the edge of a floor ahead.
            Way::Beside(_) => (knees - climber).dot(self.ahead) < 0.5 * radius && is_clear(knees, climber - knees),
            Way::Round(side) => {
                let corner = climber + self.ahead.cross(self.up) * side * PAST_THE_RAIL * radius;
                !self.is_at_top(config, landing)
                    && is_clear(knees, corner - knees)
                    && is_clear(corner, climber - corner)
            }
            _ => is_clear(knees, climber - knees),
        };
        landing.way == Way::Under || is_in_sight() && is_clear(climber, -2.0 * lift)
    }

    /// Whether a climber that can go no higher has yet to pass `landing`.
    fn is_at_top(&self, config: &PlannerConfig, landing: &Landing) -> bool {
        self.rise_of(landing.feet) > self.height - config.character.body.capsule.height
    }

    /// The techniques that may get a body on from `landing`, with the likeliest first.
    pub fn mounts(&self, config: &PlannerConfig, landing: &Landing) -> &'static [Technique] {
        match landing.way {
            Way::Under if self.rise_of(landing.feet) < -config.character.body.capsule.height => &[],
            Way::Under => &[Technique::Push],
            _ => &[Technique::ClimbDown, Technique::Push],
        }
    }

    /// The start of a link that gets on from `landing`.
    pub fn mounting(&self, config: &PlannerConfig, landing: &Landing, technique: Technique) -> Link {
        let toward = (self.beside(landing.feet) - landing.feet).normalize_or(self.ahead);
        let direction = if landing.way == Way::Under { self.ahead } else { toward };
        let link = self.holding(config, landing.feet).with_direction(direction).with_technique(technique);
        landing.touched_by(link).with_speed(link.speed * if technique == Technique::ClimbDown { CAREFUL } else { 1.0 })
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
        // Part way up, the sideways stick also finds a deck behind.
        let way =
            if landing.way == Way::Behind && !self.is_at_top(config, landing) { Way::Beside(1.0) } else { landing.way };
        let turn = match way {
            Way::Under => self.at(rise.max(-0.5 * capsule.height) + capsule.radius),
            // A little over the deck, as its height is only known to a layer.
            Way::Beside(side) | Way::Round(side) => {
                self.at(rise + 0.5 * capsule.radius) + self.ahead.cross(self.up) * side * DECK[0] * capsule.radius
            }
            Way::Ahead if !self.is_at_top(config, landing) => return None,
            // Any height on the way will do, as it climbs on from there.
            Way::Ahead | Way::Behind => self.nearest(config, link.start),
        };
        let drop = if landing.way == Way::Under { (-rise - 0.5 * capsule.height).max(0.0) } else { 0.0 };
        let descends = !matches!(way, Way::Ahead | Way::Behind);
        Some(self.through(config, landing.touched_by(link), turn, landing.feet).with_descends(descends).with_drop(drop))
    }

    fn through(&self, config: &PlannerConfig, link: Link, turn: Vec3, end: Vec3) -> Link {
        let rungs = |from: Vec3, to: Vec3| self.beside(from).distance(self.beside(to));
        let climbing = (rungs(link.start, turn) + rungs(turn, end)) / config.character.climb.wall.ladder_speed;
        let link = link.with_end(end).with_traverses([Some(turn), None, None]);
        timed(config, link, (climbing + ON_AND_OFF).min(MAX_SECONDS))
    }
}

/// An hour, which any link's range holds. It stands for a ladder that is climbed at a speed of zero.
const MAX_SECONDS: f32 = 3600.0;

/// `link`, with the time that it takes and the cost of that.
pub(crate) fn timed(config: &PlannerConfig, link: Link, seconds: f32) -> Link {
    link.with_seconds(seconds)
        .with_cost((seconds * config.character.mover.run_speed).max(link.start.distance(link.end)))
}
