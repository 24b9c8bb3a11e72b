# Configure it as Distribution: Jolt's target then gives the defines that its library was built with.
cmake_minimum_required(VERSION 3.20)
project(clamber_jolt CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_DISTRIBUTION "-O3")
find_package(Jolt REQUIRED)

add_library(adapter STATIC jolt_adapter.cpp jolt_gather.cpp jolt_scene.cpp)
target_include_directories(adapter PUBLIC ../include)
target_compile_options(adapter PUBLIC -fno-rtti -Wall -Wextra -Werror)
target_link_libraries(adapter PUBLIC Jolt::Jolt)

add_library(peer SHARED peer.cpp)
target_link_libraries(peer PRIVATE adapter)

foreach(program conformance habits mass compare)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE adapter ${CLAMBER_LIBRARY} ${CMAKE_DL_LIBS})
endforeach()

# It is compiled and not linked, as the packaged Jolt has single precision.
add_library(double_precision OBJECT jolt_adapter.cpp jolt_gather.cpp)
target_compile_definitions(double_precision PRIVATE JPH_DOUBLE_PRECISION)
target_link_libraries(double_precision PRIVATE adapter)
