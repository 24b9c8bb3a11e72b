//! Whatever opens as an animation set must play with no panic and no NaN.
#![no_main]

use clamber::animation::layout::checksum;
use clamber::{AnimationSet, Axes, Figure, FigureInput, FigureRig, FootIkConfig, Mode, ParryWorld, Pose, Vec3};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A checksum would stop every change at the door, so it is put right.
    let content = &bytes[..bytes.len().saturating_sub(8)];
    let bytes = [content, &checksum(content)].concat();
    let Ok(set) = AnimationSet::new(&bytes) else { return };
    let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), FootIkConfig::default()).unwrap();
    let (world, modes) = (ParryWorld::new(), [Mode::Ground, Mode::Air, Mode::Ground, Mode::Swim]);
    for (mode, speed) in modes.into_iter().flat_map(|mode| [0.0, 1.0, 4.0].map(|speed| (mode, speed))) {
        let mut input = FigureInput::new(Pose::IDENTITY).with_velocity(Vec3::new(0.0, 1.0, -1.0) * speed);
        input.mode = mode;
        let played = figure.update_with_animations(&world, &set, &input, 0.1);
        assert!(played.is_ok() && played == { played }, "{played:?}");
    }
});
