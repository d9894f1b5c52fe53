//! How the command ends: statuses and signals.

use std::fmt;
use std::process::ExitCode;

use crate::{console, cure};

const FAILED: u8 = 1;
const MISUSED: u8 = 2;
/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// A mistake in the command line that clap cannot see, which ends with the status of those it can.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// Tells of a failure, and gives the exit status.
pub fn status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    console::note(format_args!("error: {}", message(&error)));
    ExitCode::from(if error.is::<Usage>() { MISUSED } else { FAILED })
}

/// The causes of a failure, and the flag that would cure it.
pub fn message(error: &anyhow::Error) -> String {
    let cure = cure::of_error(error).map(|cure| format!("; {cure}")).unwrap_or_default();
    format!("{error:#}{cure}")
}

/// Sees that no signal that can be caught leaves a draft behind. Call it before starting threads.
pub fn handle_signals() {
    // Blocked, a file-size limit fails the write, as a full disk does, and does not kill us.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    #[cfg(unix)]
    catch_aborts();
    // Without the handler, outputs are still whole or absent, so the work can go on.
    let _ = ctrlc::set_handler(|| {
        brisance_host::write::abandon_files();
        std::process::exit(INTERRUPTED);
    });
}

/// Rust aborts when memory is refused, and has no stable hook for it. This makes that an ordinary
/// failure. Any other abort goes on, without its drafts.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe library runs code within an abort")]
fn catch_aborts() {
    use std::io::Write;

    use nix::errno::Errno;
    use nix::sys::signal::{SigHandler, Signal, signal};

    extern "C" fn on_abort(_: std::ffi::c_int) {
        let is_out_of_memory = Errno::last() == Errno::ENOMEM;
        // Ends the process if this very thread holds the lock on the drafts.
        nix::unistd::alarm::set(30);
        brisance_host::write::abandon_files();
        if is_out_of_memory {
            let message =
                b"error: there is not enough memory; use fewer cells or a simpler model\n";
            let _ = std::io::stderr().write_all(message);
            std::process::exit(FAILED.into());
        }
    }
    // SAFETY: a thread raises this signal on itself by calling `abort`, so the handler runs as an
    // ordinary call from there. If it is sent from outside, it may find a lock held, and then
    // the alarm ends the process.
    let _ = unsafe { signal(Signal::SIGABRT, SigHandler::Handler(on_abort)) };
}
