//! Characters that go to a goal by themselves.

use crate::clock::StepLength;
use crate::convert::{ToBevy, ToCore};
use crate::input::Presses;
use crate::world::AvianWorld;
use crate::{Clamber, ClamberError, ClamberRoutes, Problem};
use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;
use clamber::pilot::PilotConfig;
use clamber_planner::{Navigation, Navigator, NoRoute, PlannerError};

/// Takes a [`Clamber`] to a place, over [`ClamberRoutes`]. While it has one, the sticks and buttons of the character's
/// [`ClamberInput`](crate::ClamberInput) are ignored; pushes and triggers still count.
#[derive(Component, Clone, Debug, Default)]
#[require(Clamber)]
pub struct ClamberGoal {
    /// Where the soles should come to stand, or `None` to stop. A chaser may set it every frame.
    pub place: Option<Vec3>,
    /// The entity with the routes to use, if there is more than one.
    pub routes: Option<Entity>,
    /// How fast to walk.
    pub pilot: PilotConfig,
    navigator: Navigator,
    /// Whether there are no routes, and none on the way.
    lacks_routes: bool,
    /// What was last refused, and whether the game is still to be told.
    refusal: Option<PlannerError>,
    is_news: bool,
}

impl ClamberGoal {
    /// A goal at `place`.
    pub fn at(place: Vec3) -> Self {
        Self { place: Some(place), ..default() }
    }

    /// How the journey is going.
    pub fn status(&self) -> Navigation {
        let is_heard = self.navigator.goal() == self.place.map(ToCore::core);
        match self.navigator.status() {
            _ if self.lacks_routes && self.place.is_some() => Navigation::NoRoute(NoRoute::NotBaked),
            Navigation::Going => Navigation::Going,
            _ if !is_heard && self.place.is_some() => Navigation::Planning,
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
            // The path that it had was on routes that are gone.
            (goal.navigator, goal.is_news, presses.piloted) = (Navigator::default(), false, None);
            return;
        };
        let ClamberGoal { place, pilot, navigator, refusal, is_news, .. } = &mut *goal;
        let query = world.as_stepped(Some(entity), layers.copied().unwrap_or_default());
        let output = navigator.set_goal(place.map(ToCore::core)).and_then(|()| {
            navigator.set_config(*pilot)?;
            Ok(navigator.update(&query, planner, character, dt)?)
        });
        *is_news = output.is_err() && refusal.is_none();
        *refusal = output.clone().err();
        presses.piloted = output.ok().filter(|output| output.status != Navigation::Idle).map(|output| output.input);
    });
    for (entity, goal, ..) in characters.iter().filter(|(_, goal, ..)| goal.is_news) {
        errors.write_batch(goal.refusal.clone().map(|error| ClamberError { entity, problem: Problem::Planner(error) }));
    }
}
