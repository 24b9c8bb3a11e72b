//! Whole gaits over uneven ground, measured on the final pose. `cargo bench --bench footing` prints every row.

use clamber::FootIkConfig;
use testbed::footing::{self, Clip, Figures, Ground};
use testbed::posing::{Capture, gaits};

fn measure(clip: &Clip, ground: &Ground, config: Option<FootIkConfig>) -> Figures {
    footing::figures(&footing::play(clip, ground, config))
}

fn is_on_target(figures: &Figures) -> bool {
    figures.sink_p99 <= 0.010 && figures.float_p99 <= 0.020 && figures.slide_p99 <= 0.010
}

fn data() -> std::path::PathBuf {
    testbed::data_path("").expect("CLAMBER_DATA is set")
}

fn assert_ik_changes_nothing(clip: &Clip) {
    let figures = measure(clip, &footing::built_in_grounds()[0], Some(FootIkConfig::default().with_locking(false)));
    assert!(figures.most_moved <= 1e-4, "{}: {figures:?}", clip.name);
}

#[test]
fn a_procedural_gait_is_on_target_on_every_ground_and_is_not_without_ik() {
    for (clip, ground) in [1.0, 2.5]
        .map(Clip::procedural)
        .iter()
        .flat_map(|clip| footing::built_in_grounds().into_iter().map(move |ground| (clip, ground)))
    {
        let figures = measure(clip, &ground, Some(FootIkConfig::default()));
        assert!(is_on_target(&figures), "{} on {}: {figures:?}", clip.name, ground.name);
        let is_level = ["flat", "platform"].contains(&ground.name);
        assert!(is_level || !is_on_target(&measure(clip, &ground, None)), "{} on {}", clip.name, ground.name);
    }
}

#[test]
fn a_procedural_gait_on_flat_ground_is_unchanged() {
    [1.0, 4.0].map(Clip::procedural).iter().for_each(assert_ik_changes_nothing);
}

#[test]
#[ignore = "needs the rigs and mocap in CLAMBER_DATA"]
fn real_clips_on_flat_ground_are_unchanged() {
    footing::clips(&data()).unwrap().iter().for_each(assert_ik_changes_nothing);
}

#[test]
#[ignore = "needs the rigs, mocap and levels in CLAMBER_DATA"]
fn real_clips_are_on_target_on_every_ground() {
    let (clips, grounds) = (footing::clips(&data()).unwrap(), footing::grounds(&data()).unwrap());
    for (clip, ground) in clips.iter().flat_map(|clip| grounds.iter().map(move |ground| (clip, ground))) {
        let figures = measure(clip, ground, Some(FootIkConfig::default()));
        assert!(is_on_target(&figures), "{} on {}: {figures:?}", clip.name, ground.name);
    }
}

/// On stairs that suit its cadence, each footfall is one tread on from the last.
#[test]
#[ignore = "needs the mocap in CLAMBER_DATA"]
fn a_captured_walk_with_stride_warping_takes_stairs_a_tread_at_a_time() {
    let (capture, course) = (Capture::load(&data().join("mocap/walk.csv")).unwrap(), &gaits::courses()[0]);
    for pass in gaits::passes().filter(|pass| pass.slant == 0.0 && pass.run_up < 0.0) {
        let steps = gaits::play(&capture, course, pass)
            .0
            .into_iter()
            .flat_map(|posed| posed.feet.feet)
            .filter_map(|foot| foot.footstep);
        let heights: Vec<f32> = steps.filter(|step| step.planted).map(|step| step.point.y).collect();
        assert!(
            heights.len() >= 5 && heights.windows(2).all(|pair| ((pair[1] - pair[0]).abs() - 0.18).abs() < 1e-3),
            "{heights:?}"
        );
        let figures = gaits::measure_pass(&capture, course, pass);
        assert!(
            figures.iter().zip(gaits::limits(false)).all(|(figure, limit)| *figure <= limit),
            "{pass:?}: {figures:?}"
        );
    }
}
