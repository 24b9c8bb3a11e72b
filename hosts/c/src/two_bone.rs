//! The analytic solve for a leg or an arm.

use crate::memory::{SizedStruct, Slot, item_at, read, try_from_fn};
use crate::status::{ClamberStatus, guarded};
use crate::values::{ClamberQuat, ClamberVec3};
use clamber::two_bone::{Goal, Limb, Solution, solve, solve_together};

/// A limb as animated, and where it should reach, all in one space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberTwoBoneInput {
    pub size: u32,
    pub root: ClamberVec3,
    pub mid: ClamberVec3,
    pub end: ClamberVec3,
    /// `cross(mid - root, end - mid)` when it is bent. With zero it is taken from the pose.
    pub hinge: ClamberVec3,
    pub target: ClamberVec3,
    /// If `has_pole`, the pole target: a point for the middle joint to aim at.
    pub pole: ClamberVec3,
    pub has_pole: u32,
    /// Soft IK: the last fraction of the limb's length, over which it eases toward straight and does not snap.
    pub softness: f32,
    /// 1 - the IK weight, so that zero is full IK.
    pub fade_out: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberTwoBoneOutput {
    pub size: u32,
    /// Pre-multiply each bone's original rotation by these.
    pub upper: ClamberQuat,
    pub lower: ClamberQuat,
    /// Where the joints end up.
    pub mid: ClamberVec3,
    pub end: ClamberVec3,
    pub reached: u32,
}

// SAFETY: plain numbers, with `size` first.
unsafe impl SizedStruct for ClamberTwoBoneInput {}
unsafe impl SizedStruct for ClamberTwoBoneOutput {}

impl ClamberTwoBoneInput {
    fn limb(self) -> Limb {
        Limb::new(self.root, self.mid, self.end).with_hinge(self.hinge)
    }

    fn goal(self) -> Goal {
        let goal = Goal::new(self.target).with_pole((self.has_pole != 0).then_some(self.pole.into()));
        goal.with_softness(self.softness).with_weight(1.0 - self.fade_out)
    }
}

impl From<Solution> for ClamberTwoBoneOutput {
    fn from(solved: Solution) -> Self {
        let (upper, lower, reached) = (solved.upper.into(), solved.lower.into(), solved.reached.into());
        Self { size: 0, upper, lower, mid: solved.mid.into(), end: solved.end.into(), reached }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_two_bone_solve(
    input: *const ClamberTwoBoneInput,
    output: *mut ClamberTwoBoneOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let (input, slot) = (read("input", input)?, Slot::new("output", output)?);
        slot.fill(solve(&input.limb(), &input.goal())?.into());
        Ok(())
    })
}

/// Solves four limbs at once, from an array of four to an array of four. It is quicker if each has a hinge and no pole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clamber_two_bone_solve_together(
    inputs: *const ClamberTwoBoneInput,
    outputs: *mut ClamberTwoBoneOutput,
) -> ClamberStatus {
    guarded(|| unsafe {
        let given: [_; 4] = try_from_fn(|index| read("inputs", item_at("inputs", inputs, index)?))?;
        let slots: [_; 4] = try_from_fn(|index| Slot::new("outputs", item_at("outputs", outputs, index)?))?;
        let solved = solve_together(&given.map(ClamberTwoBoneInput::limb), &given.map(ClamberTwoBoneInput::goal))?;
        slots.iter().zip(solved).for_each(|(slot, solved)| slot.fill(solved.into()));
        Ok(())
    })
}
