# A release is built for size, but for the files where drawing spends its time, and those that a
# usual compilation to GLSL runs.  Even code that runs once counts: the processor has seldom seen it
# lately, so each jump that it takes costs some ten nanoseconds.

# Globs under src/.
set(vectorized
    exec/interp/execute_avx2.c exec/interp/general.c exec/raster/deferred.c exec/raster/feed.c
    exec/raster/interpolate.c exec/raster/quads.c exec/raster/shape.c exec/raster/stream.c
    exec/raster/topology.c)
set(drawing
    exec/lanes/build.c exec/lanes/finish.c exec/lanes/fold.c exec/lanes/program.c
    exec/interp/*.c exec/pipeline/convert.c exec/pipeline/device.c exec/pipeline/variant.c
    exec/raster/bins.c exec/raster/clip.c exec/raster/tessellate.c)
set(compiling
    base/arena.c base/array.c base/encoding.c base/float_mode.c base/guard.c base/heads.c
    base/heap.c base/name.c base/number.c base/source.c base/table.c base/text.c
    lang/builtin.c lang/builtin_lookup.c lang/builtin_rules.c lang/builtin_table.c
    lang/builtin_variable.c lang/conversion.c lang/dialect.c lang/eval.c lang/location.c lang/op.c
    lang/type.c
    front/feature.c front/front.c front/keyword.c front/check/access.c front/check/builtin_call.c
    front/check/call.c front/check/checker.c front/check/constructor.c front/check/cursor.c
    front/check/expr.c front/check/function.c front/check/interface.c front/check/layout_rules.c
    front/check/operator.c front/check/parse_decl.c front/check/parse_expr.c
    front/check/parse_qualifier.c front/check/parse_stmt.c front/check/parse_type.c
    front/check/place.c front/check/qualifier_rules.c front/check/recursion.c
    front/check/redeclare.c front/check/scope.c front/check/type_rules.c front/check/variable.c
    front/preprocess/directive.c front/preprocess/expand.c front/preprocess/expression.c
    front/preprocess/include.c front/preprocess/lexer.c front/preprocess/literal.c
    front/preprocess/macro.c front/preprocess/preprocess.c front/preprocess/version.c
    link/calls.c link/link.c link/sizes.c
    ir/builder.c ir/control.c ir/fold.c ir/fold_*.c ir/module.c ir/precise.c ir/rebuild.c
    lower/call.c lower/constructor.c lower/expression.c lower/loop_shape.c lower/lower.c
    lower/statement.c
    opt/balance.c opt/cells.c opt/chains.c opt/compact.c opt/count_loops.c opt/dead_stores.c
    opt/flatten.c opt/hoist.c opt/inline.c opt/liveness.c opt/loop_constants.c opt/motion.c
    opt/promote.c opt/rearrange.c opt/schedule.c opt/shield.c opt/simplify.c opt/single_exit.c
    opt/sink.c opt/unroll.c
    emit/assignment.c emit/body.c emit/inlining.c emit/locals.c emit/namer.c emit/nesting.c
    emit/precision.c emit/printer.c emit/statements.c emit/survey.c emit/glsl/array_copy.c
    emit/glsl/declaration.c emit/glsl/expression.c emit/glsl/glsl.c emit/glsl/hidden.c
    emit/glsl/literal.c emit/glsl/names.c emit/glsl/statement.c
    api/compile.c api/emit.c api/program.c api/settings.c api/steps.c)

include(CheckCCompilerFlag)
check_c_compiler_flag(-Oz SHALE_HAS_OZ)
if(SHALE_HAS_OZ)
  set(for_size -Oz)
else()
  set(for_size -Os)
endif()
set(for_speed "")

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # These passes add code even when gcc is asked for size.
  list(APPEND for_size -fno-gcse -fno-move-loop-invariants -fno-optimize-sibling-calls
       -fno-thread-jumps -fno-tree-loop-im -fno-tree-sra -fno-tree-pre -fno-tree-sink
       -fno-shrink-wrap -fno-caller-saves)
  # Padding code gains nothing where it seldom loops.
  list(APPEND for_speed -fno-align-functions -fno-align-jumps)
  # Nor does a section of its own for what is seldom run, and the jumps to it are longer.
  list(APPEND for_speed -fno-reorder-blocks-and-partition)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|i.86")
    list(APPEND library_flags -malign-data=abi)
    # x86's string instructions are short, but slow for a few bytes.
    list(APPEND for_speed -mstringop-strategy=libcall)
  endif()
endif()

foreach(group vectorized drawing compiling)
  list(TRANSFORM ${group} PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB ${group} ${${group}})
endforeach()
list(REMOVE_ITEM drawing ${vectorized})
set(cold ${library_sources})
list(REMOVE_ITEM cold ${vectorized} ${drawing} ${compiling})
set_property(SOURCE ${vectorized} APPEND PROPERTY COMPILE_OPTIONS -O3 ${for_speed})
set_property(SOURCE ${drawing} APPEND PROPERTY COMPILE_OPTIONS -O2 ${for_speed})
set(compiling_flags -O2 ${for_speed} -fno-tree-vectorize)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  # Most calls of libc move a few bytes, so the jump through a stub is a good part of them.
  list(APPEND compiling_flags -fno-plt)
endif()
set_property(SOURCE ${compiling} APPEND PROPERTY COMPILE_OPTIONS ${compiling_flags})
set_property(SOURCE ${cold} APPEND PROPERTY COMPILE_OPTIONS ${for_size})

# The training runs what it builds, and names its files by options that came with gcc 11.
if(SHALE_TRAIN AND NOT CMAKE_CROSSCOMPILING AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF
   AND CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 11)
  set(trained_sources ${compiling})

  # With those counts, gcc knows which calls between files are worth inlining.  That takes many
  # seconds a link, so only the shared libraries ask for it; the rest link the objects' plain code.
  set_property(SOURCE ${cold} APPEND PROPERTY COMPILE_OPTIONS -flto -ffat-lto-objects)
  set(plain_code -fno-lto)
  set(whole_program -flto -flto-partition=one -fprofile-reorder-functions
      --param=hot-bb-count-ws-permille=999)
  set(is_shared $<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>)
  add_link_options("$<IF:${is_shared},${whole_program},${plain_code}>")
endif()

# C needs no tables to unwind, and a debugger gets its own from -g; only Windows' longjmp reads
# them.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  list(APPEND library_flags -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections)
  # A library calls its own functions directly, with no stub and no relocation.
  add_link_options(LINKER:--gc-sections LINKER:-Bsymbolic-functions)
endif()
