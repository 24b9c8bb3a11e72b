//! Reads an asset from a file.

mod bvh;
mod fbx;
mod file;
mod gltf;
mod skin;

pub use file::MAX_FILE_SIZE;
pub use skin::Skin;

use crate::asset::Asset;
use crate::error::{ImportError, malformed};
use file::read_file;
use std::path::Path;

/// The formats that can be read, as their files' extensions.
pub const EXTENSIONS: [&str; 5] = ["gltf", "glb", "vrm", "fbx", "bvh"];

impl Asset {
    /// Reads a glTF, FBX or BVH file, by its extension. A clip with a generic name, such as `Take 001`, is named after
    /// the file, with a number if there are several clips.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImportError> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut asset = match extension.as_str() {
            "gltf" | "glb" | "vrm" => gltf::parse(&read_file(path)?, path.parent().unwrap_or(path)),
            "fbx" => fbx::parse(&read_file(path)?),
            "bvh" => bvh::parse(&read_file(path)?),
            _ => Err(malformed(format_args!("its extension must be one of {}", EXTENSIONS.join(", ")))),
        }?;
        let (stem, is_alone) = (path.file_stem().unwrap_or_default().to_string_lossy(), asset.clips.len() == 1);
        for (index, clip) in asset.clips.iter_mut().enumerate() {
            if crate::naming::is_generic(&clip.name) {
                clip.name = if is_alone { stem.to_string() } else { format!("{stem} {}", index + 1) };
            }
        }
        Ok(asset)
    }
}
