# Each kernels/table.c is one source, compiled for each instruction set and chosen at run time.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER kernel_sources INCLUDE REGEX "/kernels/table.c$")

set(kernel_sets portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND kernel_sets avx2 avx512)
endif()
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma)

foreach(set ${kernel_sets})
  add_library(kernels_${set} OBJECT ${kernel_sources})
  target_include_directories(kernels_${set} PRIVATE include src)
  target_compile_definitions(kernels_${set} PRIVATE RP_KERNEL_SET=${set})
  target_compile_options(kernels_${set} PRIVATE ${${set}_flags} -ffp-contract=fast)
  target_sources(riposte_static PRIVATE $<TARGET_OBJECTS:kernels_${set}>)
endforeach()
