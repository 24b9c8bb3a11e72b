//! A jointed figure with no clips. Its bones have Unreal's names, so the plugin treats it as it would any model.

use crate::options::Options;
use bevy::prelude::*;
use bevy_clamber::FigureWeights;
use bevy_clamber::prelude::*;
use clamber::figure::{Joint, Joints};
use clamber::{Axes, FigureRig};

/// The sizes of the parts are for a person of this height, in metres.
const HEIGHT: f32 = 1.8;
/// How far ahead of the ankle the ball of the foot is.
const BALL: f32 = 0.135;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build.run_if(|options: Res<Options>| options.model.is_none()));
}

/// A joint's offset from its parent, in the rest pose.
fn offset(rest: &Joints, joint: Joint) -> Vec3 {
    (rest[joint].position - joint.parent().map(|parent| rest[parent].position).unwrap_or_default()).to_array().into()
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

    fn ellipsoid(&mut self, bone: Entity, at: [f32; 3], radii: [f32; 3]) {
        self.part(bone, Sphere::new(1.0), Transform::from_translation(at.into()).with_scale(radii.into()));
    }

    /// A capsule from a bone to the next one, which is at `to` in its local space.
    fn shaft(&mut self, bone: Entity, to: Vec3, radius: f32) {
        let place =
            Transform::from_translation(to / 2.0).with_rotation(Quat::from_rotation_arc(Vec3::NEG_Y, to.normalize()));
        self.part(bone, Capsule3d::new(radius, to.length() - 2.0 * radius), place);
    }

    fn leg(&mut self, pelvis: Entity, side: &str, [to_hip, to_knee, to_ankle]: [Vec3; 3], ankle_height: f32) {
        let thigh = self.bone(pelvis, format!("thigh_{side}"), to_hip, 0.07);
        let calf = self.bone(thigh, format!("calf_{side}"), to_knee, 0.052);
        let foot = self.bone(calf, format!("foot_{side}"), to_ankle, 0.04);
        self.bone(foot, format!("ball_{side}"), Vec3::new(0.0, 0.025 - ankle_height, -BALL), 0.02);
        self.shaft(thigh, to_knee, 0.072);
        self.shaft(calf, to_ankle, 0.052);
        let sole = Transform::from_xyz(0.0, 0.033 - ankle_height, -0.065).with_rotation(Quat::from_rotation_x(1.57));
        self.part(foot, Capsule3d::new(0.033, 0.18), sole.with_scale(Vec3::new(1.45, 1.0, 1.0)));
    }

    fn arm(&mut self, spine: Entity, side: &str, [to_shoulder, to_elbow, to_wrist]: [Vec3; 3]) {
        let upper = self.bone(spine, format!("upperarm_{side}"), to_shoulder, 0.055);
        let lower = self.bone(upper, format!("lowerarm_{side}"), to_elbow, 0.04);
        let hand = self.bone(lower, format!("hand_{side}"), to_wrist, 0.028);
        self.shaft(upper, to_elbow, 0.046);
        self.shaft(lower, to_wrist, 0.038);
        self.ellipsoid(hand, [0.0, -0.085, 0.0], [0.022, 0.08, 0.045]);
        self.ellipsoid(hand, [0.0, -0.055, -0.045], [0.014, 0.035, 0.016]);
    }
}

fn build(mut commands: Commands, player: Single<Entity, With<crate::Player>>, assets: Res<AssetServer>) {
    dress(&mut commands, *player, &assets, Color::srgb(0.85, 0.2, 0.14));
}

/// Gives `character` bones, and a shell of `color`.
pub fn dress(commands: &mut Commands, character: Entity, assets: &AssetServer, color: Color) {
    let paint = |color: Color| assets.add(StandardMaterial { perceptual_roughness: 0.55, ..color.into() });
    let (shell, joints) = (paint(color), paint(Color::srgb(0.12, 0.13, 0.17)));
    let mut shop = Workshop { commands, assets, shell, joints };
    let rest = *FigureRig::human(&Axes::Y_UP, HEIGHT).expect("a valid height").rest();
    let pelvis = shop.bone(character, "pelvis".into(), offset(&rest, Joint::Pelvis), 0.01);
    let spine = shop.bone(pelvis, "spine_01".into(), offset(&rest, Joint::Chest), 0.095);
    let head = shop.bone(spine, "head".into(), offset(&rest, Joint::Head), 0.05);
    shop.ellipsoid(pelvis, [0.0, 0.04, 0.0], [0.16, 0.115, 0.11]);
    shop.ellipsoid(spine, [0.0, 0.24, 0.0], [0.18, 0.2, 0.115]);
    shop.ellipsoid(head, [0.0, 0.13, -0.005], [0.088, 0.115, 0.1]);
    shop.bone(head, "visor".into(), Vec3::new(0.0, 0.145, -0.05), 0.066);
    for (side, name) in ["l", "r"].into_iter().enumerate() {
        let [leg, arm] = [Joint::LEGS, Joint::ARMS].map(|limbs| limbs[side].map(|joint| offset(&rest, joint)));
        shop.leg(pelvis, name, leg, rest[Joint::LeftAnkle].position.y);
        shop.arm(spine, name, arm);
    }
    let mut skeleton = ClamberSkeleton::default();
    skeleton.weights = FigureWeights::default().with_walk(1.0);
    shop.commands.entity(character).insert(skeleton);
}
