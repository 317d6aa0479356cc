# A toolchain for AArch64 Linux, with clang and lld.  CMAKE_SYSROOT names the folder that holds the
# target's libraries; scripts/test-aarch64 makes one from Debian's packages.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
# Not a linker flag, since the static library's partial link takes only the compiler's flags.
set(CMAKE_C_FLAGS_INIT "-fuse-ld=lld -Qunused-arguments")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${CMAKE_SYSROOT})

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(SHALE_LLVM_CONFIG ${CMAKE_SYSROOT}/usr/bin/llvm-config CACHE FILEPATH "The target's own")
