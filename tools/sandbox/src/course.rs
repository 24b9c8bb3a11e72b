//! The built-in course: a row of stations, one for each thing that a character can do.

use crate::generated::{boulder, pillar, terrain};
use crate::level::{Level, Piece, stairs};
use crate::town::{balcony, extruded, ladder, pierced, street};
use clamber::{Allows, CharacterConfig, Mode, Vec3};

const SPACING: f32 = 10.0;
/// The station that a game hangs its own cable from.
pub const ZIP_LINE: &str = "zip line: jump and grab";
pub const TOWN: &str = "town";

/// The default config, plus wall running, which is off by default.
pub fn config() -> CharacterConfig {
    let mut config = CharacterConfig::default();
    config.climb.wall_run.run = true;
    config
}

#[derive(Clone, Debug)]
pub struct Station {
    pub name: &'static str,
    /// Where the tour puts the character, facing -Z.
    pub start: Vec3,
    /// The key script that the tour then plays: see [`Hold`](crate::keys::Hold).
    pub script: &'static str,
    /// The modes that the script is expected to pass through, in order.
    pub modes: &'static [Mode],
    pub pieces: Vec<Piece>,
}

pub fn stations() -> Vec<Station> {
    use Mode::{Air, Climb, Ground, Hang, Ladder, Mantle, Reach, Swim, Vault, WallRun};
    let station = |name, script, modes, pieces: Vec<Piece>| Station { name, start: Vec3::Z, script, modes, pieces };
    let fence = |z: f32, height: f32| Piece::block([-3.0, 0.0, z - 0.2], [3.0, height, z]);
    let bumps = |x: f32, z: f32| {
        (0.12 * (2.3 * x).sin() * (2.9 * z).cos() + 0.15) * (4.0 - x.abs().max(z.abs())).min(1.0) - 0.01
    };
    let solid = |outline: &[[f32; 2]]| extruded(4.0, &outline.iter().rev().copied().collect::<Vec<_>>());
    let trim = |y: f32| Piece::block([-4.0, y, -1.0], [4.0, y + 0.15, -0.88]);
    let rock = Piece::mesh(boulder(&mut fastrand::Rng::with_seed(4), Vec3::new(3.2, 4.0, 3.2), 0.06))
        .shifted([0.0, 0.5, -4.5]);
    let overhang = [Piece::wall(2.5, 4.0), solid(&[[-1.0, 2.5], [0.4, 4.5], [-5.0, 4.5], [-5.0, 2.5]])];
    let jut = |y: f32, depth: f32| Piece::block([-4.0, y, -1.0], [4.0, y + 0.2, depth - 1.0]);
    let pool = vec![
        Piece::water([-3.0, 0.0, -7.0], [3.0, 2.7, -2.0]),
        Piece::block([-4.0, 0.0, -2.0], [4.0, 3.0, 0.0]),
        Piece::block([-4.0, 0.0, -14.0], [4.0, 3.0, -7.0]),
        Piece::block([-4.0, 0.0, -7.0], [-3.0, 3.0, -2.0]),
        Piece::block([3.0, 0.0, -7.0], [4.0, 3.0, -2.0]),
    ];

    // The street without its floor piece, shifted by one station because it is three stations wide.
    let houses = street(1).pieces.into_iter().skip(1).map(|piece| piece.shifted(Vec3::X * SPACING));

    let mut stations = vec![
        station("slope", "1.8:w 0.4:-", &[Ground], vec![solid(&[[-1.0, 0.0], [-4.5, 2.0], [-9.0, 2.0], [-9.0, 0.0]])]),
        station("stairs", "1.5:w 0.3:- 1.6:s", &[Ground], stairs(10, 0.17, 0.28, 3.0)),
        station(
            "rough ground",
            "1.6:w 0.6:wd 0.4:-",
            &[Ground],
            vec![Piece::mesh(terrain(8.0, 0.25, bumps)).shifted([0.0, 0.0, -4.5])],
        ),
        station(
            "vaults",
            "2.6:w 0.3:-",
            &[Ground, Vault, Ground, Vault, Ground],
            vec![fence(-2.0, 0.7), fence(-6.0, 1.2)],
        ),
        station(
            "mantles",
            "2.9:w 0.4:-",
            &[Ground, Mantle, Ground, Mantle, Ground],
            vec![Piece::wall(1.0, 8.0), Piece::block([-4.0, 1.0, -9.0], [4.0, 3.0, -4.0])],
        ),
        station(
            "leaning wall",
            "4:w 0.3:-",
            &[Ground, Climb, Mantle, Ground],
            vec![solid(&[[-1.0, 0.0], [-2.9, 4.0], [-8.0, 4.0], [-8.0, 0.0]])],
        ),
        station(
            "tall wall: trim, leaps, jumping off",
            "2:w 0.7:wj 0.7:dj 1:a 1.2:x",
            &[Ground, Climb, Air, Ground],
            vec![Piece::wall(8.0, 3.0), trim(2.2), trim(4.0)],
        ),
        station(
            "unclimbable wall",
            "1.5:w 0.8:wj",
            &[Ground, Air, Ground],
            vec![Piece::wall(4.0, 1.0).allowing(Allows::STAND)],
        ),
        station(
            "corners",
            "1.5:w 6:d 1.5:s",
            &[Ground, Climb, Ground],
            vec![Piece::block([-1.0, 0.0, -3.0], [1.0, 5.0, -1.0]), Piece::block([-4.0, 0.0, -5.0], [4.0, 5.0, -3.0])],
        ),
        station(
            "pillar",
            "1.5:w 3:d 0.8:c",
            &[Ground, Climb, Air, Ground],
            vec![pillar(0.4, 5.0, 16).shifted([0.0, 0.0, -1.5])],
        ),
        station("overhang", "5:w 0.3:-", &[Ground, Climb, Mantle, Ground], overhang.to_vec()),
        station("boulder", "2.6:w 0.3:-", &[Ground, Climb, Mantle, Ground], vec![rock]),
        station(
            "ledge: hang, shimmy, pull up",
            "0.4:w 0.8:wgj 3:d 1.1:w",
            &[Ground, Air, Hang, Mantle, Ground],
            vec![Piece::block([-2.0, 2.6, -4.0], [2.0, 2.8, -1.0])],
        ),
        station(
            "between wall and ledge: braced hang, dropping",
            "2.6:wg 1:a 0.8:s 0.8:c",
            &[Ground, Climb, Hang, Climb, Air, Ground],
            vec![Piece::wall(4.0, 3.0)],
        ),
        Station {
            start: Vec3::new(0.0, 4.0, -3.5),
            ..station("climbing down", "1.1:c 2.5:s", &[Climb, Ground], vec![Piece::wall(4.0, 3.0)])
        },
        station(
            "moving wall",
            "4:w 1:-",
            &[Ground, Climb, Mantle, Ground],
            vec![Piece::block([-2.5, 0.0, -5.0], [2.5, 4.0, -1.0]).moving([1.0, 0.0, 0.0]).back_and_forth(8.0)],
        ),
        station(
            "turntable",
            "0.8:w 3:-",
            &[Ground],
            vec![pillar(3.0, 0.2, 24).shifted([0.0, 0.0, -4.0]).spinning(0.8)],
        ),
        station(
            "cornice and eave",
            "7:w 0.3:-",
            &[Ground, Climb, Reach, Climb, Reach, Ground],
            vec![Piece::wall(7.0, 8.0), jut(3.0, 0.3), jut(6.8, 0.7)],
        ),
        station(
            "balcony: jump from under it",
            "3:w 3:wj 0.6:-",
            &[Ground, Climb, Reach, Hang, Reach, Ground],
            [vec![Piece::wall(7.0, 3.0)], balcony(2.0, 4.0, 1.2)].concat(),
        ),
        station(
            "window",
            "1.6:w 0.3:-",
            &[Ground, Mantle, Ground],
            pierced([[-3.0, 0.0, -2.25], [3.0, 3.0, -2.0]], [[-0.5, 0.9], [0.5, 2.1]]),
        ),
        station("thin wall", "5.5:w 2.5:s", &[Ground, Climb, Reach, Climb, Ground], vec![Piece::wall(4.0, 0.1)]),
        station(
            "ladder",
            "4:w 0.3:-",
            &[Ground, Ladder, Mantle, Ground],
            vec![Piece::wall(5.0, 5.0), ladder(5.0).shifted([0.0, 0.0, -0.85]).marked_ladder()],
        ),
        Station {
            start: Vec3::new(0.0, 3.0, -0.5),
            ..station("pool: swim, dive, get out", "1.5:w 1:k 2:j 2.6:w", &[Ground, Air, Swim, Mantle, Ground], pool)
        },
        Station {
            start: Vec3::Z * 4.0,
            ..station(
                "wall run",
                "0.6:w 1.2:wj 1.4:wj",
                &[Ground, Air, WallRun, Air, Ground],
                vec![Piece::block([0.45, 0.0, -12.0], [1.5, 5.0, 2.0])],
            )
        },
        Station {
            start: Vec3::new(0.0, 5.0, 8.0),
            ..station(ZIP_LINE, "0.5:-", &[Ground], vec![Piece::block([-1.5, 0.0, 6.0], [1.5, 5.0, 9.0])])
        },
        Station { start: Vec3::X * SPACING, ..station(TOWN, "0.5:-", &[Ground], houses.collect()) },
    ];
    for (index, station) in stations.iter_mut().enumerate() {
        let offset = Vec3::X * SPACING * index as f32;
        station.start += offset;
        station.pieces.iter_mut().for_each(|piece| piece.pose.position += offset);
    }
    stations
}

pub fn level() -> Level {
    level_of(stations())
}

/// The course without its town, whose floors are mostly indoors, where no wall has a top.
pub fn outdoors() -> Level {
    level_of(stations().into_iter().filter(|station| station.name != TOWN).collect())
}

fn level_of(stations: Vec<Station>) -> Level {
    let floor = Piece::block([-10.0, -1.0, -20.0], [SPACING * (stations.len() + 2) as f32, 0.0, 12.0]);
    Level::new(stations.into_iter().flat_map(|station| station.pieces).chain([floor]))
}
