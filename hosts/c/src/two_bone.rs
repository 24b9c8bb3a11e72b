//! The analytic solve for a leg or an arm.

use crate::memory::{SizedStruct, Slot, each, item, read};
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
    /// If `has_pole`, a point for the middle joint to aim at.
    pub pole: ClamberVec3,
    pub has_pole: u32,
    /// The last share of the limb's length over which it eases toward straight.
    pub softness: f32,
    /// How much of the correction to take away, from 0 to 1.
    pub fade_out: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ClamberTwoBoneOutput {
    pub size: u32,
    /// Multiply each bone's original rotation by these, on the left.
    pub upper: ClamberQuat,
    pub lower: ClamberQuat,
    /// Where the joints end up.
    pub mid: ClamberVec3,
    pub end: ClamberVec3,
    pub reached: u32,
}

// SAFETY: plain numbers, after a size.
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
        let given: [_; 4] = each(|index| read("inputs", item("inputs", inputs, index)?))?;
        let slots: [_; 4] = each(|index| Slot::new("outputs", item("outputs", outputs, index)?))?;
        let solved = solve_together(&given.map(ClamberTwoBoneInput::limb), &given.map(ClamberTwoBoneInput::goal))?;
        slots.iter().zip(solved).for_each(|(slot, solved)| slot.fill(solved.into()));
        Ok(())
    })
}
