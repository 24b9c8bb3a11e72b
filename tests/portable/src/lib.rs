//! A long roam that uses no float function of the platform's, so that its hash can be compared between platforms.

#![cfg_attr(all(target_arch = "wasm32", not(feature = "parry")), no_std)]

mod world;

use clamber::two_bone::{Goal, Limb, solve};
use clamber::{
    Axes, Character, CharacterConfig, CharacterInput, Error, Figure, FigureRig, FootIkConfig, FootIkSolver, LegPose,
    LegRig, Mode, Pose, Vec2, Vec3,
};
use fastrand::Rng;
use world::{World, between};

const FRAMES: u32 = 36_000;
const LIFETIME: u32 = 900;

#[cfg(all(target_arch = "wasm32", not(feature = "parry")))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// Ten minutes of walking, climbing, foot IK and a figure. It is zero if any call fails, or any mode is never reached.
#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
pub extern "C" fn roam_hash() -> u64 {
    roam().ok().flatten().unwrap_or(0)
}

fn roam() -> Result<Option<u64>, Error> {
    let mut rng = Rng::with_seed(7);
    let (mut world, mut character) = (World::new(&mut rng)?, Character::new(CharacterConfig::default(), Vec3::ZERO)?);
    let rig = |x: f32| LegRig::from_rest(&Axes::Y_UP, &rest(x), [x, 0.02, -0.16]);
    let mut feet = FootIkSolver::new(Axes::Y_UP, FootIkConfig::default(), [rig(-0.1)?, rig(0.1)?])?;
    let mut figure = Figure::new(FigureRig::human(&Axes::Y_UP, 1.8)?, FootIkConfig::default())?;
    let (mut hash, mut input, mut phase) = (0xcbf2_9ce4_8422_2325_u64, CharacterInput::default(), 0.0);
    let mut unseen = [Mode::Ground, Mode::Air, Mode::Climb, Mode::Hang, Mode::Mantle, Mode::Vault].map(Some);

    for frame in 0..FRAMES {
        let dt = between(&mut rng, 0.008, 0.026);
        world.advance(dt)?;
        if frame % LIFETIME == 0 {
            character.teleport(
                world.query(),
                [between(&mut rng, -15.0, 15.0), 8.0, between(&mut rng, -15.0, 15.0)],
                Vec3::X,
            )?;
        }
        input = if rng.u8(..50) == 0 { new_keys(&mut rng) } else { input.with_jump(false).with_let_go(false) };
        let output = character.update(world.query(), &input, dt)?;
        unseen = unseen.map(|mode| mode.filter(|&mode| mode != output.mode));
        phase = (phase + 0.5 * output.speed * dt) % 1.0;
        let legs = [leg(-0.1, phase)?, leg(0.1, (phase + 0.5) % 1.0)?].map(|leg| leg.transformed(&output.root));
        let solved = feet.update(world.query(), &output.foot_ik_input(legs), dt)?;

        let clamber::FigureOutput { corrections, limbs, .. } =
            figure.update(world.query(), &output.figure_input(), dt)?;
        let points = [output.root.position, output.body.velocity, limbs.hands[0].position, solved.pelvis_offset];
        let turns = [output.root.rotation, limbs.posture.rotation, solved.feet[0].shin, solved.feet[1].foot];
        for number in points
            .iter()
            .flat_map(Vec3::to_array)
            .chain(turns.iter().chain(&corrections.0).flat_map(|turn| turn.to_array()))
        {
            hash = (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3);
        }
    }
    Ok((unseen == [None; 6]).then_some(hash))
}

fn new_keys(rng: &mut Rng) -> CharacterInput {
    let stick = Vec2::new(between(rng, -1.0, 1.0), between(rng, -0.5, 2.0));
    let way = Vec3::new(between(rng, -2.0, 2.0), 0.0, between(rng, -2.0, 2.0));
    let input = CharacterInput::default().with_movement(way).with_wall_movement(stick).with_sprint(rng.bool());
    input.with_grab(rng.u8(..5) == 0).with_jump(rng.u8(..4) == 0).with_let_go(rng.u8(..12) == 0)
}

fn rest(x: f32) -> LegPose {
    LegPose::new(Pose::at([x, 0.88, 0.0]), [x, 0.5, -0.16], Pose::at([x, 0.09, 0.0]))
}

/// Planted for the first 0.3 of its cycle, and swinging for the rest.
fn leg(x: f32, phase: f32) -> Result<LegPose, Error> {
    let (rest, swing) = (rest(x), ((phase - 0.3) / 0.7).max(0.0));
    let ankle = rest.ankle
        + Vec3::new(0.0, 0.8 * swing * (1.0 - swing), 2.0 * (phase - swing * swing * (3.0 - 2.0 * swing)) - 0.3);
    let bent = solve(&Limb::new(rest.hip, rest.knee, rest.ankle), &Goal::new(ankle))?;
    Ok(LegPose::new(Pose::new(rest.hip, bent.upper), bent.mid, Pose::at(bent.end)))
}
