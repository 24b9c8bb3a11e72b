//! Turns the node's properties into an update of the core's character.

use super::{ClamberCharacter, Outcome};
use crate::complaint::complain;
use crate::convert::ToCore;
use crate::world::GodotWorld;
use clamber::{Character, CharacterConfig, CharacterInput, CharacterOutput, Drive, Facing, FigureInput, FootIkConfig};
use clamber::{Mode, Permissions, Pose, Vec2, Vec3};
use clamber_planner::Navigation;
use godot::prelude::*;
use std::mem::take;

impl ClamberCharacter {
    /// The figure's input as it is drawn, `share` of the way through a step, and the settings of its feet.
    pub fn figure_input(&self, share: f32) -> Option<(FigureInput, FootIkConfig)> {
        let [before, now] = self.steps.as_ref()?.each_ref().map(CharacterOutput::figure_input);
        let feet = self.settings.as_ref().map(|settings| settings.bind().feet).unwrap_or_default();
        Some((now.interpolated(&before, share), feet))
    }

    /// Its mask, and the bodies that never block it.
    pub fn filter(&self) -> (u32, Array<Rid>) {
        let body = self.base();
        let exceptions = body.get_collision_exceptions();
        (
            body.get_collision_mask(),
            exceptions.iter_shared().map(|other| other.get_rid()).chain([body.get_rid()]).collect(),
        )
    }

    pub(super) fn config(&self) -> CharacterConfig {
        let config = self.settings.as_ref().map(|settings| settings.bind().character).unwrap_or_default();
        self.rig.map_or(config, |rig| config.with_climb(rig.fit(config.climb, config.body.capsule.height)))
    }

    pub(super) fn with_world<T>(&mut self, work: impl FnOnce(&mut Self, &GodotWorld) -> Outcome<T>) -> Outcome<T> {
        let (searcher, (mask, ignored)) = (self.searcher.clone(), self.filter());
        let space = self.base().is_inside_tree().then(|| self.base().get_world_3d()).flatten();
        work(self, &searcher.world(space, mask, ignored)?)
    }

    pub(super) fn report(&self, result: Outcome) -> bool {
        result.inspect_err(|error| complain(self.base().instance_id(), error)).is_ok()
    }

    /// The core's character, after it has taken up any change in the node's settings, transform and up direction.
    pub(super) fn follow_node(&mut self, world: &GodotWorld) -> Outcome<&mut Character> {
        let (config, node) = (self.config(), self.base().instance_id());
        let (local, root) = (self.base().get_transform(), self.base().get_global_transform().core());
        let mut core = self.core.map_or_else(|| Character::new(CharacterConfig::DEFAULT, root.position), Ok)?;
        let taken = if core.config() == config { Ok(()) } else { core.set_config(config) };
        self.complaints[0].note(node, taken);
        let (up, facing) = (self.base().get_up_direction().core(), root.rotation * Vec3::NEG_Z);
        let now = core.output();
        if self.core.is_none() || up != self.steps.map_or(Vec3::Y, |[_, last]| last.body.up) {
            core.set_up(up)?;
        }
        match self.written {
            _ if now.mode == Mode::Host => {}
            Some(written) if written == local => {}
            Some(written) if written.origin == local.origin => {
                if matches!(now.mode, Mode::Ground | Mode::Air) {
                    let turned = Pose::new(now.body.pose.position, config.body.axes.orient(facing, up));
                    core.place(world, now.body.with_pose(turned))?;
                }
            }
            _ => {
                let output = core.teleport(world, root.position, facing)?;
                self.steps = None;
                self.show(output);
                self.base_mut().reset_physics_interpolation();
            }
        }
        Ok(self.core.insert(core))
    }

    pub(super) fn advance(&mut self, world: &GodotWorld, delta: f32) -> Outcome<CharacterOutput> {
        let mut core = *self.follow_node(world)?;
        let own = self.own_input(&core);
        let (impulse, displacement) = (take(&mut self.impulse).core(), take(&mut self.displacement).core());
        let input = self.piloted_input(world, &core, delta)?.map_or(own, Ok)?;
        let drive = if self.clip_progress < 0.0 { Drive::Time } else { Drive::Progress(self.clip_progress) };
        let input = input.with_impulse(impulse).with_displacement(displacement).with_force(self.force.core());
        let output = core.update(world, &input.with_drive(drive), delta)?;
        self.core = Some(core);
        Ok(output)
    }

    fn own_input(&mut self, core: &Character) -> Outcome<CharacterInput> {
        let [jump, jump_away, let_go] = take(&mut self.presses);
        let camera = self.camera.clone().filter(|camera| camera.is_instance_valid() && camera.is_inside_tree());
        let camera = camera.or_else(|| Some(self.base().get_viewport()?.get_camera_3d()?.upcast()));
        let view = camera.map_or(Basis::IDENTITY, |camera| camera.get_global_basis()).core();
        // A camera that looks straight down has the top of its picture for ahead.
        let up = core.output().body.up;
        let look = if view.z_axis.normalize_or_zero().cross(up).length() < 0.01 { view.y_axis } else { -view.z_axis };
        let mut input = self.wall_stick.steer([self.stick.x, -self.stick.y], look, core)?;
        if self.stick == Vector2::ZERO {
            (input.movement, input.wall_movement) =
                (self.movement.core(), Vec2::new(self.wall_movement.x, self.wall_movement.y));
        }
        let may = |bit: u32| self.permissions & bit != 0;
        let permissions =
            Permissions::DEFAULT.with_climb(may(1)).with_hang(may(2)).with_mantle(may(4)).with_vault(may(8));
        let facing = Facing::ALL.get(self.facing as usize).ok_or("`facing` must be 0, 1 or 2")?;
        Ok(input
            .with_facing(*facing)
            .with_sprint(self.sprint)
            .with_crouch(self.crouch)
            .with_grab(self.grab)
            .with_request(self.request)
            .with_jump(jump)
            .with_jump_held(self.jump)
            .with_jump_away(jump_away)
            .with_let_go(let_go)
            .with_permissions(permissions))
    }

    fn piloted_input(&mut self, world: &GodotWorld, core: &Character, delta: f32) -> Outcome<Option<CharacterInput>> {
        let routes = self.routes.as_ref().filter(|routes| routes.is_instance_valid());
        let (status, input) = match routes.and_then(|routes| routes.bind().planner.clone()) {
            Some(planner) => self.navigator.update(world, &planner, core, delta).map(|it| (it.status, it.input))?,
            None if self.navigator.goal().is_some() => (Navigation::Planning, CharacterInput::DEFAULT),
            None => (Navigation::Idle, CharacterInput::DEFAULT),
        };
        self.navigation = status.name().into();
        Ok((status != Navigation::Idle).then_some(input))
    }
}
