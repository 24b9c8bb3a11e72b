//! Computes a build id, so that an object's raw bytes from another build are rejected and not misread.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io, process::Command};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("-vV").output()?.stdout.hash(&mut hasher);
    for name in ["TARGET", "CARGO_PKG_VERSION", "CARGO_FEATURE_DETERMINISTIC", "CARGO_ENCODED_RUSTFLAGS"] {
        env::var_os(name).hash(&mut hasher);
    }
    // In a checkout the core can change with no new version. A published crate has no such folder.
    for folder in ["src", "../../src"].map(Path::new).into_iter().filter(|folder| folder.is_dir()) {
        println!("cargo::rerun-if-changed={}", folder.display());
        hash_files(folder, &mut hasher)?;
    }
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("build_id.rs"), hasher.finish().to_string())
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}
