# The HTTP front end of `riposte serve` and `riposte rate`, with the pages of web/ inside it.
pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

file(GLOB_RECURSE server_sources CONFIGURE_DEPENDS server/*.c)
file(GLOB web_files CONFIGURE_DEPENDS web/*)
add_library(riposte_server STATIC ${server_sources})
target_include_directories(riposte_server PUBLIC . cli)
target_link_libraries(riposte_server PUBLIC riposte_static PRIVATE PkgConfig::MICROHTTPD)
set_source_files_properties(server/http/pages.c PROPERTIES OBJECT_DEPENDS "${web_files}"
                            COMPILE_DEFINITIONS WEB_FOLDER="${PROJECT_SOURCE_DIR}/web")
