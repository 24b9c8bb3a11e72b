//! Finds one traversal link, and has the pilot drive the character over it.

use crate::rig::Rig;
use clamber::pilot::{FinderStatus, Link, LinkConfig, LinkFinder, Pilot, PilotStatus, Waypoint};
use clamber::{CharacterInput, Vec3};

#[derive(Clone, Copy, Debug)]
pub struct Errand {
    /// In the host's space.
    pub link: Link,
    pub pilot: Pilot,
}

impl Errand {
    /// Searches for a link from `spot` along `direction`, both in scene space.
    pub fn find(rig: &mut Rig, spot: Vec3, direction: Vec3) -> Option<Self> {
        let space = rig.setup.space;
        rig.with_world(|world, character| {
            let config = LinkConfig::for_character(&character.config());
            let finder = LinkFinder::new(config, character, space.point(spot), space.direction(direction));
            match finder.ok()?.advance(world, |_| true, u32::MAX).expect("a sound world") {
                FinderStatus::Link(link) => Some(Self { link, pilot: Pilot::default() }),
                _ => None,
            }
        })
    }

    /// The pilot's next input, in scene space, or `None` once it has arrived or failed.
    pub fn input(&mut self, rig: &mut Rig, dt: f32) -> Option<CharacterInput> {
        let (space, path) = (rig.setup.space, [Waypoint::Link(self.link)]);
        let output = rig.with_world(|world, character| self.pilot.update(world, character, &path, dt));
        let output = output.expect("a valid update");
        let input = space.scene_input(output.input);
        matches!(output.status, PilotStatus::Walking | PilotStatus::OnLink).then_some(input)
    }

    pub fn run(&mut self, rig: &mut Rig) -> PilotStatus {
        while let Some(input) = self.input(rig, 1.0 / rig.setup.hz) {
            rig.step(&input);
        }
        self.pilot.status()
    }
}
