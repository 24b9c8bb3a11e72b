//! `--goto`: bakes routes round the start and the goal, and follows one.

use super::report::Report;
use crate::Failure;
use crate::progress::Progress;
use clamber::{Mode, ParryWorld, Vec3};
use clamber_planner::{Geometry, Navigation, Navigator, Planner, PlannerConfig};
use clamber_sandbox::{ParryHost, Rig};

/// Padding of the bake bounds around the start and the goal, in metres. Each is tried in turn until a route is found.
const MARGINS: [f32; 3] = [12.0, 60.0, 300.0];
/// Maximum distance from the goal that counts as arrival, in metres.
const ARRIVAL_DISTANCE: f32 = 0.5;
/// Maximum continuous air time, in seconds. Any longer means that there is no ground below.
const MAX_AIR_TIME: f32 = 10.0;

pub fn go(rig: &mut Rig, goal: Vec3, report: &mut Report) -> Result<(), Failure> {
    let planner = bake(&ParryHost::new(&rig.level).world, rig, goal)?;
    report.say(format_args!("baked {} links", planner.links().len()))?;
    for error in planner.skipped() {
        report.say(format_args!("{error}"))?;
    }
    let (mut navigator, dt, mut air_time) = (Navigator::default(), 1.0 / rig.setup.hz, 0.0);
    navigator.set_goal(Some(goal))?;
    let _progress = Progress::start("following the route");
    loop {
        let output = rig.with_world(|world, character| navigator.update(world, &planner, character, dt))?;
        air_time = if rig.step(&output.input).mode == Mode::Air { air_time + dt } else { 0.0 };
        report.frame(rig, false)?;
        let short_by = rig.now.feet.distance(goal);
        match output.status {
            Navigation::Arrived if short_by <= ARRIVAL_DISTANCE => {
                return report.say(format_args!("arrived in {:.1} s", rig.now.time));
            }
            Navigation::Arrived => {
                return Err(format!("no route: the nearest footing is {short_by:.1} m from the goal").into());
            }
            Navigation::NoRoute(reason) => return Err(reason.into()),
            _ if air_time > MAX_AIR_TIME => return Err("no route: there is no ground under the character".into()),
            _ => {}
        }
    }
}

/// Bakes with growing bounds, so that a large level is baked no further than the route needs.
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
        // A route that leaves the bounds is at least twice the margin long, so a cheap route inside them is kept. Past
        // the first margin, any route will do.
        let is_good = |cost: f32| cost < 2.0 * pair[0] + start.distance(goal) || pair[0] > MARGINS[0];
        if planner.path(start, goal).is_ok_and(|path| is_good(path.cost)) {
            break;
        }
        planner = within(pair[1])?;
    }
    Ok(planner)
}
