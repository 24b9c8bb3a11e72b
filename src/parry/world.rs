//! The world, and the view that queries it. Each calls the other, so they share a file.

use super::piece::{PieceInfo, WorldPiece};
use super::piece_tree::PieceTree;
use super::prepared::{MeshCache, PreparedShape};
use super::role::Role;
use super::water;
use crate::body::space::Pose;
use crate::config::settings::{Finite, MAX_MAGNITUDE, Nested, Rule, is_in_range};
use crate::error::{Error, in_range, require};
use crate::frame::time::Frame;
use crate::math::lerp;
use crate::query::{
    Aabb, Allows, CapsuleSweep, DynamicBody, Hit, Ladder, Neighbor, Primitive, Purpose, RayCast, Solid, SpatialQuery,
    Surface, SurfaceId, Sweep, Water,
};
use crate::sweep::Beam;
use glam::{Vec3, Vec3A};
use parry3d::shape::SharedShape;
use std::collections::BTreeMap;
use std::vec::Vec;

/// A moving piece's bounds in the tree are extended by its motion over a time in this range, in seconds. The time
/// varies by piece, so that pieces which start together are not all reinserted in the same frame.
const LOOK_AHEAD: [f32; 2] = [0.05, 0.3];
/// The most pieces, as the tree keeps four bits beside each index.
const MAX_PIECES: usize = 1 << 28;
/// At this a run is down to a few centimetres a second.
const MAX_FRICTION: f32 = 100.0;
const NO_SUCH_SURFACE: Error = Error::Invalid { field: "id", expected: "a surface in this world" };

/// A collision world for games that have no physics engine. Changing it may allocate; querying it never does.
///
/// ```
/// use clamber::{Allows, ParryWorld, Pose, RayCast, SpatialQuery, Vec3};
///
/// let mut world = ParryWorld::new();
/// let glass = world.add_box([2.0, 2.0, 0.1], Pose::at([0.0, 2.0, -3.0]))?;
/// world.set_allows(glass, Allows::STAND)?;
///
/// let hit = world.cast_ray(&RayCast::new([0.0, 1.0, 0.0], Vec3::NEG_Z, 5.0)).unwrap();
/// assert_eq!((hit.surface, hit.allows), (glass, Allows::STAND));
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ParryWorld {
    slots: Vec<PieceSlot>,
    free_slots: Vec<u32>,
    /// The slots of the pieces whose ids the game chose.
    chosen_ids: BTreeMap<SurfaceId, u32>,
    moving_count: usize,
    water_count: usize,
    dynamic_count: usize,
    pub(super) character_count: usize,
    tree: PieceTree,
    mesh_cache: MeshCache,
}

#[derive(Clone)]
struct PieceSlot {
    /// The slot's index in the low 32 bits, and its generation in the high 32.
    next_id: SurfaceId,
    piece: Option<WorldPiece>,
}

impl PieceSlot {
    fn take_id(&mut self) -> SurfaceId {
        let id = self.next_id;
        self.next_id = SurfaceId(id.0.wrapping_add(1 << 32));
        id
    }
}

impl ParryWorld {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds any of parry's shapes, as a surface that allows everything. Clones of one shape share their memory.
    pub fn add(&mut self, shape: SharedShape, pose: Pose) -> Result<SurfaceId, Error> {
        Nested.check("pose", &pose)?;
        let shape = self.mesh_cache.prepare(shape)?;
        self.add_prepared(&shape, pose)
    }

    /// Adds a prepared shape, which takes microseconds however large it is.
    pub fn add_prepared(&mut self, shape: &PreparedShape, pose: Pose) -> Result<SurfaceId, Error> {
        Nested.check("pose", &pose)?;
        require(self.slots.len() - self.free_slots.len() < MAX_PIECES, "shape", "one of at most 2^28 in a world")?;
        let index = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(PieceSlot { next_id: SurfaceId(self.slots.len() as u64), piece: None });
            self.slots.len() as u32 - 1
        });
        let id = std::iter::repeat_with(|| self.slots[index as usize].take_id())
            .find(|id| !self.chosen_ids.contains_key(id));
        let (id, surface) =
            (id.unwrap_or_default(), Surface::new(Pose { rotation: pose.rotation.normalize(), ..pose }));
        let piece = WorldPiece {
            id,
            geometry: shape.clone(),
            surface,
            role: Role::default(),
            tag: 0,
            friction: 1.0,
            layers: 1,
            water: None,
            is_ladder: false,
            character: None,
            body: None,
        };
        self.slots[index as usize].piece = Some(piece);
        self.update_bounds(index);
        Ok(id)
    }

    /// Adds a box.
    pub fn add_box(&mut self, half_extents: impl Into<Vec3>, pose: Pose) -> Result<SurfaceId, Error> {
        let half = half_extents.into();
        require(is_in_range(half) && half.min_element() >= 0.0, "half_extents", "from 0 to 1e9")?;
        self.add(SharedShape::cuboid(half.x, half.y, half.z), pose)
    }

    /// Adds a triangle mesh, solid from both sides. It need not be closed or tidy.
    pub fn add_mesh(&mut self, vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>, pose: Pose) -> Result<SurfaceId, Error> {
        self.add_prepared(&PreparedShape::mesh(vertices, triangles)?, pose)
    }

    /// Removes a surface. Whoever holds on to it lets go.
    pub fn remove(&mut self, id: SurfaceId) -> Result<(), Error> {
        let index = self.index_of(id)?;
        let piece = self.slots[index as usize].piece.take();
        self.moving_count -= usize::from(piece.as_ref().is_some_and(WorldPiece::is_moving));
        self.character_count -= usize::from(piece.as_ref().is_some_and(|piece| piece.character.is_some()));
        self.dynamic_count -= usize::from(piece.as_ref().is_some_and(|piece| piece.body.is_some()));
        self.water_count -= usize::from(piece.is_some_and(|piece| piece.water.is_some()));
        self.chosen_ids.remove(&id);
        self.free_slots.push(index);
        self.tree.remove(index);
        Ok(())
    }

    /// Gives a surface an id of the game's choosing, which must be free. The ids that `add` gives depend on the order
    /// of adding, so choose them for whatever moves if a save, or another peer, must mean the same piece by one.
    pub fn set_id(&mut self, id: SurfaceId, chosen: SurfaceId) -> Result<(), Error> {
        let index = self.index_of(id)?;
        require(chosen == id || self.piece(chosen).is_none(), "chosen", "an id that no other surface has")?;
        self.piece_mut(id)?.id = chosen;
        self.chosen_ids.remove(&id);
        self.chosen_ids.insert(chosen, index);
        Ok(())
    }

    /// Gives a surface another shape. Its id, pose and all else stay, and whoever holds on to it is not let go.
    pub fn set_shape(&mut self, id: SurfaceId, shape: SharedShape) -> Result<(), Error> {
        let index = self.index_of(id)?;
        let is_water = self.piece_mut(id)?.water.is_some();
        require(!is_water || water::has_inside(&*shape), "shape", "a shape with an inside, not a mesh, for water")?;
        let geometry = self.mesh_cache.prepare(shape)?;
        self.piece_mut(id)?.geometry = geometry;
        self.update_bounds(index);
        Ok(())
    }

    /// Teleports a surface, and leaves it at rest. Its riders go with it but gain no velocity, and it hits nothing on
    /// the way.
    pub fn place(&mut self, id: SurfaceId, pose: Pose) -> Result<(), Error> {
        Nested.check("pose", &pose)?;
        let belt = self.piece_mut(id)?.surface.conveyor_velocity;
        self.set_surface(id, Surface::new(pose).with_conveyor_velocity(belt))
    }

    /// Moves a surface to where it is at the end of a step of `dt` seconds, and works out its velocities.
    /// Call it every step, before the characters, and once more when it has stopped.
    pub fn move_to(&mut self, id: SurfaceId, pose: Pose, dt: f32) -> Result<(), Error> {
        Nested.check("pose", &pose)?;
        let dt = if Frame::new(dt)?.is_paused() { 0.0 } else { dt };
        let before = self.piece_mut(id)?.surface;
        self.set_surface(id, Surface::moved(before.pose, pose, dt).with_conveyor_velocity(before.conveyor_velocity))
    }

    /// Sets a surface's pose and velocities outright.
    pub fn set_surface(&mut self, id: SurfaceId, mut surface: Surface) -> Result<(), Error> {
        Nested.check("surface.pose", &surface.pose)?;
        Finite.check("surface.linear_velocity", &surface.linear_velocity)?;
        Finite.check("surface.angular_velocity", &surface.angular_velocity)?;
        Finite.check("surface.conveyor_velocity", &surface.conveyor_velocity)?;
        surface.pose.rotation = surface.pose.rotation.normalize();
        let (index, piece) = (self.index_of(id)?, self.piece_mut(id)?);
        let was_moving = piece.is_moving();
        piece.surface = surface;
        piece.role.note_moved();
        let is_moving = piece.is_moving();
        self.moving_count = self.moving_count + usize::from(is_moving) - usize::from(was_moving);
        self.update_bounds(index);
        Ok(())
    }

    /// Sets what a surface allows. [`Allows::STAND`] alone makes it unclimbable.
    pub fn set_allows(&mut self, id: SurfaceId, allows: Allows) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.role.explicit_allows = Some(allows))
    }

    /// Sets the tag that hits on a surface carry.
    pub fn set_tag(&mut self, id: SurfaceId, tag: u32) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.tag = tag)
    }

    /// Sets a surface's [friction](SpatialQuery::friction), from 0 to 100. It starts at 1.
    pub fn set_friction(&mut self, id: SurfaceId, friction: f32) -> Result<(), Error> {
        in_range("friction", friction, 0.0, MAX_FRICTION)?;
        self.piece_mut(id).map(|piece| piece.friction = friction)
    }

    /// Makes a piece a volume of water that flows at `current` in world axes, or with `None` solid again. Water blocks
    /// nothing. Its shape must have an inside: a box, a half-space, a hull, or several of those.
    pub fn set_water(&mut self, id: SurfaceId, current: Option<Vec3>) -> Result<(), Error> {
        Finite.check("current", &current)?;
        let piece = self.piece_mut(id)?;
        require(
            current.is_none() || water::has_inside(&*piece.geometry.shape),
            "id",
            "a piece with an inside, not a mesh",
        )?;
        let was_water = core::mem::replace(&mut piece.water, current).is_some();
        self.water_count = self.water_count + usize::from(current.is_some()) - usize::from(was_water);
        Ok(())
    }

    /// Marks a piece as a rigid body that the game's own physics simulates, or unmarks it with `None`. Characters then
    /// push it and are hit by it. After each physics step, call this and [`set_surface`](Self::set_surface), and apply
    /// the impulses of the characters' contacts to that body.
    pub fn set_dynamic_body(&mut self, id: SurfaceId, body: Option<DynamicBody>) -> Result<(), Error> {
        if let Some(DynamicBody { mass, center, inverse_inertia, gravity }) = body {
            in_range("body.mass", mass, 1.0 / MAX_MAGNITUDE, MAX_MAGNITUDE).and(in_range(
                "body.gravity",
                gravity,
                0.0,
                MAX_MAGNITUDE,
            ))?;
            Finite.check("body.center", &center)?;
            inverse_inertia.iter().try_for_each(|column| Finite.check("body.inverse_inertia", column))?;
        }
        let was_dynamic = core::mem::replace(&mut self.piece_mut(id)?.body, body.map(Into::into)).is_some();
        self.dynamic_count = self.dynamic_count + usize::from(body.is_some()) - usize::from(was_dynamic);
        Ok(())
    }

    /// Marks a piece as a ladder, which fills the shape's bounding box in its own space.
    pub fn set_ladder(&mut self, id: SurfaceId, is_ladder: bool) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.is_ladder = is_ladder)
    }

    /// Sets a surface's collision layers, as a bit mask. The default is 1. With 0 it blocks nothing.
    pub fn set_layers(&mut self, id: SurfaceId, layers: u32) -> Result<(), Error> {
        self.piece_mut(id).map(|piece| piece.layers = layers)
    }

    /// The whole world, for narrowing to some layers, or to all but one piece.
    pub fn view(&self) -> ParryView<'_> {
        ParryView::new(self)
    }

    #[inline]
    fn index_of(&self, id: SurfaceId) -> Result<u32, Error> {
        let holds_it = |&index: &u32| {
            self.slots.get(index as usize).and_then(|slot| slot.piece.as_ref()).is_some_and(|piece| piece.id == id)
        };
        (Some(id.0 as u32).filter(holds_it).or_else(|| self.chosen_ids.get(&id).copied())).ok_or(NO_SUCH_SURFACE)
    }

    #[inline]
    fn piece(&self, id: SurfaceId) -> Option<&WorldPiece> {
        self.slots[self.index_of(id).ok()? as usize].piece.as_ref()
    }

    pub(super) fn piece_mut(&mut self, id: SurfaceId) -> Result<&mut WorldPiece, Error> {
        let index = self.index_of(id)?;
        self.slots[index as usize].piece.as_mut().ok_or(NO_SUCH_SURFACE)
    }

    /// Updates a piece's bounds in the tree. A moving piece gets fattened bounds, so that most of its moves need no
    /// reinsertion.
    fn update_bounds(&mut self, index: u32) {
        let Some(piece) = &self.slots[index as usize].piece else { return };
        let [mins, maxs] = piece.bounds();
        let is_enough = |[low, high]: [Vec3A; 2]| {
            if piece.is_moving() {
                low.cmple(mins).all() && high.cmpge(maxs).all()
            } else {
                [low, high] == [mins, maxs]
            }
        };
        if self.tree.bounds_of(index).is_some_and(is_enough) {
            return;
        }
        let jitter = (index.wrapping_mul(0x9E37_79B9) >> 8) as f32 / (1 << 24) as f32;
        let (time, size) = (lerp(LOOK_AHEAD[0], LOOK_AHEAD[1], jitter), (maxs - mins).length());
        // Clamped, so that a fast piece's bounds stay within a few times its size.
        let travel = Vec3A::from(piece.surface.linear_velocity * time).clamp_length_max(2.0 * size);
        let spin_margin = 0.5 * size * (piece.surface.angular_velocity.length() * time).min(0.25);
        self.tree.insert(
            index,
            [mins + travel.min(Vec3A::ZERO) - spin_margin, maxs + travel.max(Vec3A::ZERO) + spin_margin],
        );
    }
}

impl SpatialQuery for ParryWorld {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.view().cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.view().sweep_capsule(cast)
    }

    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        self.view().gather(bounds, visit)
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.view().surface(id)
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.view().friction(id, tag)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.view().moving_surfaces(center, radius, visit);
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.view().water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.view().ladder(id)
    }

    fn carries(&self, id: SurfaceId) -> bool {
        self.view().carries(id)
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        self.view().neighbors(center, radius, visit);
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        self.view().dynamic_body(id)
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        self.view().dynamic_surfaces(center, radius, visit);
    }
}

impl core::fmt::Debug for ParryWorld {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let surfaces = self.slots.len() - self.free_slots.len();
        formatter.debug_struct("ParryWorld").field("surfaces", &surfaces).finish_non_exhaustive()
    }
}

/// A [`ParryWorld`] with some of its pieces left out. It is cheap, so make one for each update.
///
/// A character that has a collider in the world [ignores](Self::ignoring) it. Such a piece can't be climbed and carries
/// no other character, unless it is [marked](ParryWorld::set_allows). It has mass only if it came from
/// [`ParryWorld::add_character`].
#[derive(Clone, Copy, Debug)]
pub struct ParryView<'a> {
    world: &'a ParryWorld,
    layers: u32,
    ignored: Option<SurfaceId>,
}

impl<'a> ParryView<'a> {
    fn new(world: &'a ParryWorld) -> Self {
        Self { world, layers: u32::MAX, ignored: None }
    }

    /// Only pieces in one of these [layers](ParryWorld::set_layers), given as a bit mask.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Without this one piece, such as the character's own. It replaces any that was ignored before.
    #[must_use]
    pub fn ignoring(self, id: SurfaceId) -> Self {
        Self { ignored: Some(id), ..self }
    }

    /// Every piece that it shows, water too, for building a navmesh or drawing the world.
    pub fn pieces(self) -> impl Iterator<Item = PieceInfo<'a>> {
        let pieces = self.world.slots.iter().filter_map(|slot| slot.piece.as_ref());
        pieces.filter(move |piece| self.shows(piece)).map(WorldPiece::info)
    }

    #[inline]
    fn shows(&self, piece: &WorldPiece) -> bool {
        piece.layers & self.layers != 0 && self.ignored != Some(piece.id)
    }

    #[inline]
    fn leaf(&self, index: u32) -> Option<&WorldPiece> {
        self.world.slots.get(index as usize)?.piece.as_ref().filter(|piece| self.shows(piece) && piece.water.is_none())
    }

    #[inline]
    fn with_effective_allows(&self, hit: Hit) -> Hit {
        hit.with_allows(self.effective_allows(hit.surface, hit.allows))
    }

    /// A surface that does not carry the character allows at most standing.
    #[inline]
    fn effective_allows(&self, id: SurfaceId, allows: Allows) -> Allows {
        let at_most = if allows.contains(Allows::STAND) { Allows::STAND } else { Allows::NOTHING };
        if self.carries(id) { allows } else { at_most }
    }

    /// Infers that the ignored piece is a character's own collider, if this is a body sweep that starts at that piece.
    #[inline]
    fn detect_own_collider(&self, cast: &CapsuleSweep) {
        let own = self.ignored.and_then(|own| self.world.piece(own)).filter(|own| !own.role.is_character());
        let is_swept_as_body = |own: &&WorldPiece| {
            let [mins, maxs] = own.bounds().map(Vec3::from);
            cast.purpose == Purpose::Body
                && mins.midpoint(maxs).distance(cast.center()) < cast.radius + cast.a.distance(cast.b) / 2.0
        };
        own.filter(is_swept_as_body).into_iter().for_each(|own| own.role.note_swept_as_body());
    }

    fn visit_ball(&self, center: Vec3, radius: f32, mut visit: impl FnMut(&WorldPiece, &Beam)) {
        let ball = Beam::of_sweep(&CapsuleSweep::new(center, center, radius, Vec3::Y, 0.0));
        self.world.tree.visit(ball, |index| {
            self.leaf(index).into_iter().for_each(|piece| visit(piece, &ball));
            0.0
        });
    }

    /// A level that is all one mesh needs no tree above the mesh's own.
    #[inline]
    fn only_piece(&self) -> Option<&WorldPiece> {
        if self.world.slots.len() == 1 { self.leaf(0) } else { None }
    }
}

impl SpatialQuery for ParryView<'_> {
    #[inline]
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        if let Some(piece) = self.only_piece() {
            return piece.cast_ray(cast);
        }
        let mut best = None;
        self.world.tree.visit(Beam::of_ray(cast), |index| {
            if let Some(hit) = self.leaf(index).and_then(|piece| piece.cast_ray(cast)) {
                best = Some(hit.or_nearer(best));
            }
            best.map_or(cast.max_distance, |hit| hit.distance)
        });
        best.map(|hit| self.with_effective_allows(hit))
    }

    #[inline]
    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        if let Some(piece) = self.only_piece() {
            return piece.sweep_capsule(cast);
        }
        self.detect_own_collider(cast);
        let (mut cast, mut best) = (*cast, Sweep::Clear);
        self.world.tree.visit(Beam::of_sweep(&cast), |index| {
            let answer = self.leaf(index).map_or(Sweep::Clear, |piece| piece.sweep_capsule(&cast));
            best.keep_nearer(answer, &mut cast.max_distance)
        });
        best.hit().map_or(best, |hit| Sweep::Hit(self.with_effective_allows(hit)))
    }

    #[inline]
    fn gather(&self, bounds: Aabb, visit: &mut dyn FnMut(&Solid, Primitive)) -> bool {
        if let Some(piece) = self.only_piece() {
            piece.gather(piece.role.allows(), bounds, visit);
            return true;
        }
        // Only a sweep can tell whether the ignored piece is a character's own.
        if self.ignored.and_then(|own| self.world.piece(own)).is_some_and(|own| !own.role.is_character()) {
            return false;
        }
        self.world.tree.visit(Beam::of_box(bounds), |index| {
            self.leaf(index)
                .into_iter()
                .for_each(|piece| piece.gather(self.effective_allows(piece.id, piece.role.allows()), bounds, visit));
            0.0
        });
        true
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.world.piece(id).filter(|piece| self.shows(piece)).map(|piece| piece.surface)
    }

    fn friction(&self, id: SurfaceId, _: u32) -> f32 {
        self.world.piece(id).map_or(1.0, |piece| piece.friction)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        if self.world.moving_count > 0 {
            self.visit_ball(center, radius, |piece, ball| {
                if piece.is_moving() && matches!(piece.bounds(), [mins, maxs] if ball.touches(mins.into(), maxs.into()))
                {
                    visit(piece.id);
                }
            });
        }
    }

    fn neighbors(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(&Neighbor)) {
        if self.world.character_count > 0 {
            self.visit_ball(center, radius, |piece, _| {
                piece.character.iter().for_each(|&it| visit(&Neighbor { surface: piece.id, ..it }));
            });
        }
    }

    fn dynamic_body(&self, id: SurfaceId) -> Option<DynamicBody> {
        (self.world.dynamic_count > 0).then(|| self.world.piece(id)?.body.as_deref().copied())?
    }

    fn dynamic_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        if self.world.dynamic_count > 0 {
            self.visit_ball(center, radius, |piece, _| piece.body.iter().for_each(|_| visit(piece.id)));
        }
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        let mut found: Option<Water> = None;
        if self.world.water_count > 0 {
            self.world.tree.visit(Beam::of_ray(&RayCast::new(point, up, 0.0)), |index| {
                let piece = self.world.slots.get(index as usize).and_then(|slot| slot.piece.as_ref());
                let water = piece.filter(|piece| self.shows(piece)).and_then(|piece| piece.water_at(point, up));
                found = found.into_iter().chain(water).reduce(Water::or_deeper);
                0.0
            });
        }
        found
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.world.piece(id)?.ladder()
    }

    fn carries(&self, id: SurfaceId) -> bool {
        let own = self.ignored.and_then(|own| self.world.piece(own));
        match own {
            Some(own) => self.world.piece(id).is_none_or(|piece| piece.can_carry(own)),
            None if self.world.character_count == 0 => true,
            None => self
                .world
                .piece(id)
                .is_none_or(|piece| piece.character.is_none() || piece.role.explicit_allows.is_some()),
        }
    }
}
