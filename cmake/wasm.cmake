# A toolchain for WebAssembly, with clang, lld and wasi-libc.  Debian's packages need no more; for
# the WASI SDK, set CMAKE_C_COMPILER and CMAKE_SYSROOT.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
if(NOT CMAKE_C_COMPILER)
  set(CMAKE_C_COMPILER clang)
endif()
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# All in every browser since Safari 16.4.
set(CMAKE_C_FLAGS_INIT "-msimd128 -msign-ext -mnontrapping-fptoint -mmutable-globals")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# No -O here: given one when it links, clang runs wasm-opt too, which web/wasm/ does for itself.
set(CMAKE_C_FLAGS_RELEASE -DNDEBUG CACHE STRING "The flags of a release build")
