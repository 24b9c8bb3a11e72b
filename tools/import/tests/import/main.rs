//! Import, and the figure with what it bakes.

mod baking;
mod files;
mod layers;
mod moves;
mod playing;
mod real_data;
mod released;
mod sets;
mod skeletons;
