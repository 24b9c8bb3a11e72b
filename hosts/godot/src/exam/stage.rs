//! A testbed level as Godot nodes, marked as a user would mark them.

use crate::convert::{ToCore, ToEngine};
use crate::world::{BroadPhase, Filter, GodotWorld, Space};
use clamber::{Allows, Pose, SpatialQuery, SurfaceId, Vec3};
use corosensei::Yielder;
use godot::classes::{
    AnimatableBody3D, Area3D, BoxShape3D, CollisionObject3D, CollisionShape3D, ConcavePolygonShape3D,
};
use godot::classes::{Engine, Shape3D, StaticBody3D, SubViewport};
use godot::prelude::*;
use std::cell::RefCell;
use testbed::level::Shape;
use testbed::{Host, Level, Piece};

type RootAndEngine = (Gd<Node>, *const Yielder<(), ()>);

thread_local! {
    /// A `Setup` builds its host through a plain function, so this is how a stage reaches the tree and the engine.
    static ENGINE: RefCell<Option<RootAndEngine>> = const { RefCell::new(None) };
}

pub fn lend<T>(root: Gd<Node>, engine: &Yielder<(), ()>, work: impl FnOnce() -> T) -> T {
    ENGINE.set(Some((root, engine)));
    let result = work();
    ENGINE.set(None);
    result
}

/// Lets the engine run one physics step.
fn step_engine() {
    let engine = ENGINE.with_borrow(|lent| lent.as_ref().expect("the engine is lent").1);
    // SAFETY: `lend` clears the pointer before the yielder goes, and stages are only used inside it.
    unsafe { &*engine }.suspend(());
}

/// Makes the engine's steps `dt` long. A frame reads its time scale as it begins, so a change takes one idle step.
fn set_step(dt: f32) {
    let scale = f64::from(dt) * f64::from(Engine::singleton().get_physics_ticks_per_second());
    if Engine::singleton().get_time_scale() != scale {
        Engine::singleton().set_time_scale(scale);
        step_engine();
    }
}

pub struct Stage {
    viewport: Gd<SubViewport>,
    pub nodes: Vec<Gd<CollisionObject3D>>,
    ids: Vec<SurfaceId>,
    pub ignored: Array<Rid>,
    broad_phase: BroadPhase,
}

impl Stage {
    pub fn of(level: &Level) -> Self {
        let mut viewport = SubViewport::new_alloc();
        viewport.set_use_own_world_3d(true);
        ENGINE.with_borrow(|lent| lent.as_ref().expect("the engine is lent").0.clone()).add_child(&viewport);
        let mut stage =
            Self { viewport, nodes: vec![], ids: vec![], ignored: Array::new(), broad_phase: BroadPhase::default() };
        level.pieces.iter().for_each(|piece| stage.add(piece, true));
        // A moving body's first physics step teleports it into place. Only later ones give it a velocity.
        if level.pieces.iter().any(Piece::moves) {
            stage.settle();
        }
        stage
    }

    pub fn settle(&self) {
        step_engine();
    }

    pub fn add(&mut self, piece: &Piece, is_two_sided: bool) {
        let node: Gd<CollisionObject3D> = match piece.water {
            Some(_) => Area3D::new_alloc().upcast(),
            None if piece.moves() => AnimatableBody3D::new_alloc().upcast(),
            None => StaticBody3D::new_alloc().upcast(),
        };
        self.add_as(node, piece, is_two_sided);
    }

    pub fn with_world(&self, ask: impl FnOnce(&GodotWorld)) {
        let space = Space::in_world(self.viewport.find_world_3d()).expect("the space can be read");
        ask(&GodotWorld::new(&self.broad_phase, space, Filter::new(1, self.ignored.clone()), false));
    }

    pub fn add_as(&mut self, mut node: Gd<CollisionObject3D>, piece: &Piece, is_two_sided: bool) {
        let mut holder = CollisionShape3D::new_alloc();
        holder.set_shape(&shape_of(&piece.shape, is_two_sided));
        node.add_child(&holder);
        node.set_transform(piece.pose.engine());
        mark(&mut node, piece);
        self.viewport.add_child(&node);
        self.ids.push(node.instance_id().core());
        self.nodes.push(node);
    }
}

fn shape_of(shape: &Shape, is_two_sided: bool) -> Gd<Shape3D> {
    match shape {
        Shape::Box(half) => {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size((*half * 2.0).engine());
            shape.upcast()
        }
        Shape::Mesh(mesh) => {
            let mut shape = ConcavePolygonShape3D::new_gd();
            // Godot's front faces run clockwise.
            shape.set_faces(&mesh.corners().flat_map(|[a, b, c]| [a, c, b]).map(Vec3::engine).collect());
            shape.set_backface_collision_enabled(is_two_sided);
            shape.upcast()
        }
    }
}

fn mark(node: &mut Gd<CollisionObject3D>, piece: &Piece) {
    if piece.allows == Allows::STAND {
        node.add_to_group("clamber_unclimbable");
    } else if piece.allows != Allows::EVERYTHING {
        let words =
            [("climb", Allows::CLIMB), ("hang", Allows::HANG), ("mantle", Allows::MANTLE), ("stand", Allows::STAND)];
        let words: Vec<_> = words.into_iter().filter(|it| piece.allows.contains(it.1)).map(|it| it.0).collect();
        node.set_meta("clamber_allows", &words.join(" ").to_variant());
    }
    if piece.friction != 1.0 {
        node.set_meta("clamber_friction", &piece.friction.to_variant());
    }
    if piece.is_ladder {
        node.add_to_group("clamber_ladder");
    }
    if let Some(current) = piece.water {
        node.add_to_group("clamber_water");
        node.set_meta("clamber_current", &current.engine().to_variant());
    }
}

impl Host for Stage {
    fn step(&mut self, moves: &[(usize, Pose)], dt: f32) {
        if moves.is_empty() {
            return;
        }
        set_step(dt);
        for &(piece, pose) in moves {
            self.nodes[piece].set_transform(pose.engine());
        }
        step_engine();
    }

    fn remove(&mut self, piece: usize) {
        self.nodes[piece].clone().free();
    }

    fn surface_of(&self, piece: usize) -> SurfaceId {
        self.ids[piece]
    }

    fn query(&mut self, ask: &mut dyn FnMut(&dyn SpatialQuery)) {
        self.with_world(|world| ask(world));
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.viewport.clone().free();
    }
}
