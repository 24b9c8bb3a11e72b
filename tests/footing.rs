//! Whole gaits over uneven ground, measured on the final pose. `cargo bench --bench footing` prints every row.

use clamber::FootIkConfig;
use testbed::footing::{self, Clip, Figures, Ground};

fn measure(clip: &Clip, ground: &Ground, config: Option<FootIkConfig>) -> Figures {
    footing::figures(&footing::play(clip, ground, config))
}

fn is_on_target(figures: &Figures) -> bool {
    figures.sink_p99 <= 0.010 && figures.float_p99 <= 0.020 && figures.slide_p99 <= 0.010
}

fn data() -> std::path::PathBuf {
    testbed::data_path("").expect("CLAMBER_DATA is set")
}

fn comes_out_as_it_went_in(clip: &Clip) {
    let figures = measure(clip, &footing::built_in_grounds()[0], Some(FootIkConfig::default().with_locking(false)));
    assert!(figures.most_moved <= 1e-4, "{}: {figures:?}", clip.name);
}

#[test]
fn a_formula_gait_is_on_target_on_every_ground_and_is_not_without_ik() {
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
fn a_formula_gait_on_flat_ground_comes_out_as_it_went_in() {
    [1.0, 4.0].map(Clip::procedural).iter().for_each(comes_out_as_it_went_in);
}

#[test]
#[ignore = "needs the rigs and mocap in CLAMBER_DATA"]
fn real_clips_on_flat_ground_come_out_as_they_went_in() {
    footing::clips(&data()).unwrap().iter().for_each(comes_out_as_it_went_in);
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
