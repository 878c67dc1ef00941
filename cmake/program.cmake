# The riposte program: a plain client of the library's public header.
pkg_check_modules(PROGRAM_LIBS REQUIRED IMPORTED_TARGET popt libedit)

file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(riposte ${program_sources})
target_link_libraries(riposte PRIVATE riposte_server riposte_static PkgConfig::PROGRAM_LIBS)
