//! LLVM 14's bitcode writer, which is the last to read DXIL's typed pointers.

use std::ffi::{c_char, c_int, c_void};

use libloading::Library;

type Opaque = *mut c_void;

pub struct Llvm(Library);

impl Llvm {
    pub fn load() -> Self {
        // SAFETY: loading LLVM runs only its own initialisers.
        Self(unsafe { Library::new("libLLVM-14.so.1") }.expect("libllvm14 is not installed"))
    }

    /// # Safety
    /// `F` must be the type of the C function `name`.
    unsafe fn function<F: Copy>(&self, name: &str) -> F {
        *unsafe { self.0.get::<F>(name.as_bytes()) }.unwrap()
    }

    /// Reads bitcode, and gives a closure that writes it again. The module lives as long as the process.
    pub fn writer(&self, bitcode: &[u8]) -> impl FnMut() + use<> {
        // SAFETY: the types are those of `llvm-c`, LLVM copies the bytes, and each buffer is disposed of once.
        unsafe {
            let copy: extern "C" fn(*const u8, usize, *const c_char) -> Opaque =
                self.function("LLVMCreateMemoryBufferWithMemoryRangeCopy");
            let context: extern "C" fn() -> Opaque = self.function("LLVMContextCreate");
            let parse: extern "C" fn(Opaque, Opaque, *mut Opaque) -> c_int =
                self.function("LLVMParseBitcodeInContext2");
            let write: extern "C" fn(Opaque) -> Opaque = self.function("LLVMWriteBitcodeToMemoryBuffer");
            let dispose: extern "C" fn(Opaque) = self.function("LLVMDisposeMemoryBuffer");
            let mut module = std::ptr::null_mut();
            assert_eq!(
                parse(context(), copy(bitcode.as_ptr(), bitcode.len(), c"".as_ptr()), &mut module),
                0,
                "LLVM cannot read it"
            );
            move || dispose(write(module))
        }
    }
}
