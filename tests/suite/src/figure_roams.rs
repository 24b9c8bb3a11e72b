//! The figure's limits in each mode, over the bot's roams.

use clamber::Mode;
use testbed::posing::roams;
use testbed::{Level, assert_near, data_path, generated, obj, town};

/// One roam climbs only a dozen walls, so its percentages vary widely between seeds.
const SEEDS: [u64; 4] = [1, 2, 3, 4];
const SECONDS: f64 = 300.0;

/// A mode, and percentages of its frames: `[max with a bone through the level, min with a hand on it, max levitating]`.
type Limit = (Mode, [f32; 3]);

/// Limits for every level. Crouching in the air or glancing off a slope takes the figure off its parabola, which counts
/// as levitating.
const ANYWHERE: [Limit; 3] =
    [(Mode::Ground, [1.0, 0.0, 1.0]), (Mode::Air, [1.0, 0.0, 2.0]), (Mode::Climb, [1.0, 90.0, 1.0])];

fn check(levels: [&dyn Fn(u64) -> Level; 2], limits: [Limit; 3]) {
    let all = levels.into_iter().flat_map(|level| SEEDS.map(|seed| (level(seed), seed)));
    let pooled = roams(all, SECONDS, |posed| {
        assert_near!(posed.legs[0][0].distance(posed.legs[0][1]), 0.415f32.hypot(0.04), 1e-3);
        assert_near!(posed.arms[1][1].distance(posed.arms[1][2]), 0.27, 1e-3);
    });
    let (all, minutes) = (pooled.of(|_| true), (levels.len() * SEEDS.len()) as f64 * SECONDS / 60.0);
    assert!(all.knee_bend <= 150.0 && all.cutting <= 0.01 && f64::from(all.snaps) <= minutes, "{all:?}");
    for (mode, limits) in ANYWHERE.into_iter().chain(limits) {
        let (found, [cutting, handed, levitating]) = (pooled.of(|it| it == mode), limits.map(|it| it / 100.0));
        let is_within = found.cutting <= cutting && found.handed >= handed && found.levitating <= levitating;
        assert!(found.frames > 1000 && is_within, "{mode:?}: {found:?}");
    }
}

#[test]
fn on_rocks_and_in_a_town_bones_keep_out_of_the_level_and_hands_keep_to_it() {
    // Knees catch on sills and jambs, and a body that crosses a ridge over an eave has nothing in reach.
    let limits = [(Mode::Hang, [2.0, 90.0, 1.0]), (Mode::Reach, [1.5, 65.0, 3.5]), (Mode::Mantle, [1.5, 50.0, 1.0])];
    check([&generated::boulder_field, &town::street], limits);
}

#[test]
#[ignore = "needs the levels in CLAMBER_DATA"]
fn in_real_levels_bones_keep_out_of_the_level_and_hands_keep_to_it() {
    let load = |name: &str| obj::load_level(&data_path(&format!("levels/{name}.obj")).unwrap()).unwrap();
    // The gym's slabs overhang, and hands that come from under one are late.
    let limits = [(Mode::Hang, [1.0, 90.0, 1.0]), (Mode::Reach, [1.0, 65.0, 1.0]), (Mode::Mantle, [1.0, 50.0, 2.0])];
    check([&|_| load("gym"), &|_| load("dungeon")], limits);
}
