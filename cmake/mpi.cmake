# MPI lives in a module that the program loads under mpirun, so that other runs pay nothing for it.
file(RELATIVE_PATH modules_from_program /prefix/${CMAKE_INSTALL_BINDIR}
     /prefix/${CMAKE_INSTALL_LIBDIR}/riposte)
set_source_files_properties(cli/team.c PROPERTIES
  COMPILE_DEFINITIONS MODULES_FROM_PROGRAM="${modules_from_program}")
target_link_libraries(riposte PRIVATE ${CMAKE_DL_LIBS})

if(RIPOSTE_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
  add_library(riposte-mpi MODULE mpi/team.c)
  set_target_properties(riposte-mpi PROPERTIES PREFIX "")
  target_include_directories(riposte-mpi PRIVATE include)
  target_link_libraries(riposte-mpi PRIVATE MPI::MPI_C)
  add_dependencies(riposte riposte-mpi)
  install(TARGETS riposte-mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/riposte)
endif()
