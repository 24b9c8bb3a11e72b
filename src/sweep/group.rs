//! Sixteen triangles under four boxes, which are tested at once. A few of these in a row need no tree.

use super::beam::Beam;
use super::sieve::Quad;
use crate::math::lanes::{Lanes, lanes_of};
use crate::query::{Aabb, Triangles};
use glam::{Vec3, Vec3A};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct QuadGroup {
    mins: Lanes,
    maxs: Lanes,
    /// A bit for each quad that there is, and for each triangle of each.
    present: u32,
    lanes: [u8; 4],
    quads: [Quad; 4],
}

impl QuadGroup {
    pub const EMPTY: Self =
        Self { mins: Lanes::ZERO, maxs: Lanes::ZERO, present: 0, lanes: [0; 4], quads: [Quad::EMPTY; 4] };

    /// Writes those of a mesh's triangles that reach into `bounds`, and gives how many groups they take, if there is room.
    pub fn fill(groups: &mut [Self], bounds: &Aabb, triangles: Triangles) -> Option<usize> {
        let (mut count, mut waiting, mut around) = (0, [[Vec3::ZERO; 3]; 4], [Vec3A::ZERO; 2]);
        let (low, high, room) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max), 16 * groups.len());
        triangles(*bounds, &mut |corners| {
            let [p, q, r] = corners.map(Vec3A::from);
            let (min, max) = (p.min(q).min(r), p.max(q).max(r));
            if count <= room && (min.cmple(high) & low.cmple(max)).all() {
                around = if count % 4 == 0 { [min, max] } else { [around[0].min(min), around[1].max(max)] };
                (waiting[count % 4], count) = (corners, count + 1);
                if count % 4 == 0 {
                    Self::put(groups, count - 1, &waiting, around);
                }
            }
            count <= room
        });
        if count % 4 != 0 {
            Self::put(groups, count - 1, &waiting, around);
        }
        (count <= room).then_some(count.div_ceil(16))
    }

    /// Writes the quad that ends with the triangle at `last`.
    #[inline]
    fn put(groups: &mut [Self], last: usize, triangles: &[[Vec3; 3]; 4], [min, max]: [Vec3A; 2]) {
        let (Some(group), lane) = (groups.get_mut(last / 16), last / 4 % 4) else { return };
        group.mins.set(lane, min.into());
        group.maxs.set(lane, max.into());
        (group.quads[lane], group.lanes[lane], group.present) =
            (Quad::new(triangles), (2 << (last % 4)) - 1, (2 << lane) - 1);
    }

    /// Calls `quad` with each whose box touches that of `beam`, and with a bit for each of its triangles.
    #[inline(always)]
    pub fn visit<'a>(groups: &'a [Self], beam: Beam, mut quad: impl FnMut(&'a Quad, u32)) {
        let [low, high] = beam.bounds().map(Lanes::splat);
        for group in groups {
            for lane in lanes_of(group.mins.is_within(&high) & low.is_within(&group.maxs) & group.present) {
                quad(&group.quads[lane], group.lanes[lane].into());
            }
        }
    }
}
