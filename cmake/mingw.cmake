# A toolchain for 64-bit Windows, with MinGW-w64.  Only the libraries build: commands need POSIX.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)
