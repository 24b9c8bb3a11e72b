//! Up to four packets of four triangles, whose boxes are tested at once in SIMD lanes. A short list of these needs no
//! tree.

use super::beam::Beam;
use super::cull::TrianglePacket;
use crate::math::lanes::{Lanes, lanes_of};
use crate::query::{Aabb, Triangles};
use glam::{Vec3, Vec3A};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct PacketGroup {
    mins: Lanes,
    maxs: Lanes,
    /// A bit mask of the packets in use.
    present: u32,
    /// For each packet, a bit mask of the triangles in use.
    lanes: [u8; 4],
    packets: [TrianglePacket; 4],
}

impl PacketGroup {
    pub const EMPTY: Self =
        Self { mins: Lanes::ZERO, maxs: Lanes::ZERO, present: 0, lanes: [0; 4], packets: [TrianglePacket::EMPTY; 4] };

    /// Packs a mesh's triangles that overlap `bounds` into `groups`. Returns the number of groups used, or `None` if
    /// they overflow.
    pub fn fill(groups: &mut [Self], bounds: &Aabb, triangles: Triangles) -> Option<usize> {
        let (mut count, mut pending, mut packet_bounds) = (0, [[Vec3::ZERO; 3]; 4], [Vec3A::ZERO; 2]);
        let (low, high, capacity) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max), 16 * groups.len());
        triangles(*bounds, &mut |corners| {
            let [p, q, r] = corners.map(Vec3A::from);
            let (min, max) = (p.min(q).min(r), p.max(q).max(r));
            if count <= capacity && (min.cmple(high) & low.cmple(max)).all() {
                packet_bounds =
                    if count % 4 == 0 { [min, max] } else { [packet_bounds[0].min(min), packet_bounds[1].max(max)] };
                (pending[count % 4], count) = (corners, count + 1);
                if count % 4 == 0 {
                    Self::put(groups, count - 1, &pending, packet_bounds);
                }
            }
            count <= capacity
        });
        if count % 4 != 0 {
            Self::put(groups, count - 1, &pending, packet_bounds);
        }
        (count <= capacity).then_some(count.div_ceil(16))
    }

    /// Writes the packet whose last triangle has index `last`.
    #[inline]
    fn put(groups: &mut [Self], last: usize, triangles: &[[Vec3; 3]; 4], [min, max]: [Vec3A; 2]) {
        let (Some(group), lane) = (groups.get_mut(last / 16), last / 4 % 4) else { return };
        group.mins.set(lane, min.into());
        group.maxs.set(lane, max.into());
        (group.packets[lane], group.lanes[lane], group.present) =
            (TrianglePacket::new(triangles), (2 << (last % 4)) - 1, (2 << lane) - 1);
    }

    /// Calls `packet` with each one whose box overlaps the bounds of `beam`, and with its mask of triangles.
    #[inline(always)]
    pub fn visit<'a>(groups: &'a [Self], beam: Beam, mut packet: impl FnMut(&'a TrianglePacket, u32)) {
        let [low, high] = beam.bounds().map(Lanes::splat);
        for group in groups {
            for lane in lanes_of(group.mins.is_within(&high) & low.is_within(&group.maxs) & group.present) {
                packet(&group.packets[lane], group.lanes[lane].into());
            }
        }
    }
}
