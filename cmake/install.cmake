# The shared library, what `make install` installs, and the .deb.
include(CMakePackageConfigHelpers)

# The static library's objects are position-independent, so nothing is compiled twice.
set(exports ${PROJECT_SOURCE_DIR}/packaging/exports.map)
file(CONFIGURE OUTPUT shared.c CONTENT "#include \"riposte.h\"\n")
add_library(riposte_shared SHARED ${PROJECT_BINARY_DIR}/shared.c)
target_link_libraries(riposte_shared PRIVATE riposte_static)
target_link_options(riposte_shared PRIVATE
  "LINKER:--whole-archive,$<TARGET_FILE:riposte_static>,--no-whole-archive"
  "LINKER:--version-script=${exports},--as-needed")
target_include_directories(riposte_shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(riposte_shared PROPERTIES
  OUTPUT_NAME riposte EXPORT_NAME riposte LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_custom_command(OUTPUT riposte.1.gz DEPENDS riposte packaging/manual.sh VERBATIM
  COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/manual.sh $<TARGET_FILE:riposte> > riposte.1
  COMMAND gzip -9nf riposte.1)
add_custom_target(product DEPENDS riposte riposte_shared riposte.1.gz)

# Only so that editors and clang-tidy know how the examples are compiled.
add_library(examples OBJECT EXCLUDE_FROM_ALL examples/train.c examples/suggest.c)
target_include_directories(examples PRIVATE include)

# Both package files find the prefix from their own place, so an installation can be moved.
file(RELATIVE_PATH prefix_from_pkgconfig /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
configure_file(packaging/riposte.pc.in riposte.pc @ONLY)
write_basic_package_version_file(riposte-config-version.cmake COMPATIBILITY SameMinorVersion)

set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # installing needs the target `product`, not the tests
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/riposte)
install(TARGETS riposte)
install(TARGETS riposte_shared EXPORT riposte-config)
install(EXPORT riposte-config NAMESPACE riposte:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/riposte-config-version.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/riposte.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/riposte.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME riposte
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/riposte.service DESTINATION lib/systemd/system)
install(FILES sample/README.md sample/help-desk.csv sample/orders.jsonl sample/questions.txt
        DESTINATION ${CMAKE_INSTALL_DATADIR}/riposte/sample)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(FILES LICENSE RENAME copyright TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Riposte project" CACHE STRING "The .deb's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A program, an HTTP server and a C library that learn from past chats or tickets,
on a CPU, and then suggest replies, make tool calls or hand a turn to a person.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS wordnet-base) # METEOR's synonyms
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
