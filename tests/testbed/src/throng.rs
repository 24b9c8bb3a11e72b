//! Characters that collide with each other, set up as the manual describes, each in its own audited rig.

use crate::rig::Neighbor;
use crate::{Host, Level, ParryHost, Rig, Setup};
use clamber::{Character, Pose, SpatialQuery, SurfaceId};
use std::cell::RefCell;
use std::rc::Rc;

/// The shared world, ignoring one character's own capsule. The level must be static.
struct SharedHost {
    shared: Rc<RefCell<ParryHost>>,
    own: SurfaceId,
}

impl Host for SharedHost {
    fn step(&mut self, _: &[(usize, Pose)], _: f32) {}

    fn remove(&mut self, piece: usize) {
        self.shared.borrow_mut().remove(piece);
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        self.shared.borrow().surface_of(piece)
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery)) {
        ask(&self.shared.borrow().world.view().ignoring(self.own));
    }
}

/// Its rigs' host space must be scene space.
#[derive(Debug)]
pub struct Throng {
    pub rigs: Vec<Rig>,
    pub shared: Rc<RefCell<ParryHost>>,
    /// Each one's capsule, as the others last saw it.
    pub bodies: Vec<Neighbor>,
}

impl Throng {
    /// Each capsule is parked far below the level until the first [`show`](Self::show).
    pub fn new(setups: impl IntoIterator<Item = Setup>, level: &Level) -> Self {
        let (shared, mut bodies) = (Rc::new(RefCell::new(ParryHost::new(level))), Vec::new());
        let add_rig = |setup: Setup| {
            let away = Character::new(setup.config, [0.0, -1e3, 0.0]).expect("a valid config");
            let own = shared.borrow_mut().world.add_character(&away).expect("a valid capsule");
            bodies.push(Neighbor { surface: own, center: away.output().body.pose.position, shift: 0.0 });
            let mut rig = setup.load(level.clone());
            rig.host = Box::new(SharedHost { shared: shared.clone(), own });
            rig
        };
        let rigs = setups.into_iter().map(add_rig).collect();
        Self { rigs, shared, bodies }
    }

    /// One character, on whatever host its setup names.
    pub fn alone(setup: Setup, level: &Level) -> Self {
        let shared = Rc::new(RefCell::new(ParryHost::new(&Level::default())));
        Self { rigs: vec![setup.load(level.clone())], shared, bodies: Vec::new() }
    }

    /// The rig at `index`, with its `neighbors` refreshed.
    pub fn turn_of(&mut self, index: usize) -> &mut Rig {
        let others = self.bodies.iter().enumerate().filter(|(other, _)| *other != index);
        self.rigs[index].neighbors = others.map(|(_, body)| *body).collect();
        &mut self.rigs[index]
    }

    /// Moves a rig's capsule in the shared world to its body's pose, over `dt`. Pass zero for a teleport.
    pub fn show(&mut self, index: usize, dt: f32) {
        let Some(seen) = self.bodies.get_mut(index) else { return };
        let (body, world) = (self.rigs[index].now.output.body, &mut self.shared.borrow_mut().world);
        world.move_character(seen.surface, &self.rigs[index].character, dt).expect("a valid pose");
        (seen.shift, seen.center) = (seen.center.distance(body.pose.position), body.pose.position);
    }
}
