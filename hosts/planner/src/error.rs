//! What can go wrong.

use clamber::Vec3;

/// Why a bake failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlannerError {
    /// The character's config was refused, or the world gave a bad answer.
    #[error(transparent)]
    Clamber(#[from] clamber::Error),
    /// A setting or a mesh was refused.
    #[error("`{field}` must be {expected}")]
    Invalid {
        /// Which.
        field: &'static str,
        /// What it may hold.
        expected: &'static str,
    },
    /// The level is too large to bake whole.
    #[error("the level covers {tiles} tiles, and the most is {most}: set `bounds`, or check the unit of length")]
    TooLarge {
        /// How many tiles it covers.
        tiles: u64,
        /// The limit.
        most: u64,
    },
    /// A place has no navmesh. It fails no bake: [`Planner::skipped`](crate::Planner::skipped) lists them.
    #[error("no navmesh could be built near {near}: {reason}")]
    Navmesh {
        /// Where.
        near: Vec3,
        /// The navmesh builder's error message.
        reason: String,
    },
}

/// Why a saved bake was refused. Bake again.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It lacks the magic bytes of a bake.
    #[error("this is not a file of baked routes")]
    NotABake,
    /// A later release wrote it.
    #[error("the routes are in format v{0}, which this release does not read")]
    UnknownVersion(u8),
    /// It was cut short or changed.
    #[error("the file of routes is cut short or damaged")]
    Damaged,
    /// It was baked for another character.
    #[error("the routes were baked with `{field}` = {baked}, and it is now {now}")]
    OtherConfig {
        /// The first setting that differs.
        field: String,
        /// Its value in the file.
        baked: String,
        /// Its value in the config.
        now: String,
    },
    /// It was baked for another level.
    #[error("the level has changed near {near} since the routes were baked")]
    OtherLevel {
        /// The middle of the first tile that differs, at zero height.
        near: Vec3,
    },
    /// The config or the geometry was refused.
    #[error(transparent)]
    Planner(#[from] PlannerError),
}

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRoute {
    /// The start is not on walkable ground, in water or on a ladder.
    #[error("no route: the start is not on walkable ground")]
    StartOffGround,
    /// The goal is not on walkable ground, in water or on a ladder.
    #[error("no route: the goal is not on walkable ground")]
    GoalOffGround,
    /// No walk or link leads from the one to the other.
    #[error("no route: nothing that this character can do leads to the goal")]
    Unreachable,
    /// Each way that was planned turned out to be blocked.
    #[error("no route: every way that was tried is blocked")]
    Blocked,
    /// There are no routes to plan on, and no bake is under way: it failed, or was never asked for. A host reports this.
    #[error("no route: the level has no baked routes")]
    NotBaked,
}
