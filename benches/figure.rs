//! Pose quality of captured gaits over stairs, slopes and kerbs, and of the figure in bot runs and over simple
//! obstacles. docs/figure.md has the method.
//!
//! Each prints a CSV table. A gait's row has the worst of its passes.

use clamber::{Axes, FigureRig, Mode};
use testbed::footing::Failure;
use testbed::posing::{Capture, Puppet, gaits, obstacles, roams};
use testbed::{Setup, generated, obj, town};

const ROAM_SEEDS: [u64; 3] = [11, 12, 13];
const ROAM_TIME: f64 = 300.0;

fn main() -> Result<(), Failure> {
    println!("level,mode,frames,knee_bend_deg,cutting_pct,handed_pct,levitating_pct,snaps");
    let mut levels = vec![("rock", ROAM_SEEDS.map(generated::boulder_field)), ("town", ROAM_SEEDS.map(town::street))];
    for name in ["gym", "dungeon"] {
        if let Some(path) = testbed::data_path(&format!("levels/{name}.obj")) {
            let level = obj::load_level(&path)?;
            levels.push((name, ROAM_SEEDS.map(|_| level.clone())));
        }
    }
    for (name, levels) in levels {
        let pooled = roams(levels.into_iter().zip(ROAM_SEEDS), ROAM_TIME, |_| {});
        for (mode, found) in
            Mode::ALL.iter().map(|&it| (it.name(), pooled.of(|mode| mode == it))).filter(|it| it.1.frames > 0)
        {
            let [cutting, handed, levitating] =
                [found.cutting, found.handed, found.levitating].map(|fraction| 100.0 * fraction);
            let (frames, knee_bend, snaps) = (found.frames, found.knee_bend, found.snaps);
            println!("{name},{mode},{frames},{knee_bend:.0},{cutting:.2},{handed:.1},{levitating:.1},{snaps}");
        }
    }
    println!("\nheight,depth,slant,run_up,hz,hip_jolt,snaps,cutting_pct,handed_pct");
    for attempt in obstacles::attempts() {
        let person = Puppet::of(FigureRig::human(&Axes::Y_UP, 1.8)?)?;
        let [whole, in_the_move] = obstacles::figures(Setup::default(), person, attempt);
        let obstacles::Attempt { height, depth, slant, run_up, hz, .. } = attempt;
        let [cutting, handed] = [in_the_move.cutting, in_the_move.handed].map(|fraction| 100.0 * fraction);
        println!(
            "{height},{depth},{slant},{run_up},{hz},{:.1},{},{cutting:.1},{handed:.0}",
            whole.hip_jolt, whole.snaps
        );
    }
    let Some(data) = testbed::data_path("mocap") else {
        println!("gaits: skipped, as CLAMBER_DATA does not name the folder with the mocap");
        return Ok(());
    };
    println!("\nclip,ground,way,held_out,passes,within_limits,{}", gaits::FIGURES.join(","));
    for (name, is_run) in gaits::CLIPS {
        let capture = Capture::load(&data.join(format!("{name}.csv")))?;
        for (course, way) in gaits::courses().iter().flat_map(|course| [(course, "up"), (course, "down")]) {
            let passes = gaits::passes().filter(|pass| pass.is_up == (way == "up"));
            let rows: Vec<[f32; 7]> = passes.map(|pass| gaits::measure_pass(&capture, course, pass)).collect();
            let within =
                rows.iter().filter(|row| row.iter().zip(gaits::limits(is_run)).all(|(figure, limit)| *figure <= limit));
            let worst = (0..gaits::FIGURES.len())
                .map(|figure| format!("{:.1}", rows.iter().map(|row| row[figure]).fold(0.0, f32::max)));
            let (held_out, worst) = (course.is_held_out, worst.collect::<Vec<_>>().join(","));
            println!("{name},{},{way},{held_out},{},{},{worst}", course.name, rows.len(), within.count());
        }
    }
    Ok(())
}
