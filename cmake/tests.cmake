# tests/AREA/test_NAME.c is a cmocka program, linked with the other C files of its folder and of
# tests/support. tests/AREA/test_NAME.py is a unittest module that drives the program.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS tests/*/*.c)
list(FILTER support_sources EXCLUDE REGEX "/test_[^/]*$|/tests/fuzz/")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC src tests)
target_link_libraries(test_support PUBLIC riposte_static PkgConfig::CMOCKA)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} tests/*/test_*.c tests/*/test_*.py)
foreach(source ${tests})
  string(REGEX REPLACE "tests/(.*)/test_(.*)\\..*" "\\1_\\2" name ${source})
  if(source MATCHES "\\.c$")
    add_executable(test_${name} ${source})
    target_link_libraries(test_${name} test_support)
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  else()
    set(name ${name}_py)
    add_test(NAME ${name} COMMAND ${PYTHON} -B ${source} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  # Tests run side by side, so waiting threads must sleep, not spin.
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "RIPOSTE=${PROJECT_BINARY_DIR}/riposte;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support;OMP_WAIT_POLICY=passive")
endforeach()

foreach(allocator malloc calloc realloc aligned_alloc rp_pool_take json_loads json_loadb json_dumps)
  target_link_options(test_faults_allocations PRIVATE LINKER:--wrap=${allocator})
endforeach()

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_include_directories(bench_${name} PRIVATE src)
  target_link_libraries(bench_${name} riposte_static)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
endforeach()

include(cmake/fuzz.cmake)
