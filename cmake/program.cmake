# The riposte program: a plain client of the library's public header.
pkg_check_modules(PROGRAM_LIBS REQUIRED IMPORTED_TARGET popt libedit)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(riposte ${program_sources})
target_compile_options(riposte PRIVATE -ffunction-sections)
target_link_options(riposte PRIVATE -Wl,--gc-sections)
if(TARGET riposte_server)
  target_link_libraries(riposte PRIVATE riposte_server)
endif()
target_link_libraries(riposte PRIVATE riposte_static PkgConfig::PROGRAM_LIBS)

# Systems that are weak symbols in src/agent would not be pulled out of the archive.
target_link_options(riposte PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:riposte_static>,--no-whole-archive")
