//! Read-only world queries: obstacles ahead, their tops, holds and water.

mod face;
mod hanging;
mod lip;
mod senses;
mod wall;
mod water;

pub use face::{Face, find_face};
pub use lip::{Ledge, Lip, LipSearch, find_lip, measure_ledge};
pub use senses::Senses;
pub use wall::{WallContact, probe_wall};
pub use water::find_water;

pub(crate) use face::{Survey, foot_of, is_squarely_ahead, is_step, survey};
pub(crate) use hanging::{
    edge_of_top, feet_on_wall, find_finger_hold, hands_above_center, hang_center, hangs_from, has_room_to_hang,
};
pub(crate) use lip::{probe_down, probe_up};
pub(crate) use senses::allowed;
pub(crate) use wall::wall_probe_range;
pub(crate) use water::water_column;
