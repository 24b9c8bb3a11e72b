//! Whole levels: every link is replayed, and the planner must reach wherever the roaming bot did.
//!
//! `--nocapture` prints the figures, and each miss.

use crate::common::{bake, go, put};
use clamber::pilot::{Pilot, PilotStatus};
use clamber::{Mode, Vec3};
use clamber_planner::{Navigation, Planner};
use fastrand::Rng;
use testbed::bot::{Bot, Turn};
use testbed::errand::Errand;
use testbed::{Level, Piece, Random, Rig, Setup, generated, obj, town};

#[derive(Clone, Copy, Default)]
struct Tally {
    arrived: usize,
    tried: usize,
}

impl Tally {
    fn count(&mut self, has_arrived: bool) {
        self.arrived += usize::from(has_arrived);
        self.tried += 1;
    }

    fn plus(self, other: Self) -> Self {
        Self { arrived: self.arrived + other.arrived, tried: self.tried + other.tried }
    }

    fn is_at_least(self, percent: usize) -> bool {
        self.tried > 0 && 100 * self.arrived >= percent * self.tried
    }
}

fn play_links(rig: &mut Rig, planner: &Planner, rng: &mut Rng) -> Tally {
    let mut tally = Tally::default();
    for (link, hz) in planner.links().iter().flat_map(|link| [(link, 30.0), (link, 144.0)]) {
        let across = |rng: &mut Rng| rng.direction().with_y(0.0).normalize_or(Vec3::X);
        rig.setup.hz = hz;
        put(rig, link.start + across(rng) * 0.2 * rng.f32().sqrt(), across(rng));
        let (from, status) = (rig.now.feet, Errand { link: *link, pilot: Pilot::default() }.run(rig));
        let has_arrived = status == PilotStatus::Arrived && rig.now.feet.distance(link.end) <= 0.5;
        if !has_arrived {
            println!("  link at {hz} Hz from {from}: {status:?} at {}: {link:?}", rig.now.feet);
        }
        tally.count(has_arrived);
    }
    tally
}

/// The bot's ground positions, in order. A respawn, a push or a custom move starts a new stretch, as the planner can
/// use none of them.
fn roam(rig: &mut Rig, seed: u64, seconds: f32) -> Vec<Vec<Vec3>> {
    let (mut bot, mut stretches, dt) = (Bot::new(&rig.level, seed), vec![Vec::<Vec3>::new()], 1.0 / rig.setup.hz);
    let mut is_helped = false;
    for _ in 0..(seconds / dt) as u32 {
        is_helped |= match bot.play(rig, dt).unwrap() {
            Turn::Respawned => true,
            Turn::Played(input) => input.impulse + input.force != Vec3::ZERO || rig.now.mode == Mode::Custom,
        };
        if rig.now.mode == Mode::Ground {
            if std::mem::take(&mut is_helped) {
                stretches.push(Vec::new());
            }
            let places = stretches.last_mut().unwrap();
            if places.last().is_none_or(|last| last.distance(rig.now.feet) > 2.0) {
                places.push(rig.now.feet);
            }
        }
    }
    stretches.retain(|places| places.len() >= 2);
    stretches
}

fn play_pairs(rig: &mut Rig, planner: &Planner, rng: &mut Rng, count: usize) -> Tally {
    rig.setup.hz = 60.0;
    let stretches: Vec<_> = (0..4).flat_map(|_| roam(rig, rng.u64(..), 150.0)).collect();
    let mut tally = Tally::default();
    for places in stretches.iter().cycle().take(count) {
        let first = rng.usize(..places.len() - 1);
        let (from, to) = (places[first], places[rng.usize(first + 1..places.len())]);
        put(rig, from, Vec3::NEG_Z);
        let (status, _) = go(rig, planner, to);
        let has_arrived =
            status == Navigation::Arrived && rig.now.mode == Mode::Ground && rig.now.feet.distance(to) <= 0.5;
        if !has_arrived {
            println!("  from {from} to {to}: {status:?} at {}", rig.now.feet);
        }
        tally.count(has_arrived);
    }
    tally
}

/// Asserts success rates pooled over `levels`. The rig panics on any fault: an overlap, a pop, or tunnelling.
fn check(levels: impl IntoIterator<Item = (String, Level)>, pair_count: usize) {
    let (mut all_links, mut all_pairs) = (Tally::default(), Tally::default());
    for (name, level) in levels {
        let (setup, mut rng) = (Setup::default(), Rng::with_seed(1));
        let planner = bake(&setup, &level);
        assert_eq!(planner.skipped().next(), None);
        let mut rig = setup.load(level);
        let links = play_links(&mut rig, &planner, &mut rng);
        let pairs = play_pairs(&mut rig, &planner, &mut rng, pair_count);
        println!("{name}: links {} of {}, pairs {} of {}", links.arrived, links.tried, pairs.arrived, pairs.tried);
        (all_links, all_pairs) = (all_links.plus(links), all_pairs.plus(pairs));
    }
    assert!(all_links.is_at_least(99) && all_pairs.is_at_least(95));
}

fn load(folder: &str, name: &str) -> (String, Level) {
    let path = testbed::data_path(&format!("{folder}/{name}.obj")).expect("CLAMBER_DATA is set");
    (name.into(), obj::load_level(&path).unwrap())
}

fn building(name: &str) -> (String, Level) {
    on_a_floor(load("buildings", name))
}

fn on_a_floor((name, mut level): (String, Level)) -> (String, Level) {
    let half_extent =
        level.triangles().as_flattened().iter().map(|corner| corner.x.abs().max(corner.z.abs())).fold(0.0, f32::max);
    level.pieces.push(Piece::floor(half_extent + 3.0));
    (name, level)
}

#[test]
fn a_street_of_houses() {
    check([("street".into(), town::street(1))], 60);
}

#[test]
#[ignore = "takes half a minute"]
fn a_town() {
    check([("town".into(), town::town(2, 42.0))], 200);
}

#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn real_levels() {
    for name in ["nav_test", "dungeon", "gym", "undulating"] {
        check([load("levels", name)], 200);
    }
}

#[test]
#[ignore = "needs the buildings in CLAMBER_DATA"]
fn real_buildings() {
    check(["church", "city_a", "city_d", "city_g", "home_a", "home_b", "tavern", "tower"].map(building), 200);
}

/// Nothing was tuned to these.
#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn levels_that_were_held_out() {
    let stairs = load("levels", "stairs");
    check(
        [stairs, ("another town".into(), town::town(7, 42.0)), ("boulders".into(), generated::boulder_field(3))],
        200,
    );
}

/// Tested alone, as so small a level could fail unnoticed in a pooled rate. It is played at its authored size, and
/// scaled to human size on a floor.
#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn stairs_alone() {
    let mesh = obj::load(&testbed::data_path("levels/stairs.obj").expect("CLAMBER_DATA is set")).unwrap();
    let small = on_a_floor(("small stairs".into(), Level::new([Piece::mesh(mesh.scaled(0.35))])));
    check([load("levels", "stairs"), small], 200);
}
