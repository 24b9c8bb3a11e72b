//! A ladder as a place: the line that a climber keeps to, the landings along it, and links on to it and off it.

use crate::PlannerConfig;
use crate::grid::RADIUS;
use crate::ground::{Ground, Place};
use clamber::pilot::{Link, MoveSet, Technique};
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{CapsuleSweep, Move, RayCast, SpatialQuery, SurfaceId, Sweep, Vec3};

/// The ball that feels for a ladder, in radii: it passes where a body does, and does not slip between rungs.
pub(crate) const BALL: f32 = 0.8;
/// How far it is swept from a climber's middle, in radii: past the rungs, whichever way it is turned.
const FEEL: f32 = 2.0;
/// How far from a climber's middle a deck is looked for, and how far from there it may be, in radii. Together they
/// span the decks that can be stepped on to, and a body has room to stand at the first.
const DECK: [f32; 2] = [3.5, 1.5];
/// The same for the floor under a climber, whose polygons begin a radius from the rungs.
const FOOT: [f32; 2] = [0.5, 0.5];
/// The most of a ladder that is scanned at once, in body heights, which bounds the landings in one scan.
const STRETCH: f32 = 4.0;
/// The most stretches in a ladder: 30 km for a person.
const MAX_STRETCHES: f32 = 4096.0;
/// The time to get on and off, until it is measured. Each takes about a second.
const ON_AND_OFF: f32 = 3.0;
/// The share of the run speed at which a deck's edge is walked up to.
const CAREFUL: f32 = 0.3;

/// Where a landing is, for a climber.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Under,
    Ahead,
    Right,
    Left,
    Behind,
}

const WAYS: [Way; 5] = [Way::Under, Way::Ahead, Way::Right, Way::Left, Way::Behind];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub place: Place,
    /// In the world.
    pub feet: Vec3,
    pub way: Way,
}

/// One face of a ladder. It is in the world's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rail {
    pub ladder: SurfaceId,
    /// Where a climber's soles are when they are level with the ladder's foot.
    foot: Vec3,
    /// The way along the ladder that rises by one unit.
    along: Vec3,
    up: Vec3,
    /// The way that a climber faces, across the up axis.
    ahead: Vec3,
    height: f32,
    thickness: f32,
}

impl Rail {
    /// The two wide faces of `surface`, if it is a ladder.
    pub fn faces(world: &dyn SpatialQuery, config: &PlannerConfig, surface: SurfaceId) -> Option<[Self; 2]> {
        let (ladder, body) = (world.ladder(surface)?, &config.character.body);
        let (up, half) = (body.axes.up(), ladder.half_extents.abs());
        let axes = Vec3::AXES.map(|axis| ladder.pose.rotation.normalize() * axis);
        let long = Vec3::from(axes.map(|axis| axis.dot(up).abs())).max_position();
        let [one, other] = [(long + 1) % 3, (long + 2) % 3];
        let thin = if half[one] <= half[other] { one } else { other };
        let (along, height) = (axes[long] / axes[long].dot(up), 2.0 * half[long] * axes[long].dot(up).abs());
        let distance = half[thin] + body.capsule.radius + config.character.climb.wall.standoff.max(body.skin);
        let face = |normal: Vec3| {
            let foot = ladder.pose.position - along * 0.5 * height + normal * distance;
            let ahead = -normal.reject_from_normalized(up).try_normalize()?;
            let rail = Self { ladder: surface, foot, along, up, ahead, height, thickness: 2.0 * half[thin] };
            (foot.is_finite() && height.is_finite()).then_some(rail)
        };
        Some([face(axes[thin])?, face(-axes[thin])?])
    }

    /// The face that soles at `feet` are on, if a ladder is within reach along `direction`.
    pub fn felt(world: &dyn SpatialQuery, config: &PlannerConfig, feet: Vec3, direction: Vec3) -> Option<Self> {
        let body = &config.character.body;
        let (radius, hips) = (body.capsule.radius, feet + body.axes.up() * 0.5 * body.capsule.height);
        let surface = match world.sweep_capsule(&CapsuleSweep::new(hips, hips, BALL * radius, direction, FEEL * radius))
        {
            Sweep::Clear => return None,
            Sweep::Hit(hit) => hit.surface,
            Sweep::Overlap(overlap) => overlap.surface,
        };
        let mut faces = Self::faces(world, config, surface)?;
        faces.sort_by(|one, other| one.beside(feet).distance(feet).total_cmp(&other.beside(feet).distance(feet)));
        faces.into_iter().find(|face| face.has_room(world, config, hips))
    }

    fn has_room(&self, world: &dyn SpatialQuery, config: &PlannerConfig, hips: Vec3) -> bool {
        // A ray from the ladder's own middle, as a ball that is wholly inside a hollow wall touches nothing.
        let (radius, center) = (config.character.body.capsule.radius, self.beside(hips));
        let rungs = RayCast::new(center + self.ahead * radius, -self.ahead, (1.0 + BALL) * radius);
        let ball = CapsuleSweep::new(center, center, BALL * radius, self.ahead, radius);
        world.cast_ray(&rungs).is_none_or(|hit| hit.surface == self.ladder)
            && match world.sweep_capsule(&ball) {
                Sweep::Clear => true,
                Sweep::Hit(hit) => hit.surface == self.ladder,
                Sweep::Overlap(_) => false,
            }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.ladder == other.ladder && self.ahead.dot(other.ahead) > 0.0
    }

    /// How far `point` is above the foot.
    pub fn rise_of(&self, point: Vec3) -> f32 {
        (point - self.foot).dot(self.up)
    }

    fn at(&self, rise: f32) -> Vec3 {
        self.foot + self.along * rise
    }

    fn beside(&self, point: Vec3) -> Vec3 {
        self.at(self.rise_of(point))
    }

    /// The nearest that a climber's soles come to `point`. Its hands stay on at the top, and its hips at the bottom.
    pub fn nearest(&self, config: &PlannerConfig, point: Vec3) -> Vec3 {
        let capsule = config.character.body.capsule;
        self.at(self.rise_of(point).min(self.height - capsule.height + capsule.radius).max(-0.5 * capsule.height))
    }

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
        let (offset, across) = match way {
            Way::Under => (-self.ahead * FOOT[0] * radius, FOOT[1]),
            Way::Ahead => (self.ahead * (DECK[0] * radius + self.thickness), DECK[1]),
            Way::Right => (right * DECK[0] * radius, DECK[1]),
            Way::Left => (-right * DECK[0] * radius, DECK[1]),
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
        let mut landings: Vec<_> =
            nearest.map(|&place| Landing { place, feet: grid.to_world(place.point), way }).collect();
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
            hit.is_none_or(|hit| hit.surface == self.ladder)
        };
        let (knees, climber) = (landing.feet + lift, self.beside(landing.feet) + lift);
        landing.way == Way::Under || is_clear(knees, climber - knees) && is_clear(climber, -2.0 * lift)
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
        link.with_speed(link.speed * if technique == Technique::ClimbDown { CAREFUL } else { 1.0 })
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

    /// Ends `link` by getting off at `landing`.
    pub fn leaving(&self, config: &PlannerConfig, link: Link, landing: &Landing) -> Link {
        let (capsule, rise) = (config.character.body.capsule, self.rise_of(landing.feet));
        let turn = match landing.way {
            Way::Under => self.at(rise.max(-0.5 * capsule.height) + capsule.radius),
            // A little over the deck, as its height is only known to a layer.
            Way::Right | Way::Left => landing.feet + self.up * 0.5 * capsule.radius,
            // These are climbed on to from below.
            Way::Ahead | Way::Behind => {
                let under = rise - capsule.height;
                let is_rising = self.rise_of(link.start) < rise;
                self.at(if is_rising { under.max(self.rise_of(link.start)) } else { under })
            }
        };
        let drop = if landing.way == Way::Under { (-rise - 0.5 * capsule.height).max(0.0) } else { 0.0 };
        let descends = !matches!(landing.way, Way::Ahead | Way::Behind);
        self.through(config, link, turn, landing.feet).with_descends(descends).with_drop(drop)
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
