//! What only the operating system can do.

use std::{ffi::c_void, ptr::NonNull, sync::Once};

use super::{HResult, Status};

#[cfg_attr(windows, link(name = "ole32"))]
unsafe extern "system" {
    #[cfg_attr(not(windows), link_name = "malloc")]
    safe fn CoTaskMemAlloc(size: usize) -> *mut c_void;
}

/// Memory that the caller frees with `CoTaskMemFree`, which outside Windows is `free`.
#[repr(transparent)]
pub struct TaskMemory<T>(NonNull<T>);

impl<T: Copy> TaskMemory<T> {
    pub fn copy_of(items: &[T]) -> Status<Self> {
        let start = NonNull::new(CoTaskMemAlloc(size_of_val(items))).ok_or(HResult::OUT_OF_MEMORY)?.cast::<T>();
        // SAFETY: the memory is new, has this size, and is aligned for any scalar.
        unsafe { start.as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        Ok(Self(start))
    }
}

/// Text in one of the system's code pages, of which zero is its own.
#[cfg(windows)]
pub fn from_code_page(bytes: &[u8], page: u32) -> Status<String> {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn MultiByteToWideChar(page: u32, flags: u32, bytes: *const u8, count: i32, wide: *mut u16, room: i32) -> i32;
    }
    let count = i32::try_from(bytes.len()).map_err(|_| HResult::OVERFLOW)?;
    let mut wide = vec![0; bytes.len()];
    // SAFETY: both buffers have `count` elements.
    let length = unsafe { MultiByteToWideChar(page, 0, bytes.as_ptr(), count, wide.as_mut_ptr(), count) };
    if length == 0 && count > 0 {
        return Err(std::io::Error::last_os_error().into());
    }
    Ok(String::from_utf16_lossy(&wide[..length as usize]))
}

/// The system's own code page is UTF-8, and it has no other.
#[cfg(not(windows))]
pub fn from_code_page(bytes: &[u8], page: u32) -> Status<String> {
    HResult::ENCODING_FAILED.unless(page == 0)?;
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

/// Keeps the library loaded until the process ends. Some clients load it anew for each shader, and would otherwise
/// lose its tables and its warm compilers each time.
pub fn stay_loaded() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| pin_library_at((&raw const ONCE).cast()));
}

#[cfg(windows)]
fn pin_library_at(address: *const c_void) {
    const PIN_FROM_ADDRESS: u32 = 1 | 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, library: &mut usize) -> i32;
    }
    // SAFETY: with these flags, the address is only looked up.
    unsafe { GetModuleHandleExW(PIN_FROM_ADDRESS, address, &mut 0) };
}

#[cfg(not(windows))]
fn pin_library_at(address: *const c_void) {
    const LAZILY: i32 = 1;
    unsafe extern "C" {
        /// Of the four pointers, the first is the library's path.
        fn dladdr(address: *const c_void, found: &mut [*const c_void; 4]) -> i32;
        fn dlopen(path: *const c_void, flags: i32) -> *mut c_void;
    }
    let mut found = [std::ptr::null(); 4];
    // SAFETY: the path is that of this library, so opening it only counts a reference, which is never given up.
    unsafe {
        if dladdr(address, &mut found) != 0 {
            dlopen(found[0], LAZILY);
        }
    }
}
