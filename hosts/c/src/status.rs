//! Status codes and their messages. No panic gets past here.

use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call went.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClamberStatus {
    Ok = 0,
    /// A pointer or a callback is null.
    NullPointer = 1,
    /// A struct's `size`, or a block of memory, is the wrong size.
    BadSize = 2,
    /// The memory does not hold an object of this kind.
    NotInitialized = 3,
    /// A number, an enum, a name or a text is not valid.
    BadValue = 4,
    /// A callback gave an answer that can't be used.
    BadAnswer = 5,
    /// A file could not be written.
    Io = 6,
    /// A bug in the library.
    Internal = 7,
}

#[derive(Debug)]
pub(crate) struct Failure(pub ClamberStatus, pub String);

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<clamber::Error> for Failure {
    fn from(error: clamber::Error) -> Self {
        let is_the_hosts = matches!(error, clamber::Error::HostAnswer { .. });
        Self(if is_the_hosts { ClamberStatus::BadAnswer } else { ClamberStatus::BadValue }, error.to_string())
    }
}

/// The first invalid result from a host's callbacks: its name and value. A query can't return an error, so this is
/// checked after the update.
#[derive(Default)]
pub(crate) struct CallbackError {
    first: Cell<Option<(&'static str, u32)>>,
    has_panicked: Cell<bool>,
}

impl CallbackError {
    pub fn record(&self, name: &'static str, value: u32) {
        self.first.set(self.first.get().or(Some((name, value))));
    }

    /// Runs a function that the host calls back into. A panic can't unwind through the host, so it is kept for `check`.
    pub fn catching<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| self.has_panicked.set(true)).unwrap_or_default()
    }

    pub fn check(&self) -> Outcome {
        if self.has_panicked.get() {
            return Err(panicked());
        }
        let Some((name, value)) = self.first.get() else { return Ok(()) };
        Err(Failure(ClamberStatus::BadAnswer, format!("`{name}` returned {value}, which it may not")))
    }
}

fn panicked() -> Failure {
    Failure(ClamberStatus::Internal, "clamber panicked; please report it".into())
}

pub(crate) fn bad_value(message: impl ToString) -> Failure {
    Failure(ClamberStatus::BadValue, message.to_string())
}

/// `options[number]`, or an error that names `field`.
pub(crate) fn from_code<T: Copy>(field: &str, number: u32, options: &[T]) -> Outcome<T> {
    let refuse = || bad_value(format_args!("`{field}` is {number}, but must be from 0 to {}", options.len() - 1));
    options.get(number as usize).copied().ok_or_else(refuse)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn guarded(work: impl FnOnce() -> Outcome) -> ClamberStatus {
    let Err(Failure(status, message)) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(panicked())) else {
        return ClamberStatus::Ok;
    };
    // This fails only while the thread's locals are being destroyed.
    let _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn clamber_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(guarded(|| panic!("on purpose")), ClamberStatus::Internal);
    let error = CallbackError::default();
    assert_eq!(error.catching::<u32>(|| panic!("in a callback")), 0);
    assert_eq!(guarded(|| error.check()), ClamberStatus::Internal);
}
