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

# Systems are weak symbols in src/agent/systems.c: pull in those that exist.
foreach(source ${library_sources})
  file(STRINGS ${source} definitions REGEX "^const rp_system rp_[a-z_]+_system =")
  string(REGEX MATCHALL "rp_[a-z_]+_system" systems "${definitions}")
  foreach(system ${systems})
    target_link_options(riposte_static INTERFACE -Wl,-u,${system})
  endforeach()
endforeach()
