//! Questions about the world that move nothing: what is ahead, where its top is, what can be held, and where water is.

mod face;
mod hanging;
mod lip;
mod senses;
mod wall;
mod water;

pub use face::{Face, Survey, find_face, foot_of, is_squarely_ahead, is_step, survey};
pub use hanging::{
    edge_of_top, feet_on_wall, find_finger_hold, hands_above_center, hang_center, hangs_from, has_room_to_hang,
};
pub use lip::{FarEdge, Ledge, Lip, LipSearch, find_lip, measure_ledge, probe_down, probe_up};
pub use senses::{Senses, allowed};
pub use wall::{Grip, probe_wall, wall_probe_range};
pub use water::find_water;
