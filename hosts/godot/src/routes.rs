//! The route planner, baked from a scene's static bodies.

use crate::convert::{ToCore, ToEngine};
use crate::log::{Outcome, log_error};
use crate::settings::ClamberSettings;
use crate::world::{Space, scenery};
use clamber::{
    CapsuleSweep, CharacterConfig, FigureRig, Hit, Ladder, ParryWorld, RayCast, SpatialQuery, SurfaceId, Sweep, Vec3,
    Water,
};
use clamber_planner::{Geometry, Planner, PlannerConfig, PlannerError};
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rayon::ThreadPoolBuilder;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

type Baked = Result<Planner, Box<dyn Error + Send + Sync>>;

/// Frames to wait before a bake: CSG nodes build their collision after their first frame, and figures are measured in
/// theirs.
const FRAMES_TO_SETTLE: u8 = 2;

/// A navmesh with links that climb, for [method ClamberCharacter.go_to].
///
/// It is baked from the static bodies around it, on another thread, when it enters the tree.
#[derive(GodotClass, Debug)]
#[class(init, base = Node3D)]
pub struct ClamberRoutes {
    /// The size of the box that is baked, centred on this node.
    #[export]
    #[init(val = Vector3::new(64.0, 64.0, 64.0))]
    size: Vector3,
    /// The settings of the characters that will use it.
    #[export]
    settings: Option<Gd<ClamberSettings>>,
    /// The layers that block them.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// Bytes from [method save]. If they match the level, they are loaded in place of the first bake.
    #[var]
    saved: PackedByteArray,
    pub planner: Option<Arc<Planner>>,
    /// Rendered frames left until the next bake starts.
    #[init(val = Some(FRAMES_TO_SETTLE))]
    frames_to_bake: Option<u8>,
    /// The rendered frame in which that last counted down. Several physics frames may run before the first is rendered.
    counted_frame: Option<u64>,
    baking: Option<Bake>,
    /// Of the figures that use these routes, the rig with the least `hang_height`.
    shortest_rig: Option<FigureRig>,
    base: Base<Node3D>,
}

#[godot_api]
impl ClamberRoutes {
    /// A bake is done, and characters use it from now on.
    #[signal]
    fn baked();
    /// A bake has failed, and the error is logged. With no earlier bake, a character's `navigation` is `no_route`.
    #[signal]
    fn bake_failed(reason: GString);

    /// Bakes again after a change in the level. Only changed tiles are rebuilt, and the last bake is used meanwhile.
    #[func]
    fn bake(&mut self) {
        self.frames_to_bake = Some(FRAMES_TO_SETTLE);
    }

    /// Whether there is a bake to use.
    #[func]
    fn is_baked(&self) -> bool {
        self.planner.is_some()
    }

    /// The bake, for [member saved].
    #[func]
    fn save(&self) -> PackedByteArray {
        self.planner.as_ref().map(|planner| planner.save().into()).unwrap_or_default()
    }

    /// The start and the end of each link, for drawing.
    #[func]
    fn get_links(&self) -> PackedVector3Array {
        let links = self.planner.iter().flat_map(|planner| planner.links());
        links.flat_map(|link| [link.start.engine(), link.end.engine()]).collect()
    }
}

#[godot_api]
impl INode3D for ClamberRoutes {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY => self.base_mut().set_physics_process_internal(true),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => {
                if let Err(error) = self.poll() {
                    log_error(self.base().instance_id(), format_args!("the bake failed: {error}"));
                    self.signals().bake_failed().emit(&error.to_string());
                }
            }
            _ => {}
        }
    }
}

impl ClamberRoutes {
    fn poll(&mut self) -> Outcome {
        if let Some(thread) = self.baking.as_mut().and_then(Bake::take_if_due) {
            self.baking = None;
            let baked = thread.join().map_err(|_| "its thread panicked")?;
            let planner = baked.map_err(|error| error as Box<dyn Error>)?;
            for error in planner.skipped() {
                log_error(self.base().instance_id(), format_args!("{error}"));
            }
            self.planner = Some(planner.into());
            self.signals().baked().emit();
        }
        let frame = Some(Engine::singleton().get_process_frames());
        let is_new_frame = std::mem::replace(&mut self.counted_frame, frame) != frame;
        match self.frames_to_bake.take() {
            Some(0) if self.baking.is_none() => return self.start(),
            frames => self.frames_to_bake = frames.map(|frames| frames.saturating_sub(is_new_frame.into())),
        }
        Ok(())
    }

    /// Whether a bake is under way, or about to be.
    pub fn is_baking(&self) -> bool {
        self.base().is_inside_tree() && (self.baking.is_some() || self.frames_to_bake.is_some())
    }

    /// Bakes again if a character with this figure could not take the links of the last bake.
    pub fn register_rig(&mut self, rig: FigureRig) {
        let hang_height = |rig| self.character(rig).climb.ledge.hang_height;
        if hang_height(Some(rig)) < hang_height(self.shortest_rig) {
            self.shortest_rig = Some(rig);
            self.frames_to_bake.get_or_insert(FRAMES_TO_SETTLE);
        }
    }

    /// The config to bake with. Of what `FigureRig::fit` changes, only the ledge settings affect the body's motion.
    fn character(&self, rig: Option<FigureRig>) -> CharacterConfig {
        let mut config = self.settings.as_ref().map(|settings| settings.bind().character).unwrap_or_default();
        config.climb.ledge = rig.map_or(config.climb, |rig| rig.fit(config.climb, config.body.capsule.height)).ledge;
        config
    }

    fn start(&mut self) -> Outcome {
        let space = Space::of(&self.base())?;
        let (center, half) = (self.base().get_global_position().core(), 0.5 * self.size.core().abs());
        let [config, unfitted] = [self.shortest_rig, None]
            .map(|rig| PlannerConfig::new(self.character(rig)).with_bounds(center - half, center + half));
        config.validate()?;
        let world = scenery(&space, self.collision_mask, center, half)?;
        let geometry = Geometry::from(&world);
        if self.planner.is_none() && !self.saved.is_empty() {
            let load = |config| Planner::load(self.saved.as_slice(), config, &geometry);
            match load(config).or_else(|_| load(unfitted)) {
                Ok(planner) => {
                    self.frames_to_bake = (planner.config() != config).then_some(0);
                    self.planner = Some(planner.into());
                    self.signals().baked().emit();
                    return Ok(());
                }
                Err(error) => log_error(self.base().instance_id(), format_args!("baking anew, as {error}")),
            }
        }
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let world = Cancellable { world, empty: ParryWorld::new(), is_cancelled: is_cancelled.clone() };
        let last = self.planner.clone().filter(|last| last.config() == config);
        let thread = std::thread::Builder::new().spawn(move || {
            on_own_threads(|| match last {
                Some(last) => last.rebake(&world, &geometry, |_| {}),
                None => Planner::bake(config, &world, &geometry, |_| {}),
            })
        })?;
        self.baking = Some(Bake { thread: Some(thread), is_cancelled, polls: 0 });
        Ok(())
    }
}

/// rayon's global pool is never joined, and a worker that is still spinning when Godot unloads the extension crashes
/// it. `build_scoped` is not enough: it can return while its threads still run their thread-local destructors.
fn on_own_threads(bake: impl FnOnce() -> Result<Planner, PlannerError> + Send) -> Baked {
    let mut threads = Vec::new();
    let pool = ThreadPoolBuilder::new()
        .spawn_handler(|worker| std::thread::Builder::new().spawn(|| worker.run()).map(|thread| threads.push(thread)))
        .build();
    let result = pool.map(|pool| pool.install(bake));
    threads.into_iter().for_each(|thread| _ = thread.join());
    Ok(result??)
}

/// A bake under way. Its thread must not outlive the extension.
#[derive(Debug)]
struct Bake {
    thread: Option<JoinHandle<Baked>>,
    is_cancelled: Arc<AtomicBool>,
    polls: u32,
}

/// If not zero, every bake is joined after exactly this many physics steps, so that seeded tests are deterministic.
pub static FIXED_BAKE_STEPS: AtomicU32 = AtomicU32::new(0);

impl Bake {
    fn take_if_due(&mut self) -> Option<JoinHandle<Baked>> {
        self.polls = self.polls.saturating_add(1);
        let steps = FIXED_BAKE_STEPS.load(Ordering::Relaxed);
        self.thread.take_if(|thread| if steps == 0 { thread.is_finished() } else { self.polls >= steps })
    }
}

impl Drop for Bake {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}

/// A world that is empty once its bake is cancelled, so that the bake soon ends.
struct Cancellable {
    world: ParryWorld,
    empty: ParryWorld,
    is_cancelled: Arc<AtomicBool>,
}

impl Cancellable {
    fn now(&self) -> &ParryWorld {
        if self.is_cancelled.load(Ordering::Relaxed) { &self.empty } else { &self.world }
    }
}

impl SpatialQuery for Cancellable {
    fn cast_ray(&self, cast: &RayCast) -> Option<Hit> {
        self.now().cast_ray(cast)
    }

    fn sweep_capsule(&self, cast: &CapsuleSweep) -> Sweep {
        self.now().sweep_capsule(cast)
    }

    fn friction(&self, id: SurfaceId, tag: u32) -> f32 {
        self.world.friction(id, tag)
    }

    fn water(&self, point: Vec3, up: Vec3) -> Option<Water> {
        self.now().water(point, up)
    }

    fn ladder(&self, id: SurfaceId) -> Option<Ladder> {
        self.world.ladder(id)
    }
}
