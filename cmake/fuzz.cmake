# tests/fuzz/fuzz_NAME.c is a libFuzzer target. In a build whose RIPOSTE_SANITIZE has
# fuzzer-no-link, tests/fuzz/run fuzzes it. In any build it is a test, which replays
# tests/fuzz/inputs/NAME: the seeds, and every input that once found a fault.
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)
foreach(source ${fuzz_sources})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE fuzz_ tests/fuzz/inputs/ folder ${name})
  file(GLOB inputs CONFIGURE_DEPENDS ${folder}/*)
  add_executable(${name} ${source} tests/fuzz/target.c)
  target_link_libraries(${name} test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  if(RIPOSTE_SANITIZE MATCHES fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${name} PRIVATE tests/fuzz/replay.c)
  endif()
  add_test(NAME ${name} COMMAND ${name} ${inputs} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

list(FILTER program_sources EXCLUDE REGEX "/main.c$")
target_sources(fuzz_request PRIVATE ${program_sources})
target_link_libraries(fuzz_request riposte_server PkgConfig::PROGRAM_LIBS ${CMAKE_DL_LIBS})
target_sources(fuzz_model PRIVATE tests/fuzz/damage.c)

# Clang takes an empty array's NULL + 0 for an overflow, and cannot vectorise instrumented loops.
if(RIPOSTE_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  target_compile_options(riposte_static PUBLIC -fno-sanitize=pointer-overflow -Wno-pass-failed)
endif()
# The kernels' paths do not depend on their values, and tracing them is slow.
if(RIPOSTE_SANITIZE MATCHES fuzzer)
  foreach(set ${kernel_sets})
    target_compile_options(kernels_${set} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
