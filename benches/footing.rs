//! Sink, float and slide of real clips over uneven ground. docs/foot-ik.md has the method.
//!
//! The CSV goes to standard output, and a second one, of the largest steps and jolts in one frame, to standard error.
//! An argument keeps only the rows that contain it.

use testbed::footing::{self, Failure};

fn main() -> Result<(), Failure> {
    let Some(data) = testbed::data_path("") else {
        println!("footing: skipped, as CLAMBER_DATA does not name the folder with the rigs, mocap and levels");
        return Ok(());
    };
    let (clips, grounds) = (footing::clips(&data)?, footing::grounds(&data)?);
    let in_mm =
        |lengths: &[f32]| lengths.iter().map(|length| format!("{:.1}", length * 1e3)).collect::<Vec<_>>().join(",");
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut steps = Vec::new();
    println!("clip,ground,solver,sink_p99_mm,float_p99_mm,slide_p99_mm");
    for (clip, ground) in clips.iter().flat_map(|clip| grounds.iter().map(move |ground| (clip, ground))) {
        for (solver, config) in footing::solvers() {
            let row = format!("{},{},{solver}", clip.name, ground.name);
            if filter.as_ref().is_some_and(|filter| !row.contains(filter)) {
                continue;
            }
            let figures = footing::figures(&footing::play(clip, ground, config));
            println!("{row},{}", in_mm(&[figures.sink_p99, figures.float_p99, figures.slide_p99]));
            steps.push(format!("{row},{},{}", in_mm(&figures.added_step), in_mm(&figures.jolt)));
        }
    }
    eprintln!(
        "\nclip,ground,solver,ankle_added_mm,knee_added_mm,pelvis_added_mm,ankle_jolt_mm,knee_jolt_mm,pelvis_jolt_mm"
    );
    eprintln!("{}", steps.join("\n"));
    Ok(())
}
