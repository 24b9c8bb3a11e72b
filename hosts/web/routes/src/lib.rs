//! The planner, as a separate module that only `clamber/routes` loads. `js/routes/module.ts` is the other end.
//!
//! It has no generated glue, so that a worker can run it from a few lines. Arguments and results are passed in byte
//! buffers, the slots, which JavaScript fills before a call.

#![cfg(target_arch = "wasm32")]

use clamber::{Character, Vec3};
use clamber_planner::{Geometry, Navigation, Navigator, Planner, PlannerConfig};
use clamber_web_wire::queries::Remote;
use clamber_web_wire::{Outcome, character, level};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
enum Slot {
    Config,
    /// A level, or a character's state.
    Subject,
    Bake,
    /// Floats: a bake's bounds, a path's ends or a goal.
    Points,
    /// A world query, which the host replaces with its result.
    Query,
    /// A call's result, or its error message.
    Result,
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn ask();
    safe fn report(fraction: f32);
}

thread_local! {
    static SLOTS: [RefCell<Vec<u8>>; Slot::Result as usize + 1] = Default::default();
    static PLANNERS: RefCell<BTreeMap<u32, Planner>> = RefCell::default();
    /// Each with a copy of its character.
    static NAVIGATORS: RefCell<BTreeMap<u32, (Navigator, Character)>> = RefCell::default();
}

fn swap(slot: Slot, bytes: Vec<u8>) -> Vec<u8> {
    SLOTS.with(|slots| slots[slot as usize].replace(bytes))
}

fn take(slot: Slot) -> Vec<u8> {
    swap(slot, Vec::new())
}

fn points() -> Vec<Vec3> {
    let floats: Vec<f32> = take(Slot::Points).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    floats.as_chunks().0.iter().copied().map(Vec3::from_array).collect()
}

fn answer(work: impl FnOnce() -> Outcome<Vec<u8>>) -> bool {
    let result = work();
    let is_accepted = result.is_ok();
    swap(Slot::Result, result.unwrap_or_else(|error| error.to_string().into()));
    is_accepted
}

fn planner_config() -> Outcome<PlannerConfig> {
    let mut config = PlannerConfig::new(character::read_config(&take(Slot::Config))?);
    config.bounds = points().try_into().ok();
    Ok(config)
}

/// Resizes a slot, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn resize(slot: usize, length: usize) -> *mut u8 {
    SLOTS.with(|slots| {
        let mut bytes = slots[slot].borrow_mut();
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn length(slot: usize) -> usize {
    SLOTS.with(|slots| slots[slot].borrow().len())
}

#[unsafe(no_mangle)]
extern "C" fn bake() -> bool {
    answer(|| {
        let world = level::read(&take(Slot::Subject))?;
        Ok(Planner::bake(planner_config()?, &world, &Geometry::from(&world), |fraction| report(fraction))?.save())
    })
}

#[unsafe(no_mangle)]
extern "C" fn load(id: u32) -> bool {
    answer(|| {
        let geometry = Geometry::from(&level::read(&take(Slot::Subject))?);
        let planner = Planner::load(&take(Slot::Bake), planner_config()?, &geometry)?;
        PLANNERS.with_borrow_mut(|all| all.insert(id, planner));
        Ok(Vec::new())
    })
}

/// The result is the path's corners, and is empty if there is no route.
#[unsafe(no_mangle)]
extern "C" fn path(routes: u32) -> bool {
    answer(|| {
        let [from, to] = points().try_into().map_err(|_| "a path has two ends")?;
        let path = PLANNERS.with_borrow(|all| all.get(&routes)?.path(from, to).ok());
        let corners = path.iter().flat_map(|path| &path.waypoints).flat_map(|it| [it.start(), it.end()]);
        let mut corners: Vec<Vec3> = corners.collect();
        corners.dedup();
        Ok(corners.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect())
    })
}

/// The result is a status index, then the input unless idle. An empty config slot means that the config is unchanged.
#[unsafe(no_mangle)]
extern "C" fn navigate(id: u32, routes: u32, stop_distance: f32, dt: f32) -> bool {
    let world = Remote(|question| {
        swap(Slot::Query, question);
        ask();
        take(Slot::Query)
    });
    answer(|| {
        let (config, goal) = (take(Slot::Config), points().pop());
        let (mut navigator, mut body) = match NAVIGATORS.with_borrow_mut(|all| all.remove(&id)) {
            Some(kept) if config.is_empty() => kept,
            kept => {
                let config = character::read_config(&config)?;
                (kept.map(|it| it.0).unwrap_or_default(), Character::new(config, Vec3::ZERO)?)
            }
        };
        let mut update = || -> Outcome<_> {
            body.set_state(character::read_state(&take(Slot::Subject))?);
            navigator.set_config(clamber::pilot::PilotConfig::DEFAULT.with_stop_distance(stop_distance))?;
            navigator.set_goal(goal)?;
            PLANNERS.with_borrow(|all| {
                Ok(navigator.update(
                    &world,
                    all.get(&routes).ok_or("`routes` must not be used after free()")?,
                    &body,
                    dt,
                )?)
            })
        };
        let output = update();
        NAVIGATORS.with_borrow_mut(|all| all.insert(id, (navigator, body)));
        let output = output?;
        let status = [Navigation::Idle, Navigation::Planning, Navigation::Going, Navigation::Arrived];
        let index = status.iter().take_while(|&&it| it != output.status).count();
        Ok([vec![index as u8], if index == 0 { Vec::new() } else { character::write_input(&output.input) }].concat())
    })
}

#[unsafe(no_mangle)]
extern "C" fn forget(id: u32) {
    PLANNERS.with_borrow_mut(|all| all.remove(&id));
    NAVIGATORS.with_borrow_mut(|all| all.remove(&id));
}
