//! Where each move is tried, and what a visitor is told there.

use clamber::Vec3;

#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub title: &'static str,
    /// A name in braces is a control, which each playground replaces with its own key or button.
    pub hint: &'static str,
    /// Where to stand, facing -Z.
    pub start: Vec3,
    /// What completes the station: the name of a mode, a move or a release reason, or one of `crouched`, `pushed`,
    /// `tipped` and `requested`.
    pub goal: &'static str,
    /// A key script that completes it, if keys and a static level are enough.
    pub script: Option<&'static str>,
}

pub fn stations() -> Vec<Station> {
    let station = |title, start: [f32; 3], goal, script: &'static str, hint| Station {
        title,
        hint,
        start: start.into(),
        goal,
        script: Some(script).filter(|script| !script.is_empty()),
    };
    vec![
        station("Vault", [0.0, 0.0, 0.0], "vault", "2:w", "Run at the fence with {move}."),
        station("Mantle", [0.0, 0.0, -7.0], "mantle", "2:w", "Keep running, at the terrace."),
        station("Crouch", [0.0, 0.0, -15.5], "crouched", "3:wk", "Hold {crouch}, and go under the gate."),
        station("Push", [-2.5, 0.0, -21.0], "pushed", "", "Walk into the crate, and on into the stack."),
        station("See-saw", [2.5, 0.0, -21.0], "tipped", "", "Walk up the plank until it tips."),
        station(
            "Swim",
            [0.0, 0.0, -28.5],
            "swim",
            "1.5:w 1:k 2:j 3:w",
            "Go into the canal. {crouch} dives, and any bank is a way out.",
        ),
        station(
            "Wall run",
            [-4.55, 0.0, -27.0],
            "wall_run",
            "0.6:wr 2:wrj",
            "Run beside the wall with {sprint}, and press {jump} before the water.",
        ),
        station(
            "Rope swing",
            [3.5, 0.0, -28.0],
            "custom",
            "",
            "Run and {jump} at the rope, holding {grab}. Press {jump} again to fly off.",
        ),
        station("Window", [-10.0, 0.0, -42.0], "mantle", "2:w", "Run at the window."),
        station(
            "Hang",
            [-5.8, 0.0, -44.0],
            "hang",
            "0.3:w 1:wgj 1:gd",
            "Hold {grab}, and {jump} at the blue ledge. Then go sideways, or {letGo}.",
        ),
        station("Start at once", [11.0, 0.0, -45.4], "requested", "", "Stand at the block, and press {request}."),
        station("Ladder", [6.0, 0.0, -43.0], "ladder", "5:w", "This tower is too smooth to climb. Walk at its ladder."),
        station(
            "Leap",
            [0.0, 0.0, -43.0],
            "leap",
            "1.6:w 1:wj",
            "Run at the keep to climb it, and press {jump} on the way.",
        ),
        station("Jump away", [1.5, 0.0, -43.0], "jumped_away", "1.8:w 1:x", "Climb again, and press {jumpAway}."),
        station("Climb", [-1.5, 0.0, -43.0], "reach", "6:w", "Climb all the way, past the eave and onto the roof."),
        station("Climb down", [0.0, 7.2, -52.2], "climb_down", "2:c", "Stand at the roof's edge, and press {letGo}."),
    ]
}
