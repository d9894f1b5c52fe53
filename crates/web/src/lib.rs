//! What the three WebAssembly modules of the npm package share.
//!
//! A module has one way in. JavaScript writes a [`Request`] where `reserve` says, calls `answer`,
//! and copies the [`Reply`] out, so it never holds a view of memory that may move or be freed.
//! `lib/wasm/message.ts` is the other side.
//!
//! A message is a run of entries: a [`Kind`] in a byte, a name after its length in a byte, and a
//! value after its length in four.

mod drawing;
pub mod fracture;
mod handles;
pub mod mesh;
pub mod options;
mod reply;
mod request;

use std::cell::RefCell;
use std::fmt::Display;

pub use drawing::Drawing;
pub use handles::Handles;
pub use reply::Reply;
pub use request::Request;

/// What a value's bytes are. Numbers are little-endian, as WebAssembly is.
#[derive(Clone, Copy)]
enum Kind {
    Number,
    Text,
    Flag,
    Bytes,
    Floats,
    Words,
    /// An ordinary array of JavaScript's.
    Numbers,
    Record,
    List,
}

/// The message of an exception. A boxed error would link the `Debug` of every error too.
pub struct Fault(String);

impl<E: Display> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// A value, or what JavaScript will throw.
pub type Result<T> = std::result::Result<T, Fault>;

thread_local! {
    /// The request, and then its reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request, and gives its address.
pub fn reserve(bytes: usize) -> *mut u8 {
    MESSAGE.take();
    MESSAGE.set(vec![0; bytes]);
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

/// Has `run` do the task that the request names, and gives the address of one entry: the reply's
/// record, or the text of a fault.
pub fn answer(run: impl FnOnce(&str, Request<'_>, &mut Reply) -> Result<()>) -> *const u8 {
    let message = MESSAGE.take();
    let mut request = Request::new(&message);
    let mut reply = Reply::default();
    let outcome =
        reply.record("", |reply| run(request.text("task")?.unwrap_or_default(), request, reply));
    if let Err(Fault(text)) = outcome {
        reply = Reply::default();
        reply.text("", &text);
    }
    MESSAGE.set(reply.into_bytes());
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// Makes a program a module whose tasks `$run` does, on one `$state`.
#[macro_export]
macro_rules! module {
    ($run:path, $state:ty) => {
        #[allow(unsafe_code, reason = "JavaScript finds it by its name")]
        #[unsafe(no_mangle)]
        extern "C" fn reserve(bytes: usize) -> *mut u8 {
            $crate::reserve(bytes)
        }

        #[allow(unsafe_code, reason = "JavaScript finds it by its name")]
        #[unsafe(no_mangle)]
        extern "C" fn answer() -> *const u8 {
            thread_local!(static STATE: std::cell::RefCell<$state> = Default::default());
            STATE.with_borrow_mut(|state| {
                $crate::answer(|task, request, reply| $run(state, task, request, reply))
            })
        }

        #[cfg(not(target_family = "wasm"))]
        fn main() {
            eprintln!("this is a module of the npm package: `cargo xtask web` builds it");
        }
    };
}
