//! A [`ParryWorld`] as one character meets it, and the queries themselves.

use super::piece::Piece;
use super::{ParryWorld, broad, sweeps};
use crate::query::{CapsuleSweep, Hit, RayCast, SpatialQuery, Surface, SurfaceId, Sweep};
use crate::sweep::Beam;
use glam::Vec3;

/// A [`ParryWorld`] with some of its pieces left out. It is cheap, so make one for each update.
///
/// Characters are solid to each other when each has a capsule in the world, and ignores its own:
///
/// ```
/// use clamber::reexports::parry3d::shape::SharedShape;
/// use clamber::{Allows, Character, CharacterConfig, CharacterInput, ParryWorld};
///
/// let (mut world, dt) = (ParryWorld::new(), 1.0 / 60.0);
/// let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
/// let own = world.add(SharedShape::capsule_y(0.6, 0.3), character.output().body.pose)?;
/// world.set_allows(own, Allows::NOTHING)?;
///
/// let output = character.update(&world.view().ignoring(own), &CharacterInput::default(), dt)?;
/// world.move_to(own, output.body.pose, dt)?;
/// # Ok::<(), clamber::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ParryView<'a> {
    world: &'a ParryWorld,
    layers: u32,
    ignored: Option<SurfaceId>,
}

impl<'a> ParryView<'a> {
    pub(super) fn new(world: &'a ParryWorld) -> Self {
        Self { world, layers: u32::MAX, ignored: None }
    }

    /// Only pieces that are in one of these [layers](ParryWorld::set_layers), a bit for each.
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Without this one piece, such as the character's own. It replaces any that was ignored before.
    #[must_use]
    pub fn ignoring(self, id: SurfaceId) -> Self {
        Self { ignored: Some(id), ..self }
    }

    #[inline]
    fn shows(&self, piece: &Piece) -> bool {
        piece.layers & self.layers != 0 && self.ignored != Some(piece.id)
    }

    #[inline]
    fn leaf(&self, index: u32) -> Option<&Piece> {
        self.world.slots.get(index as usize)?.piece.as_ref().filter(|piece| self.shows(piece))
    }

    /// A level that is all one mesh needs no tree above the mesh's own.
    #[inline]
    fn only_piece(&self) -> Option<&Piece> {
        if self.world.slots.len() == 1 { self.leaf(0) } else { None }
    }
}

impl SpatialQuery for ParryView<'_> {
    #[inline]
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        if let Some(piece) = self.only_piece() {
            return piece.cast_ray(cast);
        }
        let (mut cast, mut best) = (*cast, None);
        broad::visit_tree(Beam::of_ray(&cast), &self.world.tree, |index| {
            if let Some(hit) = self.leaf(index).and_then(|piece| piece.cast_ray(&cast)) {
                (cast.max_distance, best) = (hit.distance, Some(hit));
            }
            cast.max_distance
        });
        best
    }

    #[inline]
    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        if let Some(piece) = self.only_piece() {
            return piece.sweep_capsule(cast);
        }
        sweeps::nearest_in_tree(cast, Beam::of_sweep(cast), &self.world.tree, |cast, index| {
            self.leaf(index).map_or(Sweep::Clear, |piece| piece.sweep_capsule(cast))
        })
    }

    fn surface(&self, id: SurfaceId) -> Option<Surface> {
        self.world.piece(id).filter(|piece| self.shows(piece)).map(|piece| piece.surface)
    }

    fn friction(&self, id: SurfaceId, _: u32) -> f32 {
        self.world.piece(id).map_or(1.0, |piece| piece.friction)
    }

    fn moving_surfaces(&self, center: Vec3, radius: f32, visit: &mut dyn FnMut(SurfaceId)) {
        if self.world.moving_count > 0 {
            let ball = Beam::of_sweep(&CapsuleSweep::new(center, center, radius, Vec3::Y, 0.0));
            broad::visit_tree(ball, &self.world.tree, |index| {
                self.leaf(index).into_iter().filter(|piece| piece.is_moving()).for_each(|piece| visit(piece.id));
                0.0
            });
        }
    }
}
