//! One tile's floors: each voxel where the body can stand or float.
//!
//! rerecast keeps heights in 16 bits, and its time in a column is quadratic in the spans there. So a tile is rasterised
//! in bands of height, and only in those that have something to stand on.

use crate::geometry::Face;
use crate::grid::{BORDER, EXTENT, Grid, LAYER, MARGIN, TILE, TileKey};
use crate::ground::{Area, corner_point};
use crate::skipped::{Skipped, guarded};
use crate::water;
use clamber::reexports::glam::{IVec3, Vec2, Vec3Swizzles};
use clamber::{CapsuleSweep, CharacterConfig, SpatialQuery, Sweep, Vec3};
use rerecast::{Aabb3d, AreaType, Heightfield, HeightfieldBuilder, Span};
use std::collections::BTreeMap;
use std::error::Error;
use std::ops::RangeInclusive;

/// The layers in a band: about eight storeys for a person.
const BAND: i32 = 512;
/// The first band starts this far under zero, so that the ground of a usual level is all in one.
const BAND_OFFSET: i32 = BAND / 4;
/// The most overdraw in a tile: its triangles' area from above / its own area. A slab counts up to four times, and
/// 4,096 full storeys take about a gigabyte to bake.
const MAX_OVERDRAW: f32 = 16_384.0;

/// A voxel where the body can stand or float: a walkable span, in Recast's terms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// In voxels and layers.
    pub at: IVec3,
    /// The free layers above it.
    pub clearance: u8,
    pub area: Area,
}

/// Recast's `walkableHeight` and `walkableClimb`, in layers. They decide whether two floors connect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkLimits {
    pub headroom: u16,
    pub climb: u16,
}

impl WalkLimits {
    pub fn new(character: &CharacterConfig, grid: &Grid) -> Self {
        // rerecast keeps a clearance in a byte.
        let layers = |height: f32| (height / grid.voxel_size / LAYER).round().min(u8::MAX.into()) as u16;
        // Rounding to layers can add one to the difference between two heights.
        Self { headroom: layers(lowest_height(character)), climb: layers(character.body.step_height).max(2) - 1 }
    }

    /// How far outside a band a triangle can change a floor in it.
    fn overlap(self) -> i32 {
        i32::from(self.headroom + 2 * self.climb + 2)
    }
}

fn lowest_height(character: &CharacterConfig) -> f32 {
    character.mover.crouch_height.min(character.body.capsule.height)
}

pub(crate) struct Voxeliser<'a> {
    pub world: &'a dyn SpatialQuery,
    pub character: &'a CharacterConfig,
    pub grid: Grid,
    pub limits: WalkLimits,
    pub tile: TileKey,
}

impl Voxeliser<'_> {
    /// The floors of the tile and its border, sorted by row, column and height.
    pub fn floors(&self, faces: &[Face], skipped: &mut Vec<Skipped>) -> Vec<Floor> {
        let middle = |height: f32| self.grid.middle_of(self.tile) + self.grid.to_world(Vec3::Y * height);
        let cover = |face: &Face| (0.5 * normal_of(face).y.abs() / (TILE * TILE) as f32).min(1.0);
        if faces.iter().map(cover).sum::<f32>() > MAX_OVERDRAW {
            skipped.push(Skipped::new(middle(0.0), format!("triangles cover the tile more than {MAX_OVERDRAW} times")));
            return Vec::new();
        }
        let (mut bands, mut stray) = (BTreeMap::<i32, Vec<&Face>>::new(), None);
        for face in faces.iter().filter(|face| self.is_floor(face) || is_water_level(face)) {
            let [low, high] = self.heights_in_tile(face);
            if low < -EXTENT || high > EXTENT {
                stray = Some(low);
            } else {
                bands.extend(bands_of(low, high, self.limits.climb.into()).map(|band| (band, Vec::new())));
            }
        }
        let limit = EXTENT * self.grid.voxel_size;
        skipped.extend(stray.map(|at| Skipped::new(middle(at), format!("a height must be from -{limit} to {limit}"))));
        for face in faces {
            let [low, high] = heights_of(face);
            bands.range_mut(bands_of(low, high, self.limits.overlap())).for_each(|(_, faces)| faces.push(face));
        }

        let mut floors = Vec::new();
        for (band, faces) in bands {
            let bottom = band * BAND - BAND_OFFSET;
            match guarded(|| self.rasterise(bottom, &faces)) {
                Ok(fields) => self.read(bottom, &fields, &mut floors),
                Err(reason) => skipped.push(Skipped::new(middle((bottom + BAND / 2) as f32 * LAYER), reason)),
            }
        }
        floors.sort_by_key(|floor| (floor.at.z, floor.at.x, floor.at.y));
        // A water surface is found twice: from the bed and from each volume's top. Where ground is level with it, keep
        // the ground.
        floors.dedup_by(|upper, lower| {
            let is_level = upper.at.xz() == lower.at.xz() && upper.at.y - lower.at.y <= self.limits.climb.into();
            let is_twice = is_level && [upper.area, lower.area].contains(&Area::Water);
            if is_twice && lower.area == Area::Water {
                *lower = *upper;
            }
            is_twice
        });
        floors
    }

    fn is_floor(&self, face: &Face) -> bool {
        // As for the mover, a ramp that is built at exactly the walkable angle is walkable.
        let floor_cos = self.character.body.walkable_angle.cos() - 1e-4;
        // Either side may be up: real meshes are wound both ways.
        face.markings.is_solid && face.markings.can_stand && normal_of(face).normalize_or_zero().y.abs() >= floor_cos
    }

    fn corner(&self) -> IVec3 {
        IVec3::new(self.tile.0 * TILE, 0, self.tile.1 * TILE)
    }

    /// The face's height range within this tile. A long slope spans many bands, but few of them in any one tile.
    fn heights_in_tile(&self, face: &Face) -> [f32; 2] {
        let ([low, high], normal) = (heights_of(face), normal_of(face));
        let (slope, half) = (-normal.xz() / normal.y, 0.5 * TILE as f32);
        let middle = face.corners[0].y + slope.dot(self.corner().xz().as_vec2() + half - face.corners[0].xz());
        let spread = slope.abs().dot(Vec2::splat(half + MARGIN));
        [(middle - spread).max(low).min(high), (middle + spread).min(high).max(low)]
    }

    /// Each band is built about its own corner, so one far from the origin loses no precision.
    fn origin(&self, bottom: i32) -> IVec3 {
        self.corner().with_y(bottom - self.limits.overlap())
    }

    /// The band's solids, and the tops of its water.
    fn rasterise(&self, bottom: i32, faces: &[&Face]) -> Result<[Heightfield; 2], Box<dyn Error>> {
        let (origin, WalkLimits { headroom, climb }) = (corner_point(self.origin(bottom)), self.limits);
        let (near, far, top) = (-BORDER as f32, (TILE + BORDER) as f32, (BAND + 2 * self.limits.overlap()) as f32);
        let aabb = Aabb3d { min: [near, 0.0, near].into(), max: [far, top * LAYER, far].into() };
        let mut solids = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: LAYER }.build()?;
        let mut waters = solids.clone();
        for face in faces.iter().filter(|face| face.markings.is_solid || is_water_level(face)) {
            let field = if face.markings.is_solid { &mut solids } else { &mut waters };
            let area = if self.is_floor(face) { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            // A riser on the line between two voxels may fall in one that its tread just misses. It is still a step.
            let merge = if face.markings.can_stand { climb } else { 1 };
            field.rasterize_triangle(face.corners.map(|corner| (corner - origin).to_array().into()), area, merge)?;
        }
        solids.filter_low_hanging_walkable_obstacles(climb);
        solids.filter_ledge_spans(headroom, climb);
        solids.filter_walkable_low_height_spans(headroom);
        Ok([solids, waters])
    }

    fn read(&self, bottom: i32, [solids, waters]: &[Heightfield; 2], floors: &mut Vec<Floor>) {
        let origin = self.origin(bottom) - IVec3::new(BORDER, 0, BORDER);
        for (x, z) in (0..solids.height).flat_map(|z| (0..solids.width).map(move |x| (x, z))) {
            let top_of = |span: &Span| origin + IVec3::new(x.into(), span.max.into(), z.into());
            let is_in_band = |span: &&Span| (bottom..bottom + BAND).contains(&top_of(span).y);
            for span in column(solids, x, z).filter(is_in_band) {
                let at = top_of(span);
                let depth = water::depth_at(self.world, self.character, self.feet_at(at)).unwrap_or(0.0);
                if depth > water::draft(self.character) {
                    floors.extend(self.afloat(at, depth));
                } else if span.area.is_walkable() {
                    let ceiling = span.next.map_or(u16::MAX, |next| solids.span(next).min);
                    let clearance = u8::try_from(ceiling - span.max).unwrap_or(u8::MAX);
                    floors.extend(self.stance(at, depth).map(|area| Floor { at, clearance, area }));
                }
            }
            // Water may have no bed. A span's top is rounded up, so the surface is within two layers under it.
            for at in column(waters, x, z).filter(is_in_band).map(|span| top_of(span) - 2 * IVec3::Y) {
                let depth = water::depth_at(self.world, self.character, self.feet_at(at));
                let is_deep = |floor: &Floor| self.world.water(self.feet_at(floor.at), self.grid.up()).is_some();
                floors.extend(depth.and_then(|depth| self.afloat(at, depth)).filter(is_deep));
            }
        }
    }

    fn feet_at(&self, at: IVec3) -> Vec3 {
        self.grid.to_world(corner_point(at) + Vec3::new(0.5, 0.0, 0.5))
    }

    /// Whether the part of the capsule from `lift` to `height` above `at` is clear.
    fn fits(&self, at: IVec3, lift: f32, height: f32) -> bool {
        let (feet, up, radius) = (self.feet_at(at), self.grid.up(), self.character.body.capsule.radius);
        let (a, b) = (feet + up * (lift + radius).min(height - radius), feet + up * (height - radius));
        !matches!(self.world.sweep_capsule(&CapsuleSweep::new(a, b, radius, up, 0.0)), Sweep::Overlap(_))
    }

    /// Tests the real capsule on a voxel, in place of Recast's erosion. Erosion also takes a radius off every ledge,
    /// where a body can stand, and would leave nothing of a beam or a wall's top.
    fn stance(&self, at: IVec3, depth: f32) -> Option<Area> {
        let (body, crouching) = (&self.character.body, lowest_height(self.character));
        // What is lower than a step is no obstacle.
        if self.fits(at, body.step_height, body.capsule.height) {
            return Some(Area::Open);
        }
        let wades = depth <= self.character.climb.swim.float_share * crouching;
        (wades && self.fits(at, body.step_height, crouching)).then_some(Area::Low)
    }

    /// The floor at a floating body's soles, given that `at` is `depth` under water.
    fn afloat(&self, at: IVec3, depth: f32) -> Option<Floor> {
        let height = at.y as f32 * LAYER + (depth - water::draft(self.character)) / self.grid.voxel_size;
        let at = (height.abs() <= EXTENT).then(|| at.with_y((height / LAYER).round() as i32))?;
        let floor = Floor { at, clearance: u8::MAX, area: Area::Water };
        self.fits(at, LAYER * self.grid.voxel_size, self.character.body.capsule.height).then_some(floor)
    }
}

fn column(field: &Heightfield, x: u16, z: u16) -> impl Iterator<Item = &Span> {
    std::iter::successors(field.span_at(x, z), |span| span.next.map(|next| field.span(next)))
}

fn normal_of(face: &Face) -> Vec3 {
    let [a, b, c] = face.corners;
    (b - a).cross(c - a)
}

/// Whether it is a top or a bottom of a volume of water, rather than a side.
fn is_water_level(face: &Face) -> bool {
    !face.markings.is_solid && normal_of(face).normalize_or_zero().y.abs() > std::f32::consts::FRAC_1_SQRT_2
}

fn heights_of(face: &Face) -> [f32; 2] {
    let heights = Vec3::from(face.corners.map(|corner| corner.y));
    [heights.min_element(), heights.max_element()]
}

/// The bands within `margin` layers of the heights from `low` to `high`.
fn bands_of(low: f32, high: f32, margin: i32) -> RangeInclusive<i32> {
    let layer = |height: f32| (height.clamp(-EXTENT, EXTENT) / LAYER).floor() as i32 + BAND_OFFSET;
    (layer(low) - margin).div_euclid(BAND)..=(layer(high) + margin + 1).div_euclid(BAND)
}
