//! The hand-over to a ragdoll of physical bones, and back.

use super::ClamberFigure;
use crate::convert::{ToCore, ToEngine};
use crate::log::Outcome;
use crate::weak::Weak;
use clamber::animation::{Bone, Bones};
use godot::classes::{PhysicalBone3D, PhysicalBoneSimulator3D, PhysicsServer3D, physics_server_3d::BodyState};
use godot::prelude::*;

#[godot_api(secondary)]
impl ClamberFigure {
    /// Suspends the character, and starts the simulation with each physical bone at the figure's last pose and
    /// velocity. If that fails, it logs why and returns false.
    #[func]
    fn go_limp(&mut self, simulator: Gd<PhysicalBoneSimulator3D>) -> bool {
        let started = self.start_ragdoll(simulator);
        self.report("it can't go limp", started)
    }

    /// Stops the simulation, resumes the character where its physical bones lie, and gets up from their pose.
    #[func]
    fn get_up(&mut self, simulator: Gd<PhysicalBoneSimulator3D>) -> bool {
        let ended = self.end_ragdoll(simulator);
        self.report("it can't get up", ended)
    }

    /// Whether it is still getting up. Ignore the player's stick meanwhile.
    #[func]
    fn is_getting_up(&self) -> bool {
        self.binding.as_ref().is_some_and(|binding| binding.figure.is_getting_up())
    }
}

impl ClamberFigure {
    /// The simulator's bones that map to humanoid bones.
    fn physical_bones(&self, simulator: &Gd<PhysicalBoneSimulator3D>) -> Vec<(Bone, Gd<PhysicalBone3D>)> {
        let of_humanoid = |body: Gd<PhysicalBone3D>| {
            let (map, index) = (&self.binding.as_ref()?.bones, usize::try_from(body.get_bone_id()).ok());
            Some((Bone::ALL.into_iter().find(|&bone| index.is_some() && map.bones[bone] == index)?, body))
        };
        simulator.get_children().iter_shared().filter_map(|node| of_humanoid(node.try_cast().ok()?)).collect()
    }

    fn start_ragdoll(&mut self, mut simulator: Gd<PhysicalBoneSimulator3D>) -> Outcome {
        let motions = self.binding.as_ref().and_then(|it| it.figure.ragdoll()).ok_or("it has not been posed yet")?;
        let mut character = self.skeleton_and_character()?.1;
        character.bind_mut().suspend();
        let bones = self.physical_bones(&simulator);
        let hips = bones.iter().find(|(bone, _)| *bone == Bone::Hips).map(|(_, body)| body.clone().upcast::<Node3D>());
        character.bind_mut().set_ragdoll(Some(Weak::to(hips.as_ref())));
        simulator.physical_bones_start_simulation();
        for (bone, mut body) in bones {
            let (motion, offset) = (motions[bone], self.body_offset(&body));
            let place = (motion.pose * offset).engine();
            PhysicsServer3D::singleton().body_set_state(body.get_rid(), BodyState::TRANSFORM, &place.to_variant());
            body.set_linear_velocity(motion.velocity_at(place.origin.core()).engine());
            body.set_angular_velocity(motion.angular_velocity.engine());
        }
        self.ragdoll = Some(simulator.instance_id());
        Ok(())
    }

    fn end_ragdoll(&mut self, mut simulator: Gd<PhysicalBoneSimulator3D>) -> Outcome {
        let (mut bodies, mut character) = (Bones::default(), self.skeleton_and_character()?.1);
        for (bone, body) in self.physical_bones(&simulator) {
            bodies[bone] = Some(body.get_global_transform().core() * self.body_offset(&body).inverse());
        }
        let binding = self.binding.as_mut().ok_or("it has not been posed yet")?;
        let root = binding.figure.get_up(&bodies, character.get_up_direction().core())?;
        self.ragdoll = None;
        simulator.physical_bones_stop_simulation();
        character.bind_mut().stand_at(root)?;
        // A load may come before the next pose, and must then be seen as a jump.
        let placed = (character.bind().placements, root.position);
        self.binding.iter_mut().for_each(|binding| binding.last = Some(placed));
        Ok(())
    }

    /// Stops a ragdoll whose character has been resumed some other way, as by a load.
    pub(super) fn abandon_ragdoll(ragdoll: Option<InstanceId>) {
        let simulator = ragdoll.and_then(|id| Gd::<PhysicalBoneSimulator3D>::try_from_instance_id(id).ok());
        // Deferred, as the skeleton is in the middle of running its modifiers.
        simulator.into_iter().for_each(|mut it| _ = it.call_deferred("physical_bones_stop_simulation", &[]));
    }

    /// A physical body's pose in its bone's space, scaled to world units.
    fn body_offset(&self, body: &Gd<PhysicalBone3D>) -> clamber::Pose {
        let offset = body.get_body_offset().core();
        clamber::Pose::new(offset.position * self.scale, offset.rotation)
    }
}
