//! The test harness: a character in a level, audited on every frame.

use crate::audit::{self, Fault, Support};
use crate::grapple::Grapple;
use crate::host::{Host, ParryHost};
use crate::keys::Hold;
use crate::level::Level;
use crate::oracle::Oracle;
use crate::space::Space;
use crate::symptoms::Symptoms;
use clamber::figure::LimbTargets;
use clamber::moves::CustomMove;
use clamber::{
    BehaviorTable, Character, CharacterConfig, CharacterInput, CharacterOutput, Event, Figure, FigureRig, FootIkConfig,
    Mode, Observed, Obstacle, Pose, SpatialQuery, SurfaceId, Vec3,
};
use std::cell::Cell;

/// The physics backend, coordinate space, frame rate and config that a scenario runs with.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    /// Loads a level into a backend, given the backend's units per metre.
    pub host: fn(&Level, f32) -> Box<dyn Host>,
    pub space: Space,
    pub hz: f32,
    /// In the scene's units.
    pub config: CharacterConfig,
    /// Whether a figure is posed on each frame, for [`Sample::limbs`].
    pub has_figure: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            host: ParryHost::boxed,
            space: Space::SAME,
            hz: 60.0,
            config: CharacterConfig::default(),
            has_figure: false,
        }
    }
}

impl Setup {
    /// This setup in scene space, in Unreal's axes and units, and in four random spaces.
    pub fn in_every_space(self) -> impl Iterator<Item = Self> {
        [Space::SAME, Space::UNREAL]
            .into_iter()
            .chain((1..=4).map(Space::random))
            .map(move |space| Self { space, ..self })
    }

    /// At another frame rate.
    #[must_use]
    pub fn at(self, hz: f32) -> Self {
        Self { hz, ..self }
    }

    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut CharacterConfig)) -> Self {
        change(&mut self.config);
        self
    }

    #[must_use]
    pub fn with_figure(self) -> Self {
        Self { has_figure: true, ..self }
    }

    /// No climbs, mantles or vaults.
    #[must_use]
    pub fn walking_only(self) -> Self {
        self.with(|config| {
            let entry = &mut config.climb.entry;
            [entry.climb, entry.mantle, entry.vault, entry.hang] = [clamber::Entry::Off; 4];
        })
    }

    /// A character with its soles at `feet`, facing -Z.
    pub fn spawn(&self, level: Level, feet: impl Into<Vec3>) -> Rig {
        let mut rig = self.load(level);
        rig.teleport(feet, Vec3::NEG_Z);
        rig
    }

    pub fn load(&self, level: Level) -> Rig {
        let character = Character::new(self.space.config(self.config), Vec3::ZERO).expect("a valid config");
        let CharacterConfig { body, climb, .. } = character.config();
        let figure = || Figure::new(FigureRig::from_sizes(&body.axes, &climb.limbs)?, FootIkConfig::default());
        Rig {
            figure: self.has_figure.then(figure).transpose().expect("valid sizes"),
            host: (self.host)(&Level::new(level.pieces.iter().map(|piece| self.space.piece(piece))), self.space.scale),
            oracle: Oracle::new(&level),
            now: Sample::new(&character.output(), &self.space, 0.0, 0),
            before: (character, CustomMove::new(Grapple)),
            setup: *self,
            level,
            character,
            behaviors: BehaviorTable::EMPTY,
            grapple: CustomMove::new(Grapple),
            faults: None,
            neighbors: Vec::new(),
            excess_rise: 0.0,
            symptoms: Symptoms::default(),
            has_up_changed: false,
        }
    }
}

/// One frame, in the scene's space.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub time: f64,
    pub mode: Mode,
    /// The visual root.
    pub feet: Vec3,
    /// The centres of the capsule's two end spheres.
    pub lower: Vec3,
    pub upper: Vec3,
    pub radius: f32,
    pub facing: Vec3,
    pub velocity: Vec3,
    pub up: Vec3,
    /// How many queries the update made.
    pub queries: u32,
    /// In the host's space.
    pub output: CharacterOutput,
    pub limbs: LimbTargets,
}

impl Sample {
    pub fn new(output: &CharacterOutput, space: &Space, time: f64, queries: u32) -> Self {
        let [lower, upper] = output.body.segment(&space.axes).map(|end| space.scene_point(end));
        Self {
            time,
            mode: output.mode,
            feet: space.scene_point(output.root.position),
            lower,
            upper,
            radius: output.body.capsule.radius / space.scale,
            facing: space.scene_direction(output.root.rotation * space.axes.forward()),
            velocity: space.scene_vector(output.body.velocity),
            up: space.scene_direction(output.body.up),
            queries,
            output: *output,
            limbs: LimbTargets::default(),
        }
    }

    pub fn center(&self) -> Vec3 {
        self.lower.midpoint(self.upper)
    }

    pub fn has(&self, event: Event) -> bool {
        self.output.events.contains(&event)
    }

    pub fn has_landed(&self) -> bool {
        self.output.events.iter().any(|event| matches!(event, Event::Landed { .. }))
    }
}

/// The modes that a run passed through, in order.
pub fn modes(frames: &[Sample]) -> Vec<Mode> {
    frames.chunk_by(|one, other| one.mode == other.mode).map(|run| run[0].mode).collect()
}

/// Another character's capsule, which is in the host's world but not in the level.
#[derive(Clone, Copy, Debug)]
pub struct Neighbor {
    pub surface: SurfaceId,
    pub center: Vec3,
    /// How far it moved in its last frame.
    pub shift: f32,
}

/// Maximum distance between the centres of two characters that may obstruct each other, in metres.
const NEIGHBOR_RANGE: f32 = 2.5;

pub struct Rig {
    pub setup: Setup,
    pub level: Level,
    pub host: Box<dyn Host>,
    pub oracle: Oracle,
    pub character: Character,
    figure: Option<Figure>,
    pub behaviors: BehaviorTable<'static>,
    pub grapple: CustomMove<Grapple>,
    pub now: Sample,
    /// The character and its custom move before the last update, for replaying it.
    pub before: (Character, CustomMove<Grapple>),
    /// Collected faults. With `None`, a fault panics instead.
    pub faults: Option<Vec<Fault>>,
    pub neighbors: Vec<Neighbor>,
    excess_rise: f32,
    symptoms: Symptoms,
    /// Whether the up axis has changed since the last frame.
    has_up_changed: bool,
}

impl std::fmt::Debug for Rig {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{:?} at {:.3} after {:.3} s at {} Hz",
            self.now.mode, self.now.feet, self.now.time, self.setup.hz
        )
    }
}

impl Rig {
    /// Calls `work` with the host's `SpatialQuery` adapter and the character.
    pub fn with_world<T>(&mut self, mut work: impl FnMut(&dyn SpatialQuery, &mut Character) -> T) -> T {
        let mut result = None;
        self.host.query(&mut |world| result = Some(work(world, &mut self.character)));
        result.expect("the host lends its adapter")
    }

    pub fn teleport(&mut self, feet: impl Into<Vec3>, facing: Vec3) -> Sample {
        let (space, feet) = (self.setup.space, feet.into());
        let output =
            self.with_world(|world, character| character.teleport(world, space.point(feet), space.direction(facing)));
        self.now = Sample::new(&output.expect("a valid teleport"), &space, self.now.time, 0);
        (self.excess_rise, self.symptoms) = (0.0, Symptoms::default());
        let checked = self.check_pose();
        self.report(checked);
        self.now
    }

    /// Replaces the character with a new one whose soles are at `feet`. Unlike a teleport, this makes no queries.
    pub fn begin_at(&mut self, feet: Vec3) {
        let space = self.setup.space;
        self.character = Character::new(self.character.config(), space.point(feet)).expect("a valid config");
        self.now = Sample::new(&self.character.output(), &space, self.now.time, 0);
    }

    /// Changes the direction opposite to gravity.
    pub fn set_up(&mut self, up: Vec3) {
        self.character.set_up(self.setup.space.direction(up)).expect("a unit vector");
        self.now = Sample::new(&self.character.output(), &self.setup.space, self.now.time, 0);
        self.has_up_changed = true;
    }

    fn support(&self) -> Support {
        let output = &self.now.output;
        let Some(surface) = output.climb.surface.or(output.ground.map(|ground| ground.surface)) else {
            return Support::Nothing;
        };
        if self.neighbors.iter().any(|other| other.surface == surface) {
            return Support::Character;
        }
        (0..self.level.pieces.len())
            .find(|&piece| self.host.surface_of(piece) == surface)
            .map_or(Support::Nothing, Support::Piece)
    }

    fn check_pose(&mut self) -> Result<(), Fault> {
        let support = self.support();
        audit::check_pose(&mut self.oracle, &self.level, &self.setup.config, &self.now, support)
    }

    /// The characters that are near enough to touch the body.
    pub fn company(&self) -> impl Iterator<Item = &Neighbor> {
        self.neighbors.iter().filter(|other| other.center.distance(self.now.center()) < NEIGHBOR_RANGE + other.shift)
    }

    pub fn remove(&mut self, piece: usize) {
        self.host.remove(piece);
        self.oracle.set_pose(piece, None);
    }

    pub fn report(&mut self, checked: Result<(), Fault>) {
        match (checked, &mut self.faults) {
            (Ok(()), _) => {}
            (Err(fault), Some(faults)) => faults.push(fault),
            (Err(fault), None) => panic!("{fault} ({} Hz)", self.setup.hz),
        }
    }

    /// One frame, with an input in the scene's space.
    pub fn step(&mut self, input: &CharacterInput) -> Sample {
        self.step_by(input, 1.0 / self.setup.hz)
    }

    pub fn step_by(&mut self, input: &CharacterInput, dt: f32) -> Sample {
        let (before, space) = (self.now, self.setup.space);
        let time = before.time + f64::from(dt.min(clamber::MAX_DT));
        let poses: Vec<_> = (0..self.level.pieces.len()).map(|piece| self.oracle.pose(piece)).collect();
        let (carry, shoved) = self.move_pieces(time, dt.min(clamber::MAX_DT));
        // A change of up rotates the capsule about its centre, which may put it half its height into a wall.
        let turned = f32::from(std::mem::take(&mut self.has_up_changed)) * 0.5 * self.setup.config.body.capsule.height;
        let shoved = shoved + turned + self.company().map(|other| 4.0 * other.shift + 0.02).sum::<f32>();
        let is_alone = self.company().next().is_none();
        let in_host = (input.with_movement(space.direction(input.movement)).with_look(space.direction(input.look)))
            .with_force(space.direction(input.force) * space.scale)
            .with_impulse(space.direction(input.impulse) * space.scale)
            .with_displacement(space.direction(input.displacement) * space.scale)
            .with_added_velocity(space.direction(input.added_velocity) * space.scale);
        self.before = (self.character, self.grapple);
        let (queries, behaviors, mut grapple) = (Cell::new(0), self.behaviors, self.grapple);
        let output = self.with_world(|world, character| {
            let counted = Observed::new(world, |_| queries.set(queries.get() + 1));
            character.update_with_moves(&counted, &behaviors, &mut [&mut grapple], &in_host, dt)
        });
        self.grapple = grapple;
        self.now = Sample::new(&output.expect("a valid update"), &space, time, queries.get());
        if let Some(mut figure) = self.figure {
            let input = self.now.output.figure_input();
            self.now.limbs = self.with_world(|world, _| figure.update(world, &input, dt)).expect("a valid frame").limbs;
            self.figure = Some(figure);
        }

        let excess_speed = (before.output.speed / space.scale - 7.0).max(0.0);
        let added_speed = input.impulse.length() + input.added_velocity.length();
        let pushed = shoved + input.displacement.length() + (added_speed + excess_speed * 1.5) * dt;
        let walkable_angle = self.setup.config.body.walkable_angle;
        let (config, frames) = (self.setup.config, [&before, &{ self.now }]);
        // An impulse, a jump cut, a push, or a ceiling met between sub-steps may stop a rise sooner than gravity would.
        let is_rise_cut = input.impulse != Vec3::ZERO || config.mover.jump_cut > 0.0 || dt > clamber::MAX_STEP;
        let deceleration =
            if is_rise_cut || shoved > 0.0 { f32::MAX } else { config.body.gravity + input.force.length() };
        let checked = (self.check_pose())
            .and(self.symptoms.check(&mut self.oracle, &config, input, frames, is_alone))
            .and(audit::check_landing(&before, &self.now, deceleration))
            .and(audit::check_motion(&before, &self.now, carry, pushed))
            .and(audit::check_rise(&mut self.excess_rise, [&before, &self.now], carry, shoved, walkable_angle));
        // Over a long frame the body may have gone round a corner, so the straight-line test proves nothing.
        let has_tunnelled =
            dt <= 0.06 && poses.into_iter().enumerate().any(|(piece, from)| self.has_crossed(&before, piece, from));
        self.report(if has_tunnelled { Err(Fault::new(&self.now, "tunnelled", "through a surface")) } else { checked });
        self.now
    }

    /// Whether the body's centre tunnelled through a piece, tested in that piece's frame. `from` is the piece's
    /// previous pose. A piece that crushes the body is allowed to pass through it.
    fn has_crossed(&mut self, before: &Sample, piece: usize, from: Option<Pose>) -> bool {
        let mut start = before.center();
        if let (true, Some(from), Some(to)) = (self.level.pieces[piece].moves(), from, self.oracle.pose(piece)) {
            if before.has(Event::Crushed) || self.now.has(Event::Crushed) {
                return false;
            }
            start = to.transform_point(from.inverse_transform_point(start));
        }
        self.oracle.crossing_of(piece, start, self.now.center()).is_some()
    }

    /// Advances the moving pieces to `time`. Returns the motion of the body's support, and an upper bound on how far
    /// other nearby pieces may have pushed or blocked the body.
    fn move_pieces(&mut self, time: f64, dt: f32) -> (Pose, f32) {
        let support = self.support();
        let (mut moves, mut carry, mut shoved) = (Vec::new(), Pose::IDENTITY, 0.0f32);
        let Sample { lower, upper, radius, .. } = self.now;
        let shift_by = |motion: Pose| motion.transform_point(lower.midpoint(upper)).distance(lower.midpoint(upper));
        let mut others = Vec::new();
        for (index, piece) in self.level.pieces.iter().enumerate() {
            let Some(from) = self.oracle.pose(index) else { continue };
            let to = piece.moves().then(|| piece.pose_at(time));
            let motion = to.map_or(Pose::IDENTITY, |to| to * from.inverse());
            if support == Support::Piece(index) {
                carry = motion;
            } else {
                others.push((index, shift_by(motion)));
            }
            moves.extend(to.map(|to| (index, to)));
        }
        let (carried, mut held_back) = (shift_by(carry), 0.0);
        for (index, shift) in others.into_iter().filter(|&(_, shift)| shift + carried > 0.0) {
            let range = radius + 0.1 + shift + carried;
            if self.oracle.distance_to(index, lower, upper, range) < range {
                shoved += if shift > 0.0 { 4.0 * shift + 0.02 } else { 0.0 };
                held_back = carried;
            }
        }
        for (index, pose) in &mut moves {
            self.oracle.set_pose(*index, Some(*pose));
            *pose = self.setup.space.pose(*pose);
        }
        self.host.step(&moves, dt);
        (carry, shoved + held_back)
    }

    /// Repeats one input.
    pub fn run(&mut self, seconds: f32, input: CharacterInput) -> Vec<Sample> {
        (0..(seconds * self.setup.hz).round() as u32).map(|_| self.step(&input)).collect()
    }

    /// Plays holds such as `1:w 0.5:wj`.
    pub fn play(&mut self, script: &str) -> Vec<Sample> {
        let hz = self.setup.hz;
        Hold::script(script).into_iter().flat_map(|hold| hold.inputs(hz)).map(|input| self.step(&input)).collect()
    }

    /// Plays one hold until `is_done`, and fails if it runs out first.
    #[track_caller]
    pub fn until(&mut self, hold: &str, is_done: impl Fn(&Sample) -> bool) -> Vec<Sample> {
        let mut frames = Vec::new();
        for input in hold.parse::<Hold>().expect("a valid hold").inputs(self.setup.hz) {
            frames.push(self.step(&input));
            if is_done(&self.now) {
                return frames;
            }
        }
        panic!(
            "never got there with {hold}: {:?}, then {self:?}, refused as {:?}",
            modes(&frames),
            self.now.output.climb.refusal
        );
    }

    #[track_caller]
    pub fn until_mode(&mut self, hold: &str, mode: Mode) -> Vec<Sample> {
        self.until(hold, |frame| frame.mode == mode)
    }

    /// Measures the obstacle within `max_distance` metres toward -Z. The result's lengths are in host units.
    pub fn measure(&mut self, max_distance: f32) -> Option<Obstacle> {
        let (space, body) = (self.setup.space, self.now.output.body);
        let measured = self.with_world(|world, character| {
            character.climber().measure(world, &body, space.direction(Vec3::NEG_Z), max_distance * space.scale)
        });
        measured.expect("a valid measurement")
    }
}
