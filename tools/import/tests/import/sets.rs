//! Baked sets: the motion-matching search, and corrupt or forged bytes.

use clamber::animation::{Features, layout};
use clamber::{AnimationSet, Axes, Figure, FigureInput, FigureRig, FootIkConfig, Mode, Pose, Vec3};
use testbed::posing::Puppet;
use testbed::posing::obstacles::{self, Attempt};
use testbed::walker::{PLAIN, bake, gait};
use testbed::{Level, ParryHost, Setup, acrobat};

#[test]
fn the_search_finds_what_brute_force_does() {
    let speeding_up =
        |time: f32| gait(0.6 + 0.03 * time, 1.0, 0.6, time).shifted(Vec3::Z * time * (0.6 + 0.015 * time));
    let bytes = bake(&PLAIN.asset(PLAIN.loops().into_iter().chain([PLAIN.clip("take", 20.0, speeding_up)]))).bytes;
    let (set, mut rng) = (AnimationSet::new(&bytes).unwrap(), fastrand::Rng::with_seed(1));
    let entries: Vec<_> = set.entries().collect();
    assert!(entries.len() > 2000);
    for _ in 0..200 {
        let (near, spread) = (entries[rng.usize(..entries.len())].0, rng.i8(0..60));
        let query = Features(near.0.map(|feature| feature.saturating_add_signed(rng.i8(-spread..=spread))));
        let (features, playhead) = entries.iter().min_by_key(|entry| query.distance(&entry.0)).unwrap();
        let found = set.search(&query, u32::MAX).unwrap();
        assert_eq!((found.playhead, found.cost), (*playhead, query.distance(features)));
        assert_eq!(set.search(&query, found.cost), None);
    }
}

#[test]
fn any_damage_is_refused() {
    let bytes = bake(&PLAIN.asset([PLAIN.clip("Run", 0.3, |time| gait(3.6, 0.3, 0.33, time))])).bytes;
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        for bytes in [&damaged, &bytes[..at]] {
            assert_eq!(AnimationSet::new(bytes).unwrap_err().field(), "animations", "byte {at}");
        }
    }
}

#[test]
fn whatever_passes_the_checksum_plays_with_no_panic_and_no_nan() {
    let clips = ["Jump", "Fall", "Land", "Swim"].map(|name| PLAIN.clip(name, 0.2, |time| gait(1.0, 0.2, 0.5, time)));
    let bytes = bake(&PLAIN.asset(PLAIN.loops().into_iter().chain(clips))).bytes;
    let (world, mut rng, mut opened) = (ParryHost::new(&Level::on_floor([])).world, fastrand::Rng::with_seed(2), 0);
    for _ in 0..400 {
        let mut forged = bytes[..bytes.len() - 8].to_vec();
        // The header and the clips' records come first.
        let (end, count) = if rng.bool() { (250, 1) } else { (forged.len(), 60) };
        (0..count).for_each(|_| forged[rng.usize(..end)] = rng.u8(..));
        forged.extend(layout::checksum(&forged));
        let Ok(set) = AnimationSet::new(&forged) else { continue };
        opened += 1;
        let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8).unwrap(), FootIkConfig::default()).unwrap();
        for frame in 0..60u8 {
            let mut input = FigureInput::new(Pose::IDENTITY).with_velocity(Vec3::NEG_Z * f32::from(frame % 20 / 4));
            input.mode = [Mode::Ground, Mode::Ground, Mode::Air, Mode::Ground, Mode::Swim][usize::from(frame / 12)];
            let output = figure.update_with_animations(&world, &set, &input, 1.0 / 30.0).unwrap();
            assert!(output.joints.0.iter().all(|joint| joint.position.is_finite() && joint.rotation.is_normalized()));
        }
    }
    assert!(opened > 50, "{opened}");
}

#[test]
fn forged_clips_of_moves_play_with_no_panic_and_no_nan() {
    let (bytes, mut rng) = (bake(&PLAIN.asset(acrobat::clips(&PLAIN))).bytes, fastrand::Rng::with_seed(3));
    let mut opened = 0;
    for attempt in obstacles::attempts().filter(|attempt| attempt.hz == 30.0) {
        let mut forged = bytes[..bytes.len() - 8].to_vec();
        let (start, end, count) = if rng.bool() { (52, 52 + 6 * 36, 2) } else { (300, forged.len() - 200, 600) };
        (0..count).for_each(|_| forged[rng.usize(start..end)] = rng.u8(..));
        forged.extend(layout::checksum(&forged));
        let Ok(set) = AnimationSet::new(&forged) else { continue };
        opened += 1;
        let puppet =
            Puppet { animations: Some(set), ..Puppet::of(FigureRig::human(&Axes::Y_UP, 1.8).unwrap()).unwrap() };
        // The higher blocks are then climbed.
        let (frames, _) =
            obstacles::play(Setup::default(), puppet, Attempt { height: 1.5 * attempt.height, ..attempt });
        assert!(frames.iter().all(|posed| posed.bones.0.iter().all(|bone| bone.position.is_finite())));
    }
    assert!(opened > 15, "{opened}");
}
