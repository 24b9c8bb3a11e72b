//! The core's follow camera, as a node.

use crate::character::ClamberCharacter;
use crate::convert::{ToCore, ToEngine};
use crate::log::{ErrorLatch, Outcome};
use crate::tree::self_and_ancestors;
use crate::weak::Weak;
use crate::world::{BroadPhase, Filter, GodotWorld, Space};
use clamber::{Axes, CameraOutput, FollowCamera};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, Engine, ICamera3D};
use godot::prelude::*;

/// Runs after the scripts that orbit it, and before the figures, whose level of detail depends on it.
const PROCESS_PRIORITY: i32 = 1;

/// A third-person camera that follows a [ClamberCharacter]. It swings or lifts to avoid walls, and comes round behind a
/// climber. It collides with whatever blocks the character. Its settings are the character's that begin with `camera_`.
#[derive(GodotClass)]
#[class(init, base = Camera3D)]
pub struct ClamberCamera {
    /// The character to follow. With none, it follows the nearest one among its ancestors.
    #[export]
    #[var(get, set)]
    target: PhantomVar<Option<Gd<ClamberCharacter>>>,
    /// Input: how far the player turns the view, in radians. x is to the right, and y is up. Add to it; the next frame
    /// uses it up.
    #[var]
    orbit: Vector2,
    /// What the distance is multiplied by.
    #[export(range = (0.1, 4.0, or_greater))]
    #[init(val = 1.0)]
    zoom: f32,
    /// Input: held while the player aims. The view then turns only by [member orbit], and has no lag.
    #[var]
    is_aiming: bool,
    /// How far to fade the body out, from 0 to 1, as the camera comes too near it.
    #[var(no_set)]
    fade: f32,

    target_node: Weak<ClamberCharacter>,
    core: Option<FollowCamera>,
    /// The target and its teleport count in the last frame. A change resets the camera.
    followed: Option<(InstanceId, u32)>,
    broad_phase: Option<BroadPhase>,
    errors: ErrorLatch,
    base: Base<Camera3D>,
}

#[godot_api]
impl ClamberCamera {
    /// The camera has jumped, so motion blur and temporal filters should start again.
    #[signal]
    fn cut();

    #[func]
    fn get_target(&self) -> Option<Gd<ClamberCharacter>> {
        self.target_node.get()
    }

    #[func]
    fn set_target(&mut self, target: Option<Gd<ClamberCharacter>>) {
        self.target_node = Weak::to(target.as_ref());
    }

    /// Snaps it behind the body, as a teleport does.
    #[func]
    fn reset(&mut self) {
        self.followed = None;
    }
}

impl ClamberCamera {
    fn follow(&mut self, mut target: Gd<ClamberCharacter>) -> Outcome<Option<CameraOutput>> {
        let Some((input, root, config, teleports)) = target.bind().camera_input() else { return Ok(None) };
        let core = self.core.get_or_insert(FollowCamera::new(Axes::Y_UP, config)?);
        core.set_config(config)?;
        if self.followed.replace((target.instance_id(), teleports)) != Some((target.instance_id(), teleports)) {
            core.reset();
        }
        let (orbit, interpolated) =
            (std::mem::take(&mut self.orbit), target.get_global_transform_interpolated().origin);
        let input = input.with_head(input.head + interpolated.core() - root).with_orbit([orbit.x, orbit.y]);
        let (space, delta) = (Space::of(&target)?, target.get_process_delta_time() as f32);
        let world = GodotWorld::new(self.broad_phase.get_or_insert_default(), space, Filter::of(target.upcast()), true);
        Ok(Some(core.update(&world, &input.with_zoom(self.zoom).with_aiming(self.is_aiming), delta)?))
    }

    fn advance(&mut self) {
        let nearest_ancestor =
            || self_and_ancestors(self.base().clone().upcast()).find_map(|node| node.try_cast().ok());
        let Some(target) = self.target_node.get().or_else(nearest_ancestor).filter(|target| target.is_inside_tree())
        else {
            return;
        };
        let (node, result) = (self.base().instance_id(), self.follow(target));
        let Some(view) = self.errors.log_once(node, result).flatten() else { return };
        self.fade = view.fade;
        self.base_mut().set_global_transform(view.pose.engine());
        if view.is_cut {
            self.signals().cut().emit();
        }
    }
}

#[godot_api]
impl ICamera3D for ClamberCamera {
    /// A script's `_process` would override `process`, so this uses the notification, which comes after the script's.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::POST_ENTER_TREE if !self.base().is_node_ready() => {
                let mut node = self.base_mut();
                // It is placed in world space on every rendered frame, so it needs neither interpolation nor its
                // parent.
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                node.set_as_top_level(true);
                node.set_process_priority(PROCESS_PRIORITY);
                node.set_process(true);
            }
            Node3DNotification::PROCESS => self.advance(),
            _ => {}
        }
    }
}
