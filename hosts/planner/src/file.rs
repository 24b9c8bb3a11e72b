//! A bake as bytes: a magic word, the format's version, a checksum of the rest, and then postcard.

use crate::grid::{TILE, TileKey};
use crate::ground::Polygon;
use crate::linking::TileLinks;
use crate::skipped::Skipped;
use crate::{LoadError, PlannerConfig};
use clamber::reexports::glam::{DVec2, Vec3Swizzles};
use serde_json::Value;
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8] = b"clamber routes";
const VERSION: u8 = 3;
/// The previous format: no list of skipped places at the end, and no water polygons.
const V2: u8 = 2;

#[derive(serde::Deserialize)]
pub(crate) struct Saved {
    /// In JSON, so that a setting which a later release adds takes its default.
    config: String,
    pub fingerprints: BTreeMap<TileKey, u64>,
    pub polygons: BTreeMap<TileKey, Vec<Polygon>>,
    pub links: BTreeMap<TileKey, TileLinks>,
    pub skipped: BTreeMap<TileKey, Vec<Skipped>>,
}

pub(crate) fn write(
    config: &PlannerConfig,
    fingerprints: &BTreeMap<TileKey, u64>,
    polygons: &BTreeMap<TileKey, Vec<Polygon>>,
    links: &BTreeMap<TileKey, TileLinks>,
    skipped: &BTreeMap<TileKey, Vec<Skipped>>,
) -> Vec<u8> {
    // Neither can fail on plain data that is written to memory.
    let config = serde_json::to_string(config).unwrap_or_default();
    let body = postcard::to_stdvec(&(config, fingerprints, polygons, links, skipped)).unwrap_or_default();
    [MAGIC, &[VERSION], &xxh3_64(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn read(bytes: &[u8], config: &PlannerConfig) -> Result<Saved, LoadError> {
    let (&version, rest) =
        bytes.strip_prefix(MAGIC).ok_or(LoadError::NotABake)?.split_first().ok_or(LoadError::Damaged)?;
    if ![V2, VERSION].contains(&version) {
        return Err(LoadError::UnknownVersion(version));
    }
    let intact = rest.split_first_chunk().filter(|(sum, body)| u64::from_le_bytes(**sum) == xxh3_64(body));
    // Migrate v2 by appending an empty `skipped` map, which postcard encodes as a zero length.
    let migrated = intact.map(|(_, body)| [body, if version == V2 { &[0] } else { &[] }].concat());
    let saved = migrated.and_then(|body| postcard::from_bytes::<Saved>(&body).ok()).filter(Saved::is_valid);
    let saved = saved.ok_or(LoadError::Damaged)?;
    let baked: PlannerConfig = serde_json::from_str(&saved.config).map_err(|_| LoadError::Damaged)?;
    let as_json = |config| serde_json::to_string(config).and_then(|text| text.parse::<Value>()).unwrap_or_default();
    first_difference("", &as_json(&baked), &as_json(config)).map_or(Ok(saved), Err)
}

impl Saved {
    /// Whether each polygon is in its tile, which the arithmetic on it relies on.
    fn is_valid(&self) -> bool {
        self.polygons.iter().all(|(&(x, z), polygons)| {
            let origin = DVec2::new(x.into(), z.into()) * f64::from(TILE);
            polygons.iter().all(|polygon| {
                polygon.surface.as_flattened().iter().all(|point| point.is_finite())
                    && polygon.corners.iter().all(|corner| {
                        let offset = corner.xz().as_dvec2() - origin;
                        offset.min_element() >= 0.0
                            && offset.max_element() <= TILE.into()
                            && corner.y.unsigned_abs() < 1 << 24
                    })
            })
        })
    }
}

fn first_difference(path: &str, baked: &Value, now: &Value) -> Option<LoadError> {
    match (baked, now) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().find_map(|(name, value)| first_difference(&format!("{path}.{name}"), value, &now[name]))
        }
        _ => (baked != now).then(|| LoadError::OtherConfig {
            field: path.trim_start_matches('.').into(),
            baked: baked.to_string(),
            now: now.to_string(),
        }),
    }
}
