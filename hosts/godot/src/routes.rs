//! The planner, baked from a scene's fixed bodies.

use crate::complaint::complain;
use crate::convert::{ToCore, ToEngine};
use crate::settings::ClamberSettings;
use crate::world::Searcher;
use clamber::{CapsuleSweep, Hit, Ladder, ParryWorld, RayCast, SpatialQuery, SurfaceId, Sweep, Vec3, Water};
use clamber_planner::{Geometry, Planner, PlannerConfig, PlannerError};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rayon::ThreadPoolBuilder;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

type Baked = Result<Planner, Box<dyn Error + Send + Sync>>;

/// CSG nodes build their collision after their first frame.
const FRAMES_TO_SETTLE: u8 = 2;

/// A navmesh with links that climb, for [method ClamberCharacter.go_to].
///
/// It is baked from the fixed bodies round it, on another thread, when it enters the tree.
#[derive(GodotClass, Debug)]
#[class(init, base = Node3D)]
pub struct ClamberRoutes {
    /// The size of the box that is baked, about this node.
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
    /// What [method save] gave. If it fits the level, it is loaded in place of the first bake.
    #[var]
    saved: PackedByteArray,
    pub planner: Option<Arc<Planner>>,
    #[init(val = Some(FRAMES_TO_SETTLE))]
    frames_to_bake: Option<u8>,
    baking: Option<Bake>,
    base: Base<Node3D>,
}

#[godot_api]
impl ClamberRoutes {
    /// A bake is done, and characters use it from now on.
    #[signal]
    fn baked();

    /// Bakes again after a change in the level. Only the tiles that changed are built, and the last bake serves meanwhile.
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
                self.poll().unwrap_or_else(|error| complain(self.base().instance_id(), error));
            }
            _ => {}
        }
    }
}

impl ClamberRoutes {
    fn poll(&mut self) -> Result<(), Box<dyn Error>> {
        if let Some(thread) = self.baking.as_mut().and_then(|bake| bake.thread.take_if(|thread| thread.is_finished())) {
            self.baking = None;
            let baked = thread.join().map_err(|_| "the bake failed")?;
            let planner = baked.map_err(|error| error as Box<dyn Error>)?;
            for error in planner.skipped() {
                complain(self.base().instance_id(), format_args!("{error}"));
            }
            self.planner = Some(planner.into());
            self.signals().baked().emit();
        }
        match self.frames_to_bake.take() {
            Some(0) if self.baking.is_none() => return self.start(),
            frames => self.frames_to_bake = frames.map(|frames| frames.saturating_sub(1)),
        }
        Ok(())
    }

    fn start(&mut self) -> Result<(), Box<dyn Error>> {
        let (center, half) = (self.base().get_global_position().core(), 0.5 * self.size.core().abs());
        let character = self.settings.as_ref().map(|settings| settings.bind().character).unwrap_or_default();
        let config = PlannerConfig::new(character).with_bounds(center - half, center + half);
        config.validate()?;
        let searcher = Searcher::default();
        let world = searcher.world(self.base().get_world_3d(), self.collision_mask, Array::new())?;
        let world = world.fixed_part(center, half.length())?;
        let geometry = Geometry::from(&world);
        if self.planner.is_none() && !self.saved.is_empty() {
            match Planner::load(self.saved.as_slice(), config, &geometry) {
                Ok(planner) => {
                    self.planner = Some(planner.into());
                    self.signals().baked().emit();
                    return Ok(());
                }
                Err(error) => complain(self.base().instance_id(), format_args!("baking anew, as {error}")),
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
        self.baking = Some(Bake { thread: Some(thread), is_cancelled });
        Ok(())
    }
}

/// rayon's global pool is never joined, and a worker that is still spinning when Godot unloads the extension crashes it.
/// `build_scoped` is not enough: it can return while its threads still run their thread-local destructors.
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
