//! A ready collision world on parry's shapes and trees, and exact casts on those shapes for an adapter to use.

mod broad;
mod characters;
mod gather;
mod hull;
mod piece;
mod piece_tree;
mod prepared;
mod rays;
mod role;
mod sweeps;
mod water;
mod wide;
mod wide_mesh;
mod world;

pub use broad::visit_tree;
pub use gather::gather_shape;
pub use hull::convex_hull;
pub use piece::PieceInfo;
pub use prepared::PreparedShape;
pub use rays::cast_ray_on_shape;
pub use sweeps::sweep_capsule_on_shape;
pub use water::water_depth_in_shape;
pub use world::{ParryView, ParryWorld};
