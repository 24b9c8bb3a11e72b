//! Characters that navigate to a goal by themselves.

use crate::clock::StepLength;
use crate::convert::{ToBevy, ToCore};
use crate::input::Presses;
use crate::skeleton::Binding;
use crate::world::AvianWorld;
use crate::{Clamber, ClamberError, ClamberRoutes, Problem};
use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;
use clamber::pilot::PilotConfig;
use clamber_planner::{Navigation, Navigator, NoRoute, PlannerError};

/// Navigates a [`Clamber`] to a position, over [`ClamberRoutes`]. While it has one, the sticks and buttons of the
/// character's [`ClamberInput`](crate::ClamberInput) are ignored; impulses, forces and triggers still apply.
#[derive(Component, Clone, Debug, Default)]
#[require(Clamber)]
pub struct ClamberGoal {
    /// The destination of the soles, in world space, or `None` to stop. A chaser may set it every frame.
    pub place: Option<Vec3>,
    /// The entity with the routes to use, if there is more than one.
    pub routes: Option<Entity>,
    /// How fast to walk.
    pub pilot: PilotConfig,
    navigator: Navigator,
    /// Whether there are no routes, and no bake is under way.
    lacks_routes: bool,
    /// The latest step's error, and whether it is still to be reported.
    last_error: Option<PlannerError>,
    is_unreported: bool,
}

impl ClamberGoal {
    /// A goal at `place`.
    pub fn at(place: Vec3) -> Self {
        Self { place: Some(place), ..default() }
    }

    /// How the journey is going.
    pub fn status(&self) -> Navigation {
        let is_goal_current = self.navigator.goal() == self.place.map(ToCore::core);
        match self.navigator.status() {
            _ if self.lacks_routes && self.place.is_some() => Navigation::NoRoute(NoRoute::NotBaked),
            Navigation::Going => Navigation::Going,
            _ if !is_goal_current && self.place.is_some() => Navigation::Planning,
            status => status,
        }
    }

    /// The corners of the path that it is following, and both ends of each link, for drawing.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.navigator.path().waypoints.iter().flat_map(|waypoint| [waypoint.start().bevy(), waypoint.end().bevy()])
    }
}

type Navigated =
    (Entity, &'static mut ClamberGoal, &'static Clamber, &'static mut Presses, Option<&'static CollisionLayers>);

pub(crate) fn navigate(
    mut characters: Query<Navigated>,
    all_routes: Query<&ClamberRoutes>,
    world: AvianWorld,
    length: Res<StepLength>,
    mut errors: MessageWriter<ClamberError>,
) {
    let dt = length.0;
    characters.par_iter_mut().for_each(|(entity, mut goal, clamber, mut presses, layers)| {
        let routes = goal.routes.map_or(all_routes.iter().next(), |routes| all_routes.get(routes).ok());
        goal.lacks_routes = routes.is_none_or(|routes| routes.planner().is_none() && !routes.is_baking());
        let (Some(planner), Some(character)) = (routes.and_then(ClamberRoutes::planner), clamber.character()) else {
            // Any path that it had was planned on routes that no longer exist.
            (goal.navigator, goal.is_unreported, presses.piloted) = (Navigator::default(), false, None);
            return;
        };
        let ClamberGoal { place, pilot, navigator, last_error, is_unreported, .. } = &mut *goal;
        let query = world.as_stepped(Some(entity), layers.copied().unwrap_or_default());
        let output = navigator.set_goal(place.map(ToCore::core)).and_then(|()| {
            navigator.set_config(*pilot)?;
            Ok(navigator.update(&query, planner, character, dt)?)
        });
        *is_unreported = output.is_err() && last_error.is_none();
        *last_error = output.clone().err();
        presses.piloted = output.ok().filter(|output| output.status != Navigation::Idle).map(|output| output.input);
    });
    for (entity, goal, ..) in characters.iter().filter(|(_, goal, ..)| goal.is_unreported) {
        errors.write_batch(
            goal.last_error.clone().map(|error| ClamberError { entity, problem: Problem::Planner(error) }),
        );
    }
}

/// A figure's proportions change what its character can reach, so routes are fitted to the first figure that uses them,
/// for as long as it does.
pub(crate) fn fit_routes_to_figures(
    mut all_routes: Query<(Entity, &mut ClamberRoutes)>,
    figures: Query<(Entity, &ClamberGoal, &Binding)>,
) {
    for (index, (entity, mut routes)) in all_routes.iter_mut().enumerate() {
        let fit_of = |(character, goal, binding): (Entity, &ClamberGoal, &Binding)| {
            let is_user = goal.routes.map_or(index == 0, |used| used == entity);
            Some((character, *binding.fitted_rig().filter(|_| is_user)?))
        };
        let same = routes.figure().and_then(|(character, _)| fit_of(figures.get(character).ok()?));
        let figure = same.or_else(|| figures.iter().find_map(fit_of));
        if figure.is_some() && figure != routes.figure() {
            routes.set_figure(figure);
        }
    }
}
