//! Messages between the main WebAssembly module and the planner's. The two share no memory. They are always built
//! together, so these formats need not be stable.

#![forbid(unsafe_code)]

pub mod character;
pub mod level;
pub mod queries;

use serde::{Serialize, de::DeserializeOwned};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<T> {
    Ok(postcard::from_bytes(bytes).map_err(|error| error.to_string())?)
}
