//! Calls the self-test of the sealed C library, which the host adds to the link.
#![no_std]
#![no_main]

board::entry!(main);

unsafe extern "C" {
    fn brisance_self_test(workspace: *mut u8, bytes: usize, error: *mut ()) -> i32;
}

fn main(board: board::Board) -> Result<(), i32> {
    let (workspace, bytes) = (board.memory.as_mut_ptr(), board.memory.len());
    // SAFETY: the workspace is ours, and the error may be null.
    let test = || unsafe { brisance_self_test(workspace, bytes, core::ptr::null_mut()) };
    let (status, work) = board::count(test);
    defmt::info!("status={=i32} {=istr}={=u64}", status, board::unit(), work);
    if status == 0 { Ok(()) } else { Err(status) }
}
