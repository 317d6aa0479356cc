# The flags that keep results the same, and code correct, with each compiler and processor.

include(CheckCSourceCompiles)

# Contraction would let the host compiler change the bits of folded and interpreted arithmetic.
add_compile_options(-ffp-contract=off -fno-math-errno)

# So would the x87's excess precision.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  check_c_source_compiles("int main(void) { return __i386__; }" SHALE_IS_32_BIT_X86)
  if(SHALE_IS_32_BIT_X86)
    add_compile_options(-msse2 -mfpmath=sse -Wno-psabi)
    # For objcopy.  The linker keeps one copy of a grouped section, and a name made local in another
    # is then lost, as those of the thunks that read the program counter would be.
    set(ungroup_flags --remove-section=.group)
  endif()
endif()

if(MINGW)
  # Its isnan() and the like convert their argument to each type.
  add_compile_options(-Wno-float-conversion)
  # The DLLs then need no others than Windows's own.
  add_link_options(-static)
  # gcc spills AVX registers as if Windows aligned the stack to 32 bytes.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()
