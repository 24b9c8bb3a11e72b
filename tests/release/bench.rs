//! A frame of walking and of climbing, today against the last release, in one process. `bench.sh` builds it.

use std::hint::black_box;
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;
const FRAMES: u32 = 240;
/// The two take turns, so that both meet the same machine.
const ROUNDS: usize = 1001;
/// The terrain's cells along each side, half a metre each.
const CELLS: u32 = 128;

/// Plays `FRAMES` frames from one start, and gives how far the character got.
type Run = Box<dyn Fn() -> f32>;

macro_rules! scenes {
    ($clamber:ident) => {{
        use $clamber::{Character, CharacterConfig, CharacterInput, ParryWorld, Pose, Vec3};
        let height = |x: f32, z: f32| 0.8 * (0.3 * x).sin() * (0.25 * z).cos();
        let (mut terrain, mut boxes, mut wall) = (ParryWorld::new(), ParryWorld::new(), ParryWorld::new());
        let corners = (0..(CELLS + 1).pow(2)).map(|index| [index % (CELLS + 1), index / (CELLS + 1)]);
        let vertices =
            corners.map(|at| at.map(|at| 0.5 * at as f32 - 32.0)).map(|[x, z]| Vec3::new(x, height(x, z), z));
        let cells = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS);
        let triangles = cells.flat_map(|at| [[at, at + CELLS + 1, at + 1], [at + 1, at + CELLS + 1, at + CELLS + 2]]);
        terrain.add_mesh(vertices.collect(), triangles.collect(), Pose::IDENTITY).unwrap();
        for index in 0..1024 {
            let at =
                [(index % 32) as f32 * 2.0 - 32.0, (index % 3) as f32 * 0.05 - 0.6, (index / 32) as f32 * 2.0 - 32.0];
            boxes.add_box([1.0, 0.5, 1.0], Pose::at(at)).unwrap();
        }
        wall.add_box([30.0, 0.5, 30.0], Pose::at([0.0, -0.5, 0.0])).unwrap();
        wall.add_box([30.0, 20.0, 0.5], Pose::at([0.0, 20.0, -1.0])).unwrap();
        [terrain, boxes, wall].map(|world| -> Run {
            let start = Character::new(CharacterConfig::default(), [0.0, 0.1, 0.0]).unwrap();
            let input = CharacterInput::default().with_movement([0.6, 0.0, -0.8]).with_wall_movement([0.0, 1.0]);
            Box::new(move || {
                let mut character = start;
                for _ in 0..FRAMES {
                    black_box(character.update(black_box(&world), black_box(&input), DT).unwrap());
                }
                character.output().root.position.length()
            })
        })
    }};
}

/// Here a frame is one limb. `$solve` takes four.
macro_rules! limbs {
    ($clamber:ident, $solve:expr) => {{
        use $clamber::two_bone::*;
        let limbs = [Limb::new([0.0, 1.0, 0.0], [0.0, 0.5, -0.1], [0.0; 3]).with_hinge([-1.0, 0.0, 0.0]); 4];
        let goals = [0.1, 0.2, 0.3, 0.4].map(|height| Goal::new([0.1, height, -0.2]));
        let solve: fn(&[Limb; 4], &[Goal; 4]) -> [Solution; 4] = $solve;
        Box::new(move || (0..FRAMES / 4).map(|_| black_box(solve(black_box(&limbs), black_box(&goals)))[3].mid.y).sum())
            as Run
    }};
}

fn main() {
    println!("scene,today_us,release_us,ratio");
    let together = limbs!(clamber, |limbs, goals| solve_together(limbs, goals).unwrap());
    let alone = limbs!(released, |limbs, goals| [0, 1, 2, 3].map(|limb| solve(&limbs[limb], &goals[limb]).unwrap()));
    let runs = scenes!(clamber).into_iter().zip(scenes!(released)).chain([(together, alone)]);
    for (name, (today, release)) in ["walk on terrain", "walk on boxes", "climb", "two bones"].into_iter().zip(runs) {
        assert!((today() / release() - 1.0).abs() < 0.02, "{name}: one went {}, and the other {}", today(), release());
        let time = |run: &Run| {
            let start = Instant::now();
            run();
            start.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES)
        };
        let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| (time(&today), time(&release))).unzip();
        let [ours, theirs] =
            [&mut ours, &mut theirs].map(|times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        println!("{name},{ours:.3},{theirs:.3},{:.2}", ours / theirs);
    }
}
