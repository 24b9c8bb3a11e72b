//! How often to update a figure, and with how many casts, by how well it can be seen.

use crate::config::settings::{Rule, ZERO_OR_MORE};
use crate::error::Error;
use crate::foot_ik::Detail;
use crate::frame::time::{Frame, MAX_DT};

/// Each level's `(minimum screen height fraction, updates a second)`. A twelfth is 90 pixels of 1,080, where a foot is
/// 4 high. At a thirtieth, a running foot moves about 5 pixels between two updates.
const LEVELS: [(f32, f32); 3] = [(1.0 / 12.0, f32::INFINITY), (1.0 / 30.0, 30.0), (0.0, 15.0)];
/// Each level's updates a second when off screen, where a near figure may still cast a shadow or be heard. Under 15, a
/// running foot can land and lift between two updates, and its footstep is lost.
const OFF_SCREEN_RATES: [f32; 3] = [30.0, 15.0, 15.0];
/// A figure keeps its level down to this fraction of the level's minimum height, so that it does not flicker.
const HYSTERESIS: f32 = 0.9;
/// The golden ratio in 16 bits, which spreads consecutive seeds evenly over a cycle.
const GOLDEN: u16 = 40503;

/// How a camera sees a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Visibility {
    /// Its height as a fraction of the screen's, if the camera were facing it.
    pub screen_height: f32,
    /// Whether any of it may be on screen.
    pub is_on_screen: bool,
}

impl Visibility {
    /// Close by, and on screen.
    pub const FULL: Self = Self::new(1.0, true);

    /// A visibility with these fields.
    pub const fn new(screen_height: f32, is_on_screen: bool) -> Self {
        Self { screen_height, is_on_screen }
    }

    /// For a figure of this `height`, whose middle is at `center` in view space (looking along -Z). `projection` is the
    /// camera's column-major projection matrix, perspective or orthographic.
    pub fn through(projection: &[[f32; 4]; 4], center: [f32; 3], height: f32) -> Self {
        let (matrix, center) = (glam::Mat4::from_cols_array_2d(projection), glam::Vec3::from(center));
        let (across, upward, depth) = (matrix.row(0), matrix.row(1), matrix.row(3));
        // Frustum test of a sphere of radius `height`, which bounds the limbs and whatever they carry.
        let is_within = |plane: glam::Vec4| plane.dot(center.extend(1.0)) >= -height * plane.truncate().length();
        let is_on_screen = [across, -across, upward, -upward].into_iter().all(|side| is_within(depth + side));
        let distance = depth.z.abs() * center.length() + depth.w;
        // `min` also turns the NaN from a zero-sized camera into 1.
        Self::new((0.5 * height * upward.y / distance).abs().min(1.0), is_on_screen)
    }

    /// Combines two cameras, taking the higher visibility.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.screen_height.max(other.screen_height), self.is_on_screen || other.is_on_screen)
    }
}

/// An update that is due.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FigureUpdate {
    /// The time since the last one, for [`Figure::update`](super::Figure::update).
    pub dt: f32,
    /// For [`FigureInput::detail`](super::FigureInput::detail).
    pub detail: Detail,
}

/// Updates a figure less often when it is small or off screen. Between updates, keep its bones' root-relative poses.
///
/// ```
/// use clamber::figure::{LevelOfDetail, Visibility};
///
/// let (mut level, far) = (LevelOfDetail::new(7), Visibility::new(0.01, true));
/// let due = (0..600).filter_map(|_| level.advance(far, 1.0 / 60.0).unwrap());
/// assert!((150..=151).contains(&due.count()), "15 a second");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelOfDetail {
    level: usize,
    /// From 0 to 1, toward the next update.
    phase: f32,
    /// The time since the last update, if there has been one.
    waited: Option<f32>,
}

impl LevelOfDetail {
    /// Give each figure a different `seed`, such as its index, so that a crowd's updates are spread over the frames.
    pub fn new(seed: u32) -> Self {
        Self { level: 0, phase: f32::from((seed as u16).wrapping_mul(GOLDEN)) / 65536.0, waited: None }
    }

    /// Advances by `dt` seconds, and returns the update that is due, if any. The first call always returns one.
    pub fn advance(&mut self, seen: Visibility, dt: f32) -> Result<Option<FigureUpdate>, Error> {
        let dt = Frame::new(dt)?.dt;
        ZERO_OR_MORE.check("visibility.screen_height", &seen.screen_height)?;
        let min_height = |level: usize| LEVELS[level].0 * if level >= self.level { HYSTERESIS } else { 1.0 };
        self.level = (0..LEVELS.len()).find(|&level| seen.screen_height >= min_height(level)).unwrap_or_default();
        let rate = if seen.is_on_screen { LEVELS[self.level].1 } else { OFF_SCREEN_RATES[self.level] };
        let (waited, cycles) = (self.waited.unwrap_or_default() + dt, self.phase + rate * dt);
        // Keep the phase at the full rate, so that a crowd is still staggered when the camera turns away.
        let is_due = rate.is_infinite() || cycles >= 1.0 || self.waited.is_none();
        self.phase = if cycles.is_finite() { cycles % 1.0 } else { self.phase };
        self.waited = Some(if is_due { 0.0 } else { waited });
        let detail = if self.level == 0 { Detail::Full } else { Detail::OneRay };
        Ok(is_due.then_some(FigureUpdate { dt: waited.min(MAX_DT), detail }))
    }

    /// Makes the next call give an update, as after a teleport.
    pub fn wake(&mut self) {
        self.waited = None;
    }
}
