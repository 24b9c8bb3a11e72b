//! `clamber animations`: bakes clips to a set. `simulate` loads its clips here too.

use crate::Failure;
use crate::files::{self, Named, about};
use crate::progress::Progress;
use clamber::AnimationSet;
use clamber::animation::Role;
use clamber::animation::layout::MAX_SIZE;
use clamber_import::{Asset, Baked, Baker, EXTENSIONS, ImportError, Tag};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// glTF, FBX or BVH files, or folders of them.
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The set to write.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Give a clip its role, such as ground, vault or other, and then any details, as in 'Take=vault span=1:2'. It may be repeated.
    #[arg(long, value_name = "CLIP=ROLE", value_parser = parse_tag)]
    tag: Vec<(String, Tag)>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = files_in(&options.paths)?;
    let inputs: Vec<Named> = files.iter().map(|file| ("a file of clips", file.as_path())).collect();
    files::check_outputs(&inputs, &[("--output", &options.output)])?;
    let Baked { bytes, reports, .. } = bake(&files, &options.tag)?;
    std::fs::write(&options.output, &bytes).map_err(about(&options.output))?;
    let mut out = std::io::stdout().lock();
    reports.iter().try_for_each(|report| writeln!(out, "{report}"))?;
    let used = reports.iter().filter(|report| report.role != Role::Other);
    let (count, seconds) = used.fold((0, 0.0), |(count, seconds), report| (count + 1, seconds + report.kept));
    Ok(writeln!(
        out,
        "The figure uses {count} of {} clips, {seconds:.1} s in all. {} bytes.",
        reports.len(),
        bytes.len()
    )?)
}

/// Reads `files` if they are one baked set, and otherwise bakes them. Returns the set's bytes.
pub fn load_set(files: &[PathBuf]) -> Result<Vec<u8>, Failure> {
    let Some(baked) = files.iter().find(|file| !has_clip_extension(file)) else { return Ok(bake(files, &[])?.bytes) };
    let mut bytes = Vec::new();
    let read = std::fs::File::open(baked).and_then(|file| file.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes));
    read.map_err(about(baked))?;
    if !AnimationSet::is_baked(&bytes) {
        return Err(about(baked)(format!(
            "it is not a baked set, and its extension is none of {}",
            EXTENSIONS.join(", ")
        )));
    }
    AnimationSet::new(&bytes).map_err(about(baked))?;
    match files.len() {
        1 => Ok(bytes),
        _ => Err(about(baked)("a baked set can't be joined to other clips: bake them all together")),
    }
}

fn bake(files: &[PathBuf], tags: &[(String, Tag)]) -> Result<Baked, Failure> {
    let (mut baker, progress) = (Baker::default(), Progress::start("importing"));
    tags.iter().for_each(|(name, tag)| baker.tag(name, tag.clone()));
    for (index, file) in files.iter().enumerate() {
        Asset::load(file).and_then(|asset| baker.add(&asset)).map_err(about(file))?;
        progress.set((index + 1) as f64 / files.len() as f64);
    }
    Ok(baker.bake()?)
}

fn has_clip_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Expands each folder to the clip files under it, recursively and sorted by name. Other paths are kept as given.
pub fn files_in(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        // Skip hidden files: they are engine caches, or macOS's `._` metadata files.
        let is_shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown);
        let found = entries.map(|entry| entry.map(walkdir::DirEntry::into_path)).collect::<Result<Vec<_>, _>>()?;
        let before = files.len();
        files.extend(found.into_iter().filter(|file| has_clip_extension(file) && file.is_file()));
        if files.len() == before {
            return Err(about(path)(format!("the folder has no file of {}", EXTENSIONS.join(", "))));
        }
    }
    Ok(files)
}

fn parse_tag(text: &str) -> Result<(String, Tag), String> {
    // Both the clip's name and the tag's details may contain `=`, so split at the first one that a role follows.
    let is_role = |rest: &str| rest.split_whitespace().next().is_some_and(|role| role.parse::<Tag>().is_ok());
    let mut signs = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let split = signs.clone().find(|(_, rest)| is_role(rest)).or_else(|| signs.next());
    let (clip, tag) =
        split.ok_or_else(|| format!("expected a clip's name, =, and one of {}", Role::NAMES.join(", ")))?;
    Ok((clip.to_owned(), tag.parse().map_err(|error: ImportError| error.to_string())?))
}
