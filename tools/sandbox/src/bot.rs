//! A seeded player who seeks out walls and mashes every key.

use crate::audit::{self, Fault};
use crate::errand::Errand;
use crate::keys::{Hold, Keys};
use crate::rig::{Rig, Sample};
use crate::{Level, Random};
use clamber::reexports::glam::IVec3;
use clamber::{AnimationSet, CharacterInput, Event, FigureRig, Mode, OneShot, Vec2, Vec3};
use fastrand::Rng;
use std::collections::HashSet;
use std::f32::consts::FRAC_PI_4;

/// Seconds between respawns.
const LIFETIME: f64 = 30.0;
/// Seconds that the body may stay in one place before the bot checks that it is not trapped.
const STUCK_TIME: f64 = 2.5;
/// How far the body must move to count as not stuck, in metres.
const ESCAPE_DISTANCE: f32 = 0.8;
/// Range within which the bot steers at a ladder or another character, in metres.
const AIM_RANGE: f32 = 7.0;
/// With gravity turned, the bot respawns once it is this many metres from its spawn point.
const MAX_DRIFT: f32 = 150.0;
/// Each button, followed by the probability that it is held in any mode.
const BUTTON_CHANCES: &str = "r.05 g.03 j.03 x.01 c.02 k.06";

/// What the bot did on one frame.
#[derive(Clone, Copy, Debug)]
pub enum Turn {
    Respawned,
    Played(CharacterInput),
}

/// A walkable triangle, in its piece's local space.
#[derive(Clone, Copy, Debug)]
struct Floor {
    piece: usize,
    corners: [Vec3; 3],
    /// Cumulative weight up to and including this triangle, for weighted sampling.
    total: f32,
}

#[derive(Clone, Debug)]
pub struct Bot {
    rng: Rng,
    floors: Vec<Floor>,
    lowest: f32,
    is_level_static: bool,
    /// Whether another character has come near since the keys last changed.
    had_neighbor: bool,
    pub keys: Keys,
    /// If set, the bot randomly adds wind, impulses, extra jumps and grappling hook shots.
    pub weather: Option<Rng>,
    wind: Vec3,
    /// If set, the bot sometimes lets the pilot take the body over a link ahead of it.
    pub errands: Option<Rng>,
    errand: Option<Errand>,
    /// If set, the bot sometimes turns gravity, and sometimes respawns high in the air.
    pub upheaval: Option<Rng>,
    /// If set, the bot sometimes plays a one-shot clip from this set on this skeleton, with root motion.
    pub repertoire: Option<(Rng, AnimationSet<'static>, FigureRig)>,
    pub one_shot: OneShot,
    /// `movement` and `wall_movement` inputs that override the keys, to steer at a target.
    aim: Option<(Vec3, Vec2)>,
    /// Jitter found by [`audit::check_jitter`].
    pub tremors: Vec<Fault>,
    hold_until: f64,
    spawn_time: Option<f64>,
    spawn_point: Vec3,
    /// The frames since the keys last changed.
    steady_frames: Vec<Sample>,
    /// Position and time at the last check for being stuck.
    progress: (Vec3, f64),
}

impl Bot {
    pub fn new(level: &Level, seed: u64) -> Self {
        let (mut floors, mut total, mut lowest) = (Vec::new(), 0.0, f32::MAX);
        for (index, piece) in level.pieces.iter().enumerate().filter(|(_, piece)| piece.water.is_none()) {
            for corners in piece.to_mesh().corners() {
                let [a, b, c] = corners.map(|corner| piece.pose.transform_point(corner));
                lowest = lowest.min(a.min(b).min(c).y);
                let normal = (b - a).cross(c - a);
                if normal.normalize_or_zero().y.abs() > 0.7 {
                    // Weight by √area, so that one huge floor does not take every spawn.
                    total += normal.length().sqrt();
                    floors.push(Floor { piece: index, corners, total });
                }
            }
        }
        Self {
            rng: Rng::with_seed(seed),
            floors,
            lowest,
            is_level_static: !level.pieces.iter().any(|piece| piece.moves()),
            had_neighbor: false,
            keys: Keys::default(),
            weather: None,
            wind: Vec3::ZERO,
            errands: None,
            errand: None,
            upheaval: None,
            repertoire: None,
            one_shot: OneShot::default(),
            aim: None,
            tremors: Vec::new(),
            hold_until: 0.0,
            spawn_time: None,
            spawn_point: Vec3::ZERO,
            steady_frames: Vec::new(),
            progress: (Vec3::ZERO, 0.0),
        }
    }

    /// Starts from where the rig already is, rather than with a respawn.
    pub fn start_here(&mut self, rig: &Rig) {
        (self.spawn_time, self.progress) = (Some(rig.now.time), (rig.now.center(), rig.now.time));
        self.spawn_point = rig.now.center();
    }

    /// Plays one frame, or respawns. It fails only if the level has nowhere to stand.
    pub fn play(&mut self, rig: &mut Rig, dt: f32) -> Result<Turn, &'static str> {
        let now = rig.now;
        let is_lost =
            now.feet.y < self.lowest - 5.0 || (now.up.y < 0.99 && now.feet.distance(self.spawn_point) > MAX_DRIFT);
        if self.spawn_time.is_none_or(|spawn_time| now.time - spawn_time >= LIFETIME || is_lost) {
            self.check_steady_frames(rig);
            let mut feet =
                self.find_spot_near_a_wall(rig).ok_or("the level has no walkable spot with room for the body")?;
            if let Some(rng) = &mut self.upheaval {
                rig.set_up(Vec3::Y);
                let sky = feet + Vec3::Y * rng.between(5.0, 70.0);
                let is_open = rig.oracle.first_crossing(feet, sky, |_| true).is_none();
                feet = if rng.u8(..4) == 0 && is_open && has_room(rig, sky) { sky } else { feet };
            }
            rig.now.time += if self.spawn_time.is_some() { f64::from(dt) } else { 0.0 };
            rig.teleport(feet, Vec3::NEG_Z);
            self.start_here(rig);
            (self.hold_until, self.errand) = (0.0, None);
            return Ok(Turn::Respawned);
        }
        if let Some(input) = self.run_errand(rig, dt) {
            return Ok(Turn::Played(input));
        }
        let took_hold = now.has(Event::Began(clamber::Move::Climb)) && self.rng.u8(..10) < 7;
        // Like a player, it pushes at a dead end for a second and then tries something else.
        let second_ago = self.steady_frames.iter().rev().find(|frame| now.time - frame.time >= 1.0);
        let is_stalled = second_ago.is_some_and(|then| then.center().distance(now.center()) < 0.05);
        let keys_changed = now.time >= self.hold_until || took_hold || is_stalled;
        if keys_changed {
            self.check_steady_frames(rig);
            let hold = self.choose_keys(rig);
            (self.keys, self.hold_until) = (hold.keys, now.time + f64::from(hold.seconds));
            self.aim = self.choose_aim(rig);
            self.turn_gravity(rig);
        }
        let mut input = self.keys.input(keys_changed);
        if let Some((movement, wall_movement)) = self.aim {
            (input.movement, input.wall_movement) = (movement, wall_movement);
        }
        if let Some(rng) = self.weather.as_mut().filter(|_| keys_changed) {
            self.wind = if rng.u8(..5) == 0 { rng.direction() * rng.between(0.0, 15.0) } else { Vec3::ZERO };
            input.impulse = if rng.u8(..15) == 0 { rng.direction() * rng.between(0.0, 10.0) } else { Vec3::ZERO };
            input.let_go |= input.impulse != Vec3::ZERO && rng.bool();
            input.triggers = if rng.u8(..20) == 0 { crate::grapple::TRIGGER } else { 0 };
            input.jump |= rig.now.mode == Mode::Ground && rng.u8(..4) == 0;
        }
        input.force = self.wind;
        let input = self.update_one_shot(rig, input, keys_changed, dt);
        self.steady_frames.push(rig.step_by(&input, dt));
        // Another character is a moving obstacle, which rules out the flicker and jitter checks.
        self.had_neighbor |= rig.company().next().is_some();
        self.check_not_trapped(rig);
        Ok(Turn::Played(input))
    }

    fn update_one_shot(&mut self, rig: &mut Rig, input: CharacterInput, keys_changed: bool, dt: f32) -> CharacterInput {
        let Some((rng, set, skeleton)) = &mut self.repertoire else { return input };
        let (clip, count) = (rng.usize(..4 * set.clips().count()), set.clips().count());
        if keys_changed && clip < count {
            self.one_shot =
                OneShot::DEFAULT.with_clip(clip as u32).with_upper_body(rng.bool()).with_speed(rng.between(0.5, 2.0));
        }
        let played =
            self.one_shot.update(set, skeleton, &rig.now.output.root, rig.now.mode, dt).expect("a valid frame");
        if played.is_full_body {
            // Root motion is moving the body, so the input is not constant.
            self.check_steady_frames(rig);
        }
        input.with_one_shot(played)
    }

    fn run_errand(&mut self, rig: &mut Rig, dt: f32) -> Option<CharacterInput> {
        let (now, rng) = (rig.now, self.errands.as_mut()?);
        if self.errand.is_none()
            && now.mode == Mode::Ground
            && now.up.y > 0.99
            && now.time >= self.hold_until
            && rng.u8(..4) == 0
        {
            self.check_steady_frames(rig);
            self.errand = Errand::find(rig, now.feet, now.facing);
        }
        let input = self.errand.as_mut().and_then(|errand| errand.input(rig, dt));
        match input {
            Some(input) => self.progress = (rig.step_by(&input, dt).center(), now.time),
            None => self.errand = None,
        }
        input
    }

    fn check_steady_frames(&mut self, rig: &mut Rig) {
        if self.is_level_static && !self.had_neighbor {
            rig.report(audit::check_flicker(&self.steady_frames, &rig.setup.config.body));
            self.tremors.extend(audit::check_jitter(&self.steady_frames).err());
        }
        self.steady_frames.clear();
        self.had_neighbor = false;
    }

    /// Sometimes aims at the nearest ladder or character, which eight-way key input would seldom hit.
    fn choose_aim(&mut self, rig: &Rig) -> Option<(Vec3, Vec2)> {
        let ladders = (0..rig.level.pieces.len()).filter(|&piece| rig.level.pieces[piece].is_ladder);
        let places = ladders.filter_map(|piece| Some(rig.oracle.pose(piece)?.position));
        let directions =
            places.chain(rig.neighbors.iter().map(|other| other.center)).map(|at| (at - rig.now.feet).with_y(0.0));
        let direction = directions
            .min_by(|one, other| one.length().total_cmp(&other.length()))
            .filter(|direction| direction.length() < AIM_RANGE)?;
        let is_free = matches!(rig.now.mode, Mode::Ground | Mode::Air | Mode::Swim);
        let stick = [Vec2::Y, Vec2::Y, Vec2::Y, Vec2::Y, Vec2::NEG_Y, Vec2::ZERO, Vec2::X][self.rng.usize(..7)];
        (is_free && self.rng.u8(..4) == 0).then_some((direction.try_normalize()?, stick))
    }

    /// Occasionally turns gravity. Once turned, it is restored with probability 1/2 at each change of keys.
    fn turn_gravity(&mut self, rig: &mut Rig) {
        let Some(rng) = &mut self.upheaval else { return };
        let is_turned = rig.now.up.y < 0.99;
        if rng.u8(..if is_turned { 2 } else { 20 }) == 0 {
            rig.set_up([Vec3::Y, Vec3::NEG_Y, rng.direction()][if is_turned { 0 } else { rng.usize(1..3) }]);
        }
    }

    /// Prefers spawn points near a wall, so that little time is spent in open ground.
    fn find_spot_near_a_wall(&mut self, rig: &mut Rig) -> Option<Vec3> {
        for _ in 0..4 {
            let feet = self.find_spot(rig)?;
            if walls_around(rig, feet + Vec3::Y).any(|(_, distance)| distance < 10.0) {
                return Some(feet);
            }
        }
        self.find_spot(rig)
    }

    fn find_spot(&mut self, rig: &mut Rig) -> Option<Vec3> {
        let total = self.floors.last()?.total;
        (0..2000).find_map(|_| {
            let pick = self.rng.between(0.0, total);
            let floor = self.floors[self.floors.partition_point(|floor| floor.total < pick).min(self.floors.len() - 1)];
            let pose = rig.oracle.pose(floor.piece)?;
            let [a, b, c] = floor.corners.map(|corner| pose.transform_point(corner));
            let (u, v) = (self.rng.f32(), self.rng.f32());
            let feet = a + (b - a) * u.min(v) + (c - a) * (1.0 - u.max(v));
            let is_fit = has_room(rig, feet + Vec3::Y * 0.25) && rig.oracle.height_over_ground(feet, 0.1).is_some();
            is_fit.then_some(feet + Vec3::Y * 0.25)
        })
    }

    fn choose_keys(&mut self, rig: &mut Rig) -> Hold {
        let pick = |rng: &mut Rng, options: &str| {
            let options: Vec<&str> = options.split(' ').collect();
            options[rng.u32(..options.len() as u32) as usize].parse::<Keys>().unwrap_or_default()
        };
        let (mut keys, extras, longest) = match rig.now.mode {
            Mode::Climb | Mode::Ladder | Mode::Reach => {
                (pick(&mut self.rng, "w w w w w w w w wa wd wa wd a d a d s sa sd -"), "g.12 j.2 x.04 c.03", 3.0)
            }
            Mode::Hang => (pick(&mut self.rng, "a d a d a d w w s -"), "g.4 j.1 x.06 c.06", 2.0),
            Mode::Swim => (pick(&mut self.rng, "w a s d wa wd sa sd -"), "r.4 k.3 j.25 g.15 x.02 c.05", 2.5),
            _ => match self.nearest_wall(rig).filter(|_| self.rng.u8(..10) < 8) {
                Some(direction) => (Keys::toward(direction), "r.5 g.15 j.25 x.02 c.08", 1.5),
                None => (pick(&mut self.rng, "w w w a a d d s s wa wa wd wd sa sd -"), "r.4 g.15 j.25 x.02 c.25", 1.2),
            },
        };
        for extra in extras.split(' ').chain(BUTTON_CHANCES.split(' ')) {
            let (key, chance) = extra.split_at(1);
            if self.rng.f32() < chance.parse().unwrap_or(0.0) {
                keys = key.chars().fold(keys, Keys::with);
            }
        }
        let is_mashing = self.rng.u8(..10) < 3;
        Hold {
            keys,
            seconds: if is_mashing { self.rng.between(0.02, 0.2) } else { self.rng.between(0.2 * longest, longest) },
        }
    }

    fn nearest_wall(&mut self, rig: &mut Rig) -> Option<Vec3> {
        let eye = rig.now.center() + Vec3::Y * self.rng.between(-0.3, 0.9);
        let seen = walls_around(rig, eye)
            .map(|(direction, distance)| (direction, (distance + 1.0) * self.rng.between(1.0, 2.5)));
        seen.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(direction, _)| direction)
    }

    /// If the body has not moved for a while, checks that some input gets a copy of it away within two seconds.
    fn check_not_trapped(&mut self, rig: &mut Rig) {
        let now = rig.now;
        let has_moved = now.center().distance(self.progress.0) > ESCAPE_DISTANCE;
        if has_moved || now.time - self.progress.1 > STUCK_TIME {
            self.progress = (now.center(), now.time);
            // The trial inputs assume that +Y is up.
            let can_test = self.is_level_static && now.up.y > 0.99 && rig.company().next().is_none();
            if !has_moved && can_test && !can_get_away(rig) && !is_walled_in(rig, self.spawn_point) {
                rig.report(Err(Fault::new(&now, "trapped", "no input frees it")));
            }
        }
    }
}

fn has_room(rig: &mut Rig, feet: Vec3) -> bool {
    let capsule = rig.setup.config.body.capsule;
    let (lower, upper) = (feet + Vec3::Y * capsule.radius, feet + Vec3::Y * (capsule.height - capsule.radius));
    rig.oracle.distance(lower, upper, 1.0) > capsule.radius + 0.05
        && rig.neighbors.iter().all(|other| other.center.distance(lower.midpoint(upper)) > capsule.height)
}

/// For each of the eight key directions that has a wall (45° or steeper) in it: the direction and the distance.
fn walls_around(rig: &mut Rig, eye: Vec3) -> impl Iterator<Item = (Vec3, f32)> {
    const RAY_LENGTH: f32 = 25.0;
    (0..8).filter_map(move |eighth| {
        let direction = Vec3::new((eighth as f32 * FRAC_PI_4).cos(), 0.0, (eighth as f32 * FRAC_PI_4).sin());
        let mut look = |from: Vec3| {
            rig.oracle.first_crossing(from, from + direction * RAY_LENGTH, |_| true).map(|t| t * RAY_LENGTH)
        };
        let distance = look(eye)?;
        (look(eye + Vec3::Y * 0.1)? < distance + 0.1).then_some((direction, distance))
    })
}

/// Whether the geometry encloses `center`: a flood fill with a capsule 5 cm smaller in radius cannot get 2 ×
/// `ESCAPE_DISTANCE` away. Overlapping rocks make such pockets, and the bot can spawn in one.
fn is_walled_in(rig: &mut Rig, center: Vec3) -> bool {
    const CELL: f32 = 0.05;
    let capsule = rig.setup.config.body.capsule;
    let (mut seen, mut open) = (HashSet::from([IVec3::ZERO]), vec![IVec3::ZERO]);
    while let Some(cell) = open.pop() {
        let (at, half) = (center + cell.as_vec3() * CELL, Vec3::Y * capsule.half_segment());
        if rig.oracle.distance(at - half, at + half, capsule.radius) < capsule.radius - CELL {
            continue;
        }
        if at.distance(center) > 2.0 * ESCAPE_DISTANCE {
            return false;
        }
        open.extend(
            IVec3::AXES.into_iter().flat_map(|axis| [cell + axis, cell - axis]).filter(|&next| seen.insert(next)),
        );
    }
    true
}

fn can_get_away(rig: &mut Rig) -> bool {
    let (hz, space, start) = (rig.setup.hz, rig.setup.space, rig.now.center());
    let directions = ["w", "s", "a", "d", "wa", "wd", "sa", "sd"];
    // With stamina enabled, also try resting first.
    let rests = ["", "4:-"].into_iter().take(1 + usize::from(rig.setup.config.climb.stamina.enabled));
    let presses = rests.flat_map(|rest| ["", "j", "c", "x", "k"].map(|press| (rest, press)));
    let mut tries =
        presses.flat_map(|(rest, press)| directions.map(|direction| format!("{rest} 2:{direction}{press}")));
    tries.any(|hold| {
        rig.with_world(|world, character| {
            let mut copy = *character;
            Hold::script(&hold).into_iter().flat_map(|hold| hold.inputs(hz)).any(|input| {
                let output = copy.update(world, &input.with_movement(space.direction(input.movement)), 1.0 / hz);
                output
                    .is_ok_and(|output| space.scene_point(output.body.pose.position).distance(start) > ESCAPE_DISTANCE)
            })
        })
    })
}

#[test]
fn only_a_closed_cell_is_walled_in() {
    use crate::level::{Mesh, Piece};
    let cell = Piece::mesh(Mesh::cuboid(Vec3::new(0.6, 1.1, 0.6))).shifted([0.0, 1.0, 0.0]);
    let open_topped = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]
        .map(|[x, z]| Piece::block([-0.5, 0.0, -0.5], [0.5, 9.0, 0.5]).shifted([x, 0.0, z]));
    for (pieces, expected) in [(vec![cell], true), (open_topped.to_vec(), false)] {
        let mut rig = crate::Setup::default().spawn(Level::on_floor(pieces), Vec3::ZERO);
        assert_eq!(is_walled_in(&mut rig, Vec3::Y * 0.92), expected);
    }
}
