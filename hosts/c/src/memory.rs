//! Reading and writing the host's memory. Everything is copied in and out, so it may have any alignment, and a call
//! that fails leaves it as it was.

use crate::status::{ClamberStatus, Failure, Outcome, bad_value};
use std::ffi::{CStr, c_char};

/// A struct of plain numbers and pointers that starts with its size, as a `u32`.
///
/// # Safety
///
/// Any bytes must be a valid value.
pub(crate) unsafe trait SizedStruct: Copy {
    fn zeroed() -> Self {
        // SAFETY: any bytes are valid, and it starts with a `u32`.
        unsafe {
            let mut value: Self = std::mem::zeroed();
            (&raw mut value).cast::<u32>().write(size_of::<Self>() as u32);
            value
        }
    }
}

/// Differs between builds that may lay an object out differently.
const BUILD: u64 = include!(concat!(env!("OUT_DIR"), "/build_id.rs"));

/// Rust state that lives in the host's memory, after a tag that says what it is, and the build that wrote it.
pub(crate) trait Object: Copy {
    const TAG: [u8; 8];
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Tagged<T> {
    tag: [u8; 8],
    build: u64,
    object: T,
}

/// Mixes in the type's size, as a dependency's features can change a type's layout.
const fn build_id<T>() -> u64 {
    BUILD ^ size_of::<T>() as u64
}

pub(crate) fn not_null<T>(name: &str, pointer: *const T) -> Outcome {
    if pointer.is_null() { Err(Failure(ClamberStatus::NullPointer, format!("`{name}` is null"))) } else { Ok(()) }
}

/// Rejects a struct whose `size` was not set, or comes from another release's header.
unsafe fn check_size<T: SizedStruct>(name: &str, pointer: *const T) -> Outcome {
    not_null(name, pointer)?;
    // SAFETY: the caller's struct starts with its size.
    let (size, expected) = (unsafe { pointer.cast::<u32>().read_unaligned() } as usize, size_of::<T>());
    if size == expected {
        return Ok(());
    }
    let message = format!(
        "`{name}.size` is {size}, but must be {expected}: set it to the struct's size, in each item of an array too, \
         and build with the header of clamber {}",
        env!("CARGO_PKG_VERSION")
    );
    Err(Failure(ClamberStatus::BadSize, message))
}

pub(crate) unsafe fn read<T: SizedStruct>(name: &str, pointer: *const T) -> Outcome<T> {
    // SAFETY: it is valid for the size that it gives, and any bytes are a valid value.
    unsafe { check_size(name, pointer).map(|()| pointer.read_unaligned()) }
}

/// The address of an item in an array of the host's. The first item's `size` is checked, to validate the stride.
pub(crate) unsafe fn item_at<T: SizedStruct>(name: &str, first: *const T, index: usize) -> Outcome<*mut T> {
    // SAFETY: the caller's array has that many items.
    unsafe { check_size(name, first).map(|()| first.add(index).cast_mut()) }
}

/// Reads an array of plain values that have no `size` field.
pub(crate) unsafe fn read_array<T, const COUNT: usize>(name: &str, first: *const T) -> Outcome<[T; COUNT]> {
    // SAFETY: the caller's array has that many items.
    not_null(name, first).map(|()| unsafe { first.cast::<[T; COUNT]>().read_unaligned() })
}

/// A pointer to a host's output struct, whose size has been checked.
pub(crate) struct Slot<T>(*mut T);

impl<T: SizedStruct> Slot<T> {
    pub unsafe fn new(name: &str, pointer: *mut T) -> Outcome<Self> {
        // SAFETY: the caller's pointers are valid.
        unsafe { check_size(name, pointer).map(|()| Self(pointer)) }
    }

    /// Writes `value`, with its `size` set correctly.
    pub fn fill(&self, value: T) {
        // SAFETY: `new` found room for a whole `T`, which starts with a `u32`.
        unsafe {
            self.0.write_unaligned(value);
            self.0.cast::<u32>().write_unaligned(size_of::<T>() as u32);
        }
    }
}

pub(crate) unsafe fn write<T>(name: &str, pointer: *mut T, value: T) -> Outcome {
    // SAFETY: the caller's pointer is valid if it is not null.
    not_null(name, pointer).map(|()| unsafe { pointer.write_unaligned(value) })
}

pub(crate) unsafe fn read_str<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    not_null(name, pointer)?;
    // SAFETY: the caller's string is null-terminated.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| bad_value(format_args!("`{name}` must be UTF-8")))
}

pub(crate) const fn size_for<T: Object>() -> u32 {
    size_of::<Tagged<T>>() as u32
}

pub(crate) unsafe fn create<T: Object, Handle>(name: &str, memory: *mut Handle, size: u32, object: T) -> Outcome {
    if size < size_for::<T>() {
        return Err(Failure(
            ClamberStatus::BadSize,
            format!("`{name}` has {size} bytes, but needs {}", size_for::<T>()),
        ));
    }
    // SAFETY: the caller's memory is as large as it says.
    unsafe { write(name, memory.cast(), Tagged { tag: T::TAG, build: build_id::<T>(), object }) }
}

pub(crate) unsafe fn has_tag<T: Object, Handle>(memory: *const Handle) -> bool {
    // SAFETY: every object starts with a tag.
    !memory.is_null() && unsafe { memory.cast::<[u8; 8]>().read() } == T::TAG
}

pub(crate) unsafe fn load<T: Object, Handle>(name: &str, memory: *const Handle) -> Outcome<T> {
    not_null(name, memory)?;
    let refuse = |why: &str| Err(Failure(ClamberStatus::NotInitialized, format!("`{name}` {why}")));
    // SAFETY: a tag is followed by at least a build's id, and only this build's `create` writes that, before a whole
    // `T`.
    unsafe {
        if !has_tag::<T, _>(memory) {
            return refuse("has not been set up by its init function");
        }
        if memory.cast::<u64>().add(1).read_unaligned() != build_id::<T>() {
            return refuse("holds the bytes of another build of the library: keep a game with its save function");
        }
        Ok(memory.cast::<Tagged<T>>().read_unaligned().object)
    }
}

/// Works on a copy of an object, and writes it back only on success.
pub(crate) unsafe fn change<T: Object, Handle, R, E: Into<Failure>>(
    name: &str,
    memory: *mut Handle,
    work: impl FnOnce(&mut T) -> Result<R, E>,
) -> Outcome<R> {
    // SAFETY: the caller's pointers are valid; `load` shows that the memory is large enough.
    unsafe {
        let mut object = load(name, memory)?;
        let result = work(&mut object).map_err(Into::into)?;
        create(name, memory, size_for::<T>(), object).map(|()| result)
    }
}

/// A fallible `array::from_fn`. If several items fail, it gives the last error.
pub(crate) fn try_from_fn<T, const COUNT: usize>(mut make: impl FnMut(usize) -> Outcome<T>) -> Outcome<[T; COUNT]> {
    let mut failure = None;
    let made: [Option<T>; COUNT] = std::array::from_fn(|index| make(index).map_err(|error| failure = Some(error)).ok());
    failure.map_or_else(|| Ok(made.map(|one| one.expect("none failed"))), Err)
}
