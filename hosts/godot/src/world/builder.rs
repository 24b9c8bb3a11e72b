//! Builds large meshes' BVHs on a worker thread, ahead of the step that needs them.

use clamber::reexports::parry3d::shape::SharedShape;
use std::cell::RefCell;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock, Weak};
use std::thread::{Builder, JoinHandle};

type Job = LazyLock<Option<SharedShape>, Box<dyn FnOnce() -> Option<SharedShape> + Send>>;
type Worker = (Sender<Weak<Job>>, JoinHandle<()>);

/// A shape that is built by whichever thread first asks for it. Any other waits for that one.
#[derive(Clone)]
pub struct LazyShape(Arc<Job>);

thread_local! {
    static WORKER: RefCell<Option<Worker>> = RefCell::default();
}

impl LazyShape {
    pub fn new(build: impl FnOnce() -> Option<SharedShape> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(build))))
    }

    pub fn get(&self) -> Option<SharedShape> {
        (**self.0).clone()
    }

    /// Queues it for the worker. On a platform without threads, `get` builds it.
    pub fn build_ahead(&self) {
        WORKER.with_borrow_mut(|worker| {
            if worker.is_none() {
                let (sender, jobs) = channel::<Weak<Job>>();
                let work =
                    move || jobs.iter().filter_map(|job| job.upgrade()).for_each(|job| _ = LazyLock::force(&job));
                *worker = Builder::new().spawn(work).ok().map(|thread| (sender, thread));
            }
            worker.iter().for_each(|(sender, _)| _ = sender.send(Arc::downgrade(&self.0)));
        });
    }
}

/// The thread must end before the library is unloaded. It skips the shapes that have been dropped.
pub fn stop() {
    if let Some((sender, thread)) = WORKER.take() {
        drop(sender);
        _ = thread.join();
    }
}
