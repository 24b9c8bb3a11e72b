cmake_minimum_required(VERSION 3.20)
project(roof C)
find_package(clamber REQUIRED)

foreach(kind static shared)
  add_executable(roof_${kind} roof.c)
  target_compile_options(roof_${kind} PRIVATE -Wall -Wextra -Werror)
  target_link_libraries(roof_${kind} PRIVATE clamber::${kind})
endforeach()
