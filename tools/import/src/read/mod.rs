//! Reads an asset from a file.

mod bvh;
mod fbx;
mod gltf;
mod skin;

pub use skin::Skin;

use crate::asset::Asset;
use crate::error::{ImportError, at_most, malformed};
use std::path::Path;

/// The formats that can be read, as their files' extensions.
pub const EXTENSIONS: [&str; 5] = ["gltf", "glb", "vrm", "fbx", "bvh"];
/// The largest file, in bytes.
pub const MAX_FILE_SIZE: usize = 512 << 20;
/// The frames a second at which curves are sampled.
const SAMPLE_RATE: f32 = 60.0;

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

fn read_file(path: &Path) -> Result<Vec<u8>, ImportError> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(malformed("it is not a file"));
    }
    at_most("the file's size in bytes", usize::try_from(metadata.len()).unwrap_or(usize::MAX), MAX_FILE_SIZE)?;
    Ok(std::fs::read(path)?)
}
