//! One frame of the mover: ride, resize, jump, then walk or fall.

use super::config::MoverInput;
use super::fall::fall;
use super::force::integrate_force;
use super::frame::{MoverFrame, StepInput};
use super::walk::walk;
use crate::frame::time::{Frame, count_down};
use crate::math::{flatten, heading};

pub(super) fn simulate(mover: &mut MoverFrame, input: &MoverInput, frame: Frame) {
    let up = mover.state.up;
    mover.follow_world(frame.dt);
    mover.resize(input.crouch);
    if let Some(facing) = heading(input.facing, up) {
        mover.face(facing, if input.steer { mover.friction.min(1.0) } else { 0.0 });
    }
    mover.state.added_velocity = input.added_velocity;
    mover.state.velocity += input.impulse;
    mover.state.knock_back += flatten(input.impulse, up);
    let gravity = mover.scene.body.gravity - input.force.dot(up);
    let is_thrown_up = input.impulse.dot(up) > 1e-3 * input.impulse.length();
    mover.state.is_jumping &= !is_thrown_up;
    if mover.state.ground().is_some() && (is_thrown_up || gravity < 0.0) {
        mover.leave_ground(0.0);
    }
    if input.jump {
        mover.state.jump_wanted_for = mover.config.jump_buffer.max(f32::MIN_POSITIVE);
    }

    let crouched = mover.state.capsule.height < mover.scene.body.capsule.height;
    let wanted = flatten(input.movement, up).clamp_length_max(1.0) * mover.config.top_speed(input.sprint, crouched);
    let intent = if input.steer { heading(input.intent, up) } else { None };
    for dt in frame.steps() {
        mover.scene.queries.begin_step();
        mover.try_jump();
        mover.cut_jump(input.jump_held);
        count_down(&mut mover.state.jump_wanted_for, dt);
        let extra_motion = input.displacement * (dt / frame.dt)
            + input.added_velocity * dt
            + integrate_force(mover, flatten(input.force, up), dt);
        let step_input = StepInput { wanted, intent, extra_motion, gravity, dt };
        let moved = match mover.state.ground() {
            Some(ground) => walk(mover, &ground, &step_input),
            None => fall(mover, &step_input),
        };
        mover.handle_stuck(moved);
        // The body has now met all that the world's own step did to it.
        mover.scene.world_step.take();
        if mover.is_afloat {
            break;
        }
    }
    if let Some(ground) = mover.state.ground().filter(|ground| Some(ground.surface) != mover.ground_at_rest) {
        mover.state.carried_velocity = mover.carried_by(&ground);
    }
}
