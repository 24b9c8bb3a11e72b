//! The conformance kit passes a sound adapter, and names what is wrong with broken ones.

use clamber::conformance::{Cause, Kit, KitConfig, Order, Report, Role, Shape};
use clamber::*;
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    /// Imprecise, but within the contract: hits are 8 mm early, and depths are a third too small.
    Roughness,
    Is(Cause),
}

struct Adapter<'a> {
    world: &'a ParryWorld,
    bug: Bug,
    calls: Cell<u64>,
}

impl Adapter<'_> {
    fn inject_bug(&self, mut hit: Hit, length: f32) -> Hit {
        self.calls.set(self.calls.get() + 1);
        match self.bug {
            Bug::Roughness => hit.distance -= 0.008,
            Bug::Is(Cause::FractionForDistance) => hit.distance /= length,
            Bug::Is(Cause::Early) => hit.distance -= 0.03,
            Bug::Is(Cause::FlippedNormal) => hit.normal = -hit.normal,
            Bug::Is(Cause::LocalNormal) => {
                hit.normal = self.world.surface(hit.surface).unwrap().pose.rotation.inverse() * hit.normal
            }
            Bug::Is(Cause::UnscaledNormal) => hit.normal *= 2.0,
            Bug::Is(Cause::WrongPoint) => hit.point += hit.normal * 0.3,
            Bug::Is(Cause::WrongAllows) => hit.allows = Allows::NOTHING,
            Bug::Is(Cause::UnstableId) => hit.surface.0 += self.calls.get() << 40,
            Bug::Is(Cause::SharedId) => hit.surface = SurfaceId(0),
            _ => {}
        }
        hit
    }
}

impl SpatialQuery for Adapter<'_> {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        let mut cast = *cast;
        cast.max_distance *= if self.bug == Bug::Is(Cause::PastTheEnd) { 9.0 } else { 1.0 };
        let hit = self.world.cast_ray(&cast).filter(|_| self.bug != Bug::Is(Cause::Missed))?;
        if self.bug == Bug::Is(Cause::NotTheNearest) {
            let beyond =
                RayCast::new(cast.point_at(hit.distance + 0.01), cast.direction, cast.max_distance - hit.distance);
            return self.world.cast_ray(&beyond).or(Some(hit));
        }
        Some(self.inject_bug(hit, cast.max_distance))
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        let mut cast = *cast;
        match self.bug {
            Bug::Is(Cause::Late) => (cast.a, cast.b) = (cast.center(), cast.center()),
            Bug::Is(Cause::Margin) => cast.radius += 0.005,
            _ => {}
        }
        match (self.world.sweep_capsule(&cast), self.bug) {
            (Sweep::Hit(hit), _) => Sweep::Hit(self.inject_bug(hit, cast.max_distance)),
            (Sweep::Overlap(_), Bug::Is(Cause::OverlapNotReported)) => Sweep::Clear,
            (Sweep::Overlap(it), Bug::Is(Cause::WrongDepth)) => {
                Sweep::Overlap(Overlap::new(it.normal, -it.depth, it.surface))
            }
            (Sweep::Overlap(it), Bug::Is(Cause::SharedId)) => {
                Sweep::Overlap(Overlap::new(it.normal, it.depth, SurfaceId(0)))
            }
            (Sweep::Overlap(it), Bug::Roughness) => {
                Sweep::Overlap(Overlap::new(it.normal, it.depth * 0.67, it.surface))
            }
            (answer, _) => answer,
        }
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        let surface = self.world.surface(id);
        match self.bug {
            Bug::Is(Cause::NoSurface) => None,
            Bug::Is(Cause::ReusedId) => surface.or(Some(Surface::FIXED)),
            Bug::Is(Cause::WrongPose) => surface.map(|_| Surface::FIXED),
            Bug::Is(Cause::WrongVelocity) => surface.map(|it| it.with_angular_velocity(it.angular_velocity * 57.3)),
            _ => surface,
        }
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.world.friction(id, tag) * if self.bug == Bug::Is(Cause::WrongFriction) { 0.5 } else { 1.0 }
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.world.moving_surfaces(
            center,
            if self.bug == Bug::Is(Cause::MovingNotListed) { 0.0 } else { radius },
            visit,
        );
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<clamber::Water> {
        self.world.water(point, if self.bug == Bug::Is(Cause::WrongWater) { -up } else { up })
    }
}

fn with_extras() -> KitConfig {
    KitConfig::default().with_friction(true).with_lists_moving(true).with_water(true)
}

fn run(config: KitConfig, bug: Bug) -> Report {
    let (mut kit, mut world, mut ids) = (Kit::new(config).unwrap(), ParryWorld::new(), Vec::new());
    while !kit.is_done() {
        for order in kit.orders() {
            match order {
                Order::Add(piece) => {
                    let id = match piece.shape {
                        Shape::Box(half) => world.add_box(half, piece.pose),
                        Shape::Mesh { vertices, triangles } => {
                            world.add_mesh(vertices.into(), triangles.into(), piece.pose)
                        }
                    };
                    ids.push(id.unwrap());
                    match piece.role {
                        Role::Unclimbable if config.unclimbable_surfaces => {
                            world.set_allows(id.unwrap(), Allows::STAND).unwrap()
                        }
                        Role::Sensor if bug != Bug::Is(Cause::Sensor) && !config.water => {
                            world.remove(id.unwrap()).unwrap()
                        }
                        Role::OwnCollider if bug != Bug::Is(Cause::OwnCollider) => world.remove(id.unwrap()).unwrap(),
                        _ => {}
                    }
                }
                Order::Move { .. } if bug == Bug::Is(Cause::StaleWorld) => {}
                Order::Move { number, to, dt } => world.move_to(ids[number as usize], to.pose, dt).unwrap(),
                Order::Remove { number } => world.remove(ids[number as usize]).unwrap(),
                Order::SetFriction { number, friction } => world.set_friction(ids[number as usize], friction).unwrap(),
                Order::SetWater { number, current } => world.set_water(ids[number as usize], Some(current)).unwrap(),
                Order::Push { .. } => unreachable!("rapier's tests have the checks of mass"),
            }
        }
        assert!(!kit.report().passed(), "an unfinished run has not passed");
        kit.check(&Adapter { world: &world, bug, calls: Cell::new(0) });
    }
    *kit.report()
}

#[test]
fn parry_world_passes_in_any_axes_and_units_and_so_does_a_rough_host() {
    for axes in [Axes::Y_UP, Axes::Z_UP, Axes::Y_UP_LEFT_HANDED, Axes::Z_UP_LEFT_HANDED] {
        for (units, bug) in [(1.0, Bug::None), (100.0, Bug::None), (1.0, Bug::Roughness)] {
            let report = run(with_extras().with_axes(axes).with_units_per_metre(units), bug);
            assert!(report.passed(), "{axes:?}, {units}: {report}");
        }
    }
}

#[test]
fn a_host_with_nothing_moving_or_unclimbable_can_say_so() {
    let config = KitConfig::default().with_moving_surfaces(false).with_unclimbable_surfaces(false);
    assert!(run(config, Bug::Is(Cause::WrongPose)).passed());
}

#[test]
fn each_kind_of_broken_adapter_is_named_first() {
    use Cause::*;
    let causes = [
        Missed,
        PastTheEnd,
        NotTheNearest,
        FractionForDistance,
        Early,
        Late,
        FlippedNormal,
        LocalNormal,
        UnscaledNormal,
        WrongPoint,
        OverlapNotReported,
        WrongDepth,
        Margin,
        OwnCollider,
        Sensor,
        WrongAllows,
        UnstableId,
        SharedId,
        ReusedId,
        NoSurface,
        StaleWorld,
        WrongPose,
        WrongVelocity,
    ];
    for cause in causes {
        let report = run(KitConfig::default(), Bug::Is(cause));
        assert_eq!(report.findings().next().map(|finding| finding.cause()), Some(cause), "{report}");
    }
}

#[test]
fn optional_checks_are_made_only_when_they_are_asked_for() {
    let marks = |config| Kit::new(config).unwrap().orders().filter(|order| !matches!(order, Order::Add(_))).count();
    assert_eq!([KitConfig::default(), with_extras()].map(marks), [0, 2]);
    for cause in [Cause::WrongFriction, Cause::MovingNotListed, Cause::WrongWater] {
        assert!(run(KitConfig::default(), Bug::Is(cause)).passed());
        assert_eq!(run(with_extras(), Bug::Is(cause)).findings().next().map(|finding| finding.cause()), Some(cause));
    }
}

#[test]
fn a_report_gives_the_rule_both_values_and_the_cause() {
    let text = run(KitConfig::default().with_units_per_metre(100.0), Bug::Is(Cause::FractionForDistance)).to_string();
    let parts = [
        "Rule 1 fails",
        "a ray at the floor",
        "expected a hit at distance 60.0000",
        "distance 0.2400",
        "Multiply it by",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}
