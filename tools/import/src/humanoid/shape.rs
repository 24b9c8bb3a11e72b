//! Finds the limbs by shape: two pairs of chains of similar length, with one pair standing under the other.

use super::limbs::Limbs;
use super::tree::Tree;
use crate::naming::words;
use clamber::Vec3;

/// The least ratio of the lengths of a pair's two chains.
const MIN_LENGTH_RATIO: f32 = 0.8;
/// How many of the longest pairs are tried. Fingers and hair come after the limbs.
const PAIRS_TRIED: usize = 16;
/// How many of a node's longest branches are paired.
const BRANCHES_TRIED: usize = 12;
/// The most joints of a chain that are looked at.
const LONGEST_CHAIN: usize = 12;
/// cos(37°). A leg's bones point down, away from the trunk, within this angle. A foot points further forward.
const DOWNWARD_COS: f32 = 0.8;
/// The shortest leg bone, as a fraction of its chain. A shorter one is a helper or a heel.
const MIN_BONE_FRACTION: f32 = 0.12;
/// A joint that is nearer the midline than this fraction of the trunk's length starts a collar bone, not an arm.
const COLLAR_WITHIN: f32 = 0.22;
/// A person's arm length / trunk length.
const ARM_RATIO: f32 = 1.05;
/// A person's forearm length / upper arm length.
const FOREARM_RATIO: f32 = 0.9;
/// Words in the names of other long paired chains, which are not limbs.
const NON_LIMB_WORDS: [&str; 9] = ["wing", "hair", "skirt", "cape", "coat", "cloth", "tail", "ik", "control"];

pub(super) fn find(tree: &Tree) -> Option<Limbs> {
    let length = |pair: &[usize; 2]| tree.chain_length(pair[0]).min(tree.chain_length(pair[1]));
    let is_limb = |node: &usize| words(tree.name(*node)).iter().all(|word| !NON_LIMB_WORDS.contains(&word.as_str()));
    let mut pairs = Vec::new();
    for children in &tree.children {
        let mut branches: Vec<usize> = children.iter().copied().filter(is_limb).collect();
        branches.sort_by(|one, other| tree.chain_length(*other).total_cmp(&tree.chain_length(*one)));
        branches.truncate(BRANCHES_TRIED);
        for (index, &longer) in branches.iter().enumerate() {
            let alike = branches[index + 1..].iter().map(|&shorter| [longer, shorter]);
            pairs.extend(alike.filter(|pair| length(pair) > MIN_LENGTH_RATIO * tree.chain_length(longer)));
        }
    }
    pairs.sort_by(|one, other| length(other).total_cmp(&length(one)));
    pairs.truncate(PAIRS_TRIED);
    let all = pairs.iter().flat_map(|legs| pairs.iter().map(move |arms| (legs, arms)));
    // A body upside down, with its arms over its head, has the same shape. Its legs are the longer.
    let found = all.filter_map(|(legs, arms)| Some((2.0 * length(legs) + length(arms), limbs(tree, legs, arms)?)));
    found.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, limbs)| limbs)
}

/// Whether the legs are apart, and point away from the shoulders as a biped's do.
pub(super) fn stands(tree: &Tree, limbs: &Limbs) -> bool {
    let at = |node: usize| tree.positions[node];
    let ([left, right], [left_arm, right_arm]) = (limbs.legs.map(|leg| leg.0), limbs.arms.map(|arm| at(arm.0[0])));
    let down = (at(left[0]) + at(right[0]) - left_arm - right_arm).normalize_or_zero();
    at(left[0]) != at(right[0])
        && [left, right].iter().all(|leg| (at(leg[2]) - at(leg[0])).normalize_or_zero().dot(down) > DOWNWARD_COS)
}

fn limbs(tree: &Tree, legs: &[usize; 2], arms: &[usize; 2]) -> Option<Limbs> {
    let is_nested = legs
        .iter()
        .any(|&leg| arms.iter().any(|&arm| tree.subtree_contains(leg, arm) || tree.subtree_contains(arm, leg)));
    let is_upside_down = tree.ancestors(legs[0]).count() > tree.ancestors(arms[0]).count();
    if is_nested || is_upside_down {
        return None;
    }
    let chain = |top: usize| tree.chain(top).take(LONGEST_CHAIN).collect::<Vec<_>>();
    let middle = |pair: &[usize; 2]| tree.positions[pair[0]].midpoint(tree.positions[pair[1]]);
    let (down, trunk) = (middle(legs) - middle(arms)).normalize_and_length();
    let mut legs = [leg(tree, &chain(legs[0]), down)?, leg(tree, &chain(legs[1]), down)?];
    let hips = legs.map(|leg| tree.positions[leg.0[0]]);
    let mut right = (hips[1] - hips[0]).try_normalize()?;
    if !is_left(tree, &legs[0], right.cross(down)) {
        (legs, right) = ([legs[1], legs[0]], -right);
    }
    let lateral = |node: usize| (tree.positions[node] - hips[0].midpoint(hips[1])).dot(right);
    let mut arms = [arm(tree, &chain(arms[0]), trunk, &lateral)?, arm(tree, &chain(arms[1]), trunk, &lateral)?];
    arms.sort_by(|one, other| lateral(one.0[0]).total_cmp(&lateral(other.0[0])));
    let limbs = Limbs { legs, arms };
    (lateral(arms[0].0[0]) < 0.0 && lateral(arms[1].0[0]) > 0.0 && stands(tree, &limbs)).then_some(limbs)
}

/// The leg is the run of bones that point down, and the knee is the joint nearest to its middle.
fn leg(tree: &Tree, chain: &[usize], down: Vec3) -> Option<([usize; 3], Option<usize>)> {
    let at = |index: usize| tree.positions[chain[index]];
    let is_down = |&index: &usize| {
        let (direction, length) = (at(index + 1) - at(index)).normalize_and_length();
        direction.dot(down) > DOWNWARD_COS && length > MIN_BONE_FRACTION * tree.chain_length(chain[0])
    };
    let bones: Vec<usize> = (0..chain.len() - 1).filter(is_down).collect();
    let spans = bones.iter().flat_map(|&hip| bones.iter().map(move |&last| (hip, last + 1)));
    let joints = spans.flat_map(|(hip, ankle)| (hip + 1..ankle).map(move |knee| [hip, knee, ankle]));
    // Prefer the longest leg whose thigh and shin are of similar length. That leaves out a helper that slants down to
    // the hip, and a foot on tiptoe.
    let merit = |&[hip, knee, ankle]: &[usize; 3]| {
        let (thigh, shin) = (at(hip).distance(at(knee)), at(knee).distance(at(ankle)));
        thigh + shin - 2.0 * (thigh - shin).abs()
    };
    let best = joints.max_by(|one, other| merit(one).total_cmp(&merit(other)))?;
    Some((best.map(|index| chain[index]), chain.get(best[2] + 1).copied()))
}

/// Whether a leg is the left, given the way that the body would then face.
fn is_left(tree: &Tree, (leg, toes): &([usize; 3], Option<usize>), forward: Vec3) -> bool {
    let [hip, knee, ankle] = leg.map(|node| tree.positions[node]);
    let says = |names: [&str; 2]| words(tree.name(leg[0])).iter().any(|word| names.contains(&word.as_str()));
    let (named_left, named_right) = (says(["l", "left"]), says(["r", "right"]));
    match toes {
        Some(toes) => (tree.positions[*toes] - ankle).dot(forward) > 0.0,
        None if named_left != named_right => named_left,
        None => (knee - hip.midpoint(ankle)).dot(forward) > 0.0,
    }
}

/// The elbow and the wrist are the joints that make the arm most like a person's, whatever twist bones lie between.
fn arm(
    tree: &Tree,
    chain: &[usize],
    trunk: f32,
    lateral: &dyn Fn(usize) -> f32,
) -> Option<([usize; 2], Option<usize>)> {
    let chain = &chain[chain.iter().position(|&node| lateral(node).abs() > COLLAR_WITHIN * trunk)?..];
    // Fingers branch from the hand.
    let chain =
        &chain[..chain.iter().skip(2).position(|&node| tree.children[node].len() > 2).map_or(chain.len(), |at| at + 3)];
    if let [upper, lower] = *chain {
        return Some(([upper, lower], None));
    }
    let at = |index: usize| tree.positions[chain[index]];
    let misfit = |&(elbow, wrist): &(usize, usize)| {
        let (upper, lower) = (at(0).distance(at(elbow)), at(elbow).distance(at(wrist)));
        ((upper + lower) / (ARM_RATIO * trunk)).ln().abs() + (lower / (FOREARM_RATIO * upper)).ln().abs()
    };
    let all = (1..chain.len()).flat_map(|elbow| (elbow + 1..chain.len()).map(move |wrist| (elbow, wrist)));
    let (elbow, wrist) =
        all.filter(|it| misfit(it).is_finite()).min_by(|one, other| misfit(one).total_cmp(&misfit(other)))?;
    Some(([chain[0], chain[elbow]], Some(chain[wrist])))
}
