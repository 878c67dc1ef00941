cmake_minimum_required(VERSION 3.18)
project(riposte_examples C)

find_package(riposte 0.1 REQUIRED)
foreach(example train suggest)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} riposte::riposte)
endforeach()
