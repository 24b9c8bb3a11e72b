//! The tests of the public interface. They share one binary, so that the library's generic code is built once.

#![cfg(test)]

mod allocation;
mod bad_input;
mod behaviors;
mod bones;
mod camera;
mod conformance;
mod crowds;
mod custom_moves;
mod disturbances;
mod durable;
mod figure;
mod figure_moves;
mod figure_roams;
mod foot_ik;
mod foot_strides;
mod footing;
mod host_fields;
mod imperfect_hosts;
mod imports;
mod level_of_detail;
mod manual;
mod meshes;
mod nearby;
mod obj;
mod packets;
mod pilot;
mod queries;
mod reactions;
mod released;
mod riders;
mod roam;
mod scenarios;
mod showcase;
mod sleep;
mod state;
mod stored;
mod transitions;
mod tunable;
mod turning;
mod two_bone;
mod wall_stick;
mod world;
