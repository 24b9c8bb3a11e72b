//! A* over a mesh and its links, by landmass. It works in the grid's frame, with y and z swapped.

use crate::ground::{Ground, Place, nearest_on};
use crate::mesh::Mesh;
use clamber::pilot::Link;
use clamber::reexports::glam::Vec3Swizzles;
use clamber::{MoverConfig, Vec3};
use landmass::{
    AnimationLink, AnimationLinkId, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, PathStep,
    PermittedAnimationLinks, PointSampleDistance3d, Transform, XYZ,
};
use std::collections::HashMap;
use std::sync::Arc;

/// How far inside its polygon a point is put, so that landmass finds the same polygon.
const INSET: f32 = 0.25;
const SAMPLING: PointSampleDistance3d = PointSampleDistance3d {
    horizontal_distance: INSET,
    distance_above: 2.0,
    distance_below: 2.0,
    vertical_preference_ratio: 1.0,
    animation_link_max_vertical_distance: 2.0,
};
/// landmass's type for ground that is crossed crouching.
const LOW: usize = 1;

/// A step of a route.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Corner(Vec3),
    /// An index into the search's links.
    Link(usize),
}

pub(crate) struct Search {
    pub mesh: Mesh,
    pub links: Vec<Link>,
    archipelago: Archipelago<XYZ>,
    index_of: HashMap<AnimationLinkId, usize>,
}

fn to_landmass(point: Vec3) -> landmass::Vec3 {
    point.xzy().to_array().into()
}

impl Search {
    pub fn new(ground: &Ground, mover: &MoverConfig, mesh: Mesh) -> Result<Self, String> {
        let options = ArchipelagoOptions { point_sample_distance: SAMPLING, ..FromAgentRadius::from_agent_radius(1.0) };
        let mut archipelago = Archipelago::new(options);
        let crouching = (mover.run_speed / mover.crouch_speed).clamp(1.0, 1e3);
        archipelago.set_type_index_cost(LOW, crouching).map_err(|error| error.to_string())?;
        let polygons = NavigationMesh {
            vertices: (0..mesh.vertices.len()).map(|vertex| to_landmass(mesh.point(vertex))).collect(),
            polygons: mesh.outlines.iter().map(|(_, outline)| outline.clone()).collect(),
            polygon_type_indices: (mesh.outlines.iter())
                .map(|(key, _)| if ground.polygon(*key).is_low { LOW } else { 0 })
                .collect(),
            height_mesh: None,
        };
        let polygons = polygons.validate().map_err(|error| error.to_string())?;
        archipelago.add_island(Island::new(Transform::default(), Arc::new(polygons)));
        archipelago.update(0.0);
        Ok(Self { mesh, links: Vec::new(), archipelago, index_of: HashMap::new() })
    }

    /// Where a place is on its polygon's flat outline, which is all that landmass knows.
    fn on_outline(&self, place: &Place) -> Option<landmass::Vec3> {
        let corners: Vec<Vec3> = self.mesh.outlines[*self.mesh.outline_of.get(&place.polygon)?]
            .1
            .iter()
            .map(|&at| self.mesh.point(at))
            .collect();
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let fan = corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]);
        nearest_on(fan, place.point.xz().move_towards(middle.xz(), INSET)).map(to_landmass)
    }

    /// Adds those of `links` that begin and end on this mesh.
    pub fn add_links(&mut self, ground: &Ground, links: impl IntoIterator<Item = Link>) {
        for link in links {
            // landmass links edges, so each end is a short one.
            let edge = |feet| {
                let (point, half) = (self.on_outline(&ground.under_feet(feet)?)?, landmass::Vec3::X * 0.5 * INSET);
                Some((point - half, point + half))
            };
            let (Some(start_edge), Some(end_edge)) = (edge(link.start), edge(link.end)) else { continue };
            let (kind, cost) = (self.links.len(), link.cost / ground.grid.cell);
            let added = AnimationLink { start_edge, end_edge, kind, cost, bidirectional: false };
            self.index_of.insert(self.archipelago.add_animation_link(added), kind);
            self.links.push(link);
        }
        self.archipelago.update(0.0);
    }

    /// The cheapest route, from the step after `from` up to `to`, with only the links that pass `filter`.
    pub fn route(&self, from: &Place, to: &Place, filter: Option<&dyn Fn(&Link) -> bool>) -> Option<Vec<Step>> {
        let sample = |place| self.archipelago.sample_point(self.on_outline(place)?, &SAMPLING).ok();
        let permitted = filter.map_or(PermittedAnimationLinks::All, |allows| {
            let kinds = (0..self.links.len()).filter(|&index| allows(&self.links[index]));
            PermittedAnimationLinks::Kinds(Arc::new(kinds.collect()))
        });
        let steps = self.archipelago.find_path(&sample(from)?, &sample(to)?, &HashMap::new(), permitted).ok()?;
        let between = steps.get(1..steps.len().saturating_sub(1)).unwrap_or_default();
        let mut route: Vec<Step> = (between.iter())
            .map(|step| match step {
                PathStep::Waypoint(corner) => Some(Step::Corner(Vec3::from(corner.to_array()).xzy())),
                PathStep::AnimationLink { link_id, .. } => self.index_of.get(link_id).copied().map(Step::Link),
            })
            .collect::<Option<_>>()?;
        route.push(Step::Corner(to.point));
        Some(route)
    }

    /// What `route` costs from `from`, in the world's unit.
    pub fn cost(&self, ground: &Ground, from: &Place, route: &[Step]) -> f32 {
        let start = (ground.grid.to_world(from.point), 0.0);
        let walk = |(at, cost): (Vec3, f32), step: &Step| match *step {
            Step::Corner(corner) => (ground.grid.to_world(corner), cost + at.distance(ground.grid.to_world(corner))),
            Step::Link(index) => {
                let link = &self.links[index];
                (link.end, cost + at.distance(link.start) + link.cost)
            }
        };
        route.iter().fold(start, walk).1
    }
}
