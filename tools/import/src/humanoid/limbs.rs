//! The limbs of a skeleton, however they were found.

/// The limbs' nodes, on the left and then on the right.
#[derive(Clone, Copy)]
pub(super) struct Limbs {
    /// Thigh, shin and foot, and any toes.
    pub legs: [([usize; 3], Option<usize>); 2],
    /// Upper arm and forearm, and any hand.
    pub arms: [([usize; 2], Option<usize>); 2],
}
