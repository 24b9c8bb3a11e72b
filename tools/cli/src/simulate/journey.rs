//! `--goto`: bakes routes round the start and the goal, and follows one.

use super::report::Report;
use crate::Failure;
use crate::progress::Progress;
use clamber::{Mode, ParryWorld, Vec3};
use clamber_planner::{Geometry, Navigation, Navigator, Planner, PlannerConfig};
use clamber_sandbox::{ParryHost, Rig};

/// The ground round the start and the goal that is baked first, and then if that has no route, in metres.
const MARGINS: [f32; 3] = [12.0, 60.0, 300.0];
/// How near the goal a journey must end.
const NEAR: f32 = 0.5;
/// How long a body may take to come to stand, in seconds. Any longer, and it started over nothing.
const MAX_FALL: f32 = 10.0;

pub fn go(rig: &mut Rig, goal: Vec3, report: &mut Report) -> Result<(), Failure> {
    let planner = bake(&ParryHost::new(&rig.level).world, rig, goal)?;
    report.say(format_args!("baked {} links", planner.links().len()))?;
    for error in planner.skipped() {
        report.say(format_args!("{error}"))?;
    }
    let (mut navigator, dt, mut aloft) = (Navigator::default(), 1.0 / rig.setup.hz, 0.0);
    navigator.set_goal(Some(goal))?;
    let _progress = Progress::start("following the route");
    loop {
        let output = rig.with_world(|world, character| navigator.update(world, &planner, character, dt))?;
        aloft = if rig.step(&output.input).mode == Mode::Air { aloft + dt } else { 0.0 };
        report.frame(rig, false)?;
        let short_by = rig.now.feet.distance(goal);
        match output.status {
            Navigation::Arrived if short_by <= NEAR => {
                return report.say(format_args!("arrived in {:.1} s", rig.now.time));
            }
            Navigation::Arrived => {
                return Err(format!("no route: the nearest footing is {short_by:.1} m from the goal").into());
            }
            Navigation::NoRoute(reason) => return Err(reason.into()),
            _ if aloft > MAX_FALL => return Err("no route: there is no ground under the character".into()),
            _ => {}
        }
    }
}

/// A large level is baked no further than a route needs.
fn bake(world: &ParryWorld, rig: &Rig, goal: Vec3) -> Result<Planner, Failure> {
    let (geometry, start) = (Geometry::from(world), rig.now.feet);
    let within = |margin: f32| {
        let config =
            PlannerConfig::new(rig.setup.config).with_bounds(start.min(goal) - margin, start.max(goal) + margin);
        let progress = Progress::start(format!("baking routes within {margin} m"));
        Planner::bake(config, world, &geometry, |done| progress.set(f64::from(done)))
    };
    let mut planner = within(MARGINS[0])?;
    for pair in MARGINS.windows(2) {
        // A way that leaves the bounds is at least twice the margin long. Past the first margin, any route will do.
        let is_good = |cost: f32| cost < 2.0 * pair[0] + start.distance(goal) || pair[0] > MARGINS[0];
        if planner.path(start, goal).is_ok_and(|path| is_good(path.cost)) {
            break;
        }
        planner = within(pair[1])?;
    }
    Ok(planner)
}
