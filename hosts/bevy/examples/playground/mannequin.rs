//! A jointed figure, walked by formula. Its bones have Unreal's names, so the plugin treats it as it would any model.

use crate::options::Options;
use crate::pace::Pace;
use bevy::prelude::*;
use bevy_clamber::prelude::*;
use clamber::smoothing::decay;
use clamber::two_bone::{Goal, Limb, solve};
use testbed::gait::{self, Gait};

const SHOULDER: Vec3 = Vec3::new(0.2, 0.36, 0.0);
const UPPER_ARM: f32 = 0.29;
const FOREARM: f32 = 0.27;

#[derive(Component)]
struct Mannequin {
    pelvis: Entity,
    spine: Entity,
    legs: [[Entity; 3]; 2],
    arms: [[Entity; 2]; 2],
    gait: Gait,
    /// How far into its jumping and crouching poses it is.
    airborne: f32,
    crouched: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build.run_if(|options: Res<Options>| options.model.is_none()))
        .add_systems(Update, animate);
}

fn vector(core: clamber::Vec3) -> Vec3 {
    core.to_array().into()
}

struct Workshop<'w, 's, 'a> {
    commands: &'a mut Commands<'w, 's>,
    assets: &'a AssetServer,
    shell: Handle<StandardMaterial>,
    joints: Handle<StandardMaterial>,
}

impl Workshop<'_, '_, '_> {
    fn bone(&mut self, parent: Entity, name: String, at: Vec3, ball: f32) -> Entity {
        let ball = (Mesh3d(self.assets.add(Sphere::new(ball).into())), MeshMaterial3d(self.joints.clone()));
        self.commands.spawn((Name::new(name), Transform::from_translation(at), ball, ChildOf(parent))).id()
    }

    fn part(&mut self, bone: Entity, shape: impl Into<Mesh>, place: Transform) {
        let look = (Mesh3d(self.assets.add(shape.into())), MeshMaterial3d(self.shell.clone()));
        self.commands.spawn((look, place, ChildOf(bone)));
    }

    fn egg(&mut self, bone: Entity, at: [f32; 3], radii: [f32; 3]) {
        self.part(bone, Sphere::new(1.0), Transform::from_translation(at.into()).with_scale(radii.into()));
    }

    /// From a bone to the next one.
    fn shaft(&mut self, bone: Entity, to: Vec3, radius: f32) {
        let place =
            Transform::from_translation(to / 2.0).with_rotation(Quat::from_rotation_arc(Vec3::NEG_Y, to.normalize()));
        self.part(bone, Capsule3d::new(radius, to.length() - 2.0 * radius), place);
    }

    fn leg(&mut self, pelvis: Entity, side: &str, rest: clamber::LegPose) -> [Entity; 3] {
        let (to_knee, to_ankle) = (vector(rest.knee - rest.hip), vector(rest.ankle - rest.knee));
        let thigh = self.bone(pelvis, format!("thigh_{side}"), Vec3::X * rest.hip.x, 0.07);
        let calf = self.bone(thigh, format!("calf_{side}"), to_knee, 0.052);
        let foot = self.bone(calf, format!("foot_{side}"), to_ankle, 0.04);
        self.bone(foot, format!("ball_{side}"), Vec3::new(0.0, 0.025 - gait::ANKLE_HEIGHT, -gait::TOE_LENGTH), 0.02);
        self.shaft(thigh, to_knee, 0.072);
        self.shaft(calf, to_ankle, 0.052);
        let sole =
            Transform::from_xyz(0.0, 0.033 - gait::ANKLE_HEIGHT, -0.075).with_rotation(Quat::from_rotation_x(1.57));
        self.part(foot, Capsule3d::new(0.033, 0.2), sole.with_scale(Vec3::new(1.45, 1.0, 1.0)));
        [thigh, calf, foot]
    }

    fn arm(&mut self, spine: Entity, side: &str, sign: f32) -> [Entity; 2] {
        let upper = self.bone(spine, format!("upperarm_{side}"), SHOULDER.with_x(sign * SHOULDER.x), 0.055);
        let lower = self.bone(upper, format!("lowerarm_{side}"), Vec3::NEG_Y * UPPER_ARM, 0.04);
        let hand = self.bone(lower, format!("hand_{side}"), Vec3::NEG_Y * FOREARM, 0.028);
        self.shaft(upper, Vec3::NEG_Y * UPPER_ARM, 0.046);
        self.shaft(lower, Vec3::NEG_Y * FOREARM, 0.038);
        self.egg(hand, [0.0, -0.085, 0.0], [0.022, 0.08, 0.045]);
        self.egg(hand, [0.0, -0.055, -0.045], [0.014, 0.035, 0.016]);
        [upper, lower]
    }
}

fn build(mut commands: Commands, player: Single<Entity, With<Clamber>>, assets: Res<AssetServer>) {
    let paint = |color: Color| assets.add(StandardMaterial { perceptual_roughness: 0.55, ..color.into() });
    let (shell, joints) = (paint(Color::srgb(0.85, 0.2, 0.14)), paint(Color::srgb(0.12, 0.13, 0.17)));
    let mut shop = Workshop { commands: &mut commands, assets: &assets, shell, joints };
    let [left, right] = gait::rest_pose();
    let pelvis = shop.bone(*player, "pelvis".into(), Vec3::Y * left.hip.y, 0.01);
    let spine = shop.bone(pelvis, "spine_01".into(), Vec3::Y * 0.17, 0.095);
    let head = shop.bone(spine, "head".into(), Vec3::Y * 0.46, 0.05);
    shop.egg(pelvis, [0.0, 0.04, 0.0], [0.16, 0.115, 0.11]);
    shop.egg(spine, [0.0, 0.24, 0.0], [0.18, 0.2, 0.115]);
    shop.egg(head, [0.0, 0.13, -0.005], [0.088, 0.115, 0.1]);
    shop.bone(head, "visor".into(), Vec3::new(0.0, 0.145, -0.05), 0.066);
    let legs = [shop.leg(pelvis, "l", left), shop.leg(pelvis, "r", right)];
    let arms = [shop.arm(spine, "l", -1.0), shop.arm(spine, "r", 1.0)];
    let mannequin = Mannequin { pelvis, spine, legs, arms, gait: Gait::default(), airborne: 0.0, crouched: 0.0 };
    commands.entity(*player).insert((mannequin, ClamberSkeleton::default()));
}

fn animate(
    player: Single<(&mut Mannequin, &ClamberOutput)>,
    mut bones: Query<&mut Transform>,
    (time, pace): (Res<Time>, Res<Pace>),
    mut is_bound: Local<bool>,
) {
    // The plugin measures the rest pose on the first frame.
    if !std::mem::replace(&mut *is_bound, true) {
        return;
    }
    let ((mut figure, output), dt) = (player.into_inner(), time.delta_secs());
    let walked =
        figure.gait.step(output.speed * f32::from(output.mode == Mode::Ground) / pace.hurry(), dt * pace.hurry());
    let dangle = if output.mode == Mode::Hang { 0.45 } else { f32::from(output.mode == Mode::Air) };
    figure.airborne = figure.airborne.lerp(dangle, decay(0.05, dt));
    figure.crouched = figure.crouched.lerp(f32::from(output.crouched), decay(0.05, dt));
    let Mannequin { gait: Gait { speed, .. }, airborne, crouched, .. } = *figure;
    let mut turn =
        |bone: Entity, rotation: Quat| bones.get_mut(bone).into_iter().for_each(|mut bone| bone.rotation = rotation);

    let (hip_height, running) = (walked[0].hip.y - 0.42 * crouched, (speed / 4.0).min(1.3));
    let stride = walked[0].ankle.z - walked[1].ankle.z;
    turn(
        figure.spine,
        Quat::from_rotation_y(-0.18 * stride) * Quat::from_rotation_x(-0.16 * running - 0.85 * crouched),
    );
    for (side, (rest, sign)) in gait::rest_pose().into_iter().zip([-1.0, 1.0]).enumerate() {
        let tucked = rest.ankle + clamber::Vec3::new(0.0, 0.2 + 0.08 * sign, 0.05 - 0.17 * sign);
        let ankle = walked[side].ankle.lerp(tucked, airborne) + clamber::Vec3::Y * (rest.hip.y - hip_height);
        let bent = solve(&Limb::new(rest.hip, rest.knee, rest.ankle), &Goal::new(ankle)).expect("a finite leg");
        let [thigh, calf, foot] =
            [bent.upper, bent.lower, walked[side].foot_rotation].map(|core| Quat::from_array(core.to_array()));
        turn(figure.legs[side][0], thigh);
        turn(figure.legs[side][1], thigh.inverse() * calf);
        turn(figure.legs[side][2], calf.inverse() * foot * Quat::from_rotation_x(-0.5 * airborne));

        let swing = -0.75 * sign * stride - 0.3 * running + 0.3 * airborne + 0.5 * crouched;
        turn(
            figure.arms[side][0],
            Quat::from_rotation_z(sign * (0.12 + 0.6 * airborne)) * Quat::from_rotation_x(swing),
        );
        turn(figure.arms[side][1], Quat::from_rotation_x(0.2 + 1.2 * running.max(crouched).max(0.6 * airborne)));
    }
    bones.get_mut(figure.pelvis).into_iter().for_each(|mut pelvis| pelvis.translation.y = hip_height);
}
