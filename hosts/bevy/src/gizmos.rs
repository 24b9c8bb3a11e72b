//! Draws probes, targets and refusals.

use crate::convert::ToBevy;
use crate::{Clamber, ClamberDebug, ClamberLimbs, ClamberOutput};
use bevy::color::palettes::css;
use bevy::prelude::*;
use clamber::{Axes, Hit, Observation, Probe, Sweep};

/// Draws every character that has a [`ClamberDebug`].
///
/// The capsule is white, or red with a cross while something is refused. Ground probes are green, wall probes blue,
/// ledge and route probes orange, and limb probes yellow; faint ones missed. Limb targets are cyan while they grip.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ClamberDebugPlugin;

/// The gizmo group that it draws in.
#[derive(Clone, Copy, Debug, Default, Reflect, GizmoConfigGroup)]
pub struct ClamberGizmos;

impl Plugin for ClamberDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<ClamberGizmos>().add_systems(PostUpdate, draw.after(crate::ClamberSystems::PoseBones));
    }
}

type Drawn<'a> = (&'a ClamberDebug, Option<(&'a Clamber, &'a ClamberOutput)>, Option<&'a ClamberLimbs>);

fn draw(characters: Query<Drawn>, mut gizmos: Gizmos<ClamberGizmos>) {
    for (debug, character, limbs) in &characters {
        debug.step_casts.iter().chain(&debug.pose_casts).for_each(|seen| draw_cast(&mut gizmos, seen));
        let Some((Some(character), output)) = character.map(|(clamber, output)| (clamber.character(), output)) else {
            continue;
        };
        let body = character.output().body;
        let ([lower, upper], radius) = (body.segment(&Axes::Y_UP).map(ToBevy::bevy), body.capsule.radius);
        draw_capsule(&mut gizmos, [lower, upper], radius, if output.refusal.is_some() { css::RED } else { css::WHITE });
        if output.refusal.is_some() {
            let above = Isometry3d::new(upper + output.root.up() * 1.6 * radius, output.root.rotation);
            gizmos.cross(above * Isometry3d::from_rotation(Quat::from_rotation_z(0.8)), 0.5 * radius, css::RED);
        }
        for limb in limbs.iter().flat_map(|it| it.hands.iter().chain(&it.feet)).filter(|limb| limb.weight > 0.0) {
            let color = if limb.gripping { css::AQUA } else { css::MAGENTA };
            gizmos.sphere(limb.position, 0.15 * radius * limb.weight, color);
            gizmos.ray(limb.position, limb.normal * 0.5 * radius, color);
        }
        if let Some(traversal) = output.traversal {
            traversal.lip.into_iter().for_each(|lip| gizmos.cross(lip, 0.4 * radius, css::ORANGE));
            traversal.landing.into_iter().for_each(|landing| gizmos.axes(landing, radius));
        }
    }
}

fn draw_cast(gizmos: &mut Gizmos<ClamberGizmos>, seen: &Observation) {
    let (probe, from, direction, length, hit): (_, _, _, _, Option<Hit>) = match *seen {
        Observation::Ray(cast, hit) => (cast.probe, cast.origin, cast.direction, cast.max_distance, hit),
        Observation::Sweep(cast, Sweep::Overlap(_)) => {
            return draw_capsule(gizmos, [cast.a.bevy(), cast.b.bevy()], cast.radius, css::RED.with_alpha(0.4));
        }
        Observation::Sweep(cast, answer) => {
            (cast.probe, cast.center(), cast.direction, cast.max_distance, answer.hit())
        }
        _ => return,
    };
    let color = match probe {
        Probe::Ground | Probe::Step => css::LIME,
        Probe::Wall | Probe::Obstacle => css::DODGER_BLUE,
        Probe::Ledge | Probe::Route => css::ORANGE,
        Probe::Foot | Probe::Hand => css::YELLOW,
        _ => css::SILVER,
    };
    let travel = direction * hit.map_or(length, |hit| hit.distance);
    gizmos.ray(from.bevy(), travel.bevy(), color.with_alpha(if hit.is_some() { 1.0 } else { 0.3 }));
    if let Some(hit) = hit {
        gizmos.circle(
            Isometry3d::new(hit.point.bevy(), Quat::from_rotation_arc(Vec3::Z, hit.normal.bevy())),
            0.03,
            color,
        );
    }
}

fn draw_capsule(gizmos: &mut Gizmos<ClamberGizmos>, [a, b]: [Vec3; 2], radius: f32, color: Srgba) {
    let place = Isometry3d::new(a.midpoint(b), Quat::from_rotation_arc(Vec3::Y, (b - a).normalize_or(Vec3::Y)));
    gizmos.primitive_3d(&Capsule3d::new(radius, a.distance(b)), place, color);
}
