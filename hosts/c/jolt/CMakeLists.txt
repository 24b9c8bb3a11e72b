# Configure it as Distribution: Jolt's target then gives the defines that its library was built with.
cmake_minimum_required(VERSION 3.20)
project(clamber_jolt CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_DISTRIBUTION "-O3")
find_package(Jolt REQUIRED)

add_library(adapter STATIC jolt_adapter.cpp jolt_scene.cpp)
target_include_directories(adapter PUBLIC ../include)
target_compile_options(adapter PUBLIC -fno-rtti -Wall -Wextra -Werror)
target_link_libraries(adapter PUBLIC Jolt::Jolt)

add_library(peer SHARED peer.cpp)
target_link_libraries(peer PRIVATE adapter)

add_executable(conformance conformance.cpp)
target_link_libraries(conformance PRIVATE adapter ${CLAMBER_LIBRARY} ${CMAKE_DL_LIBS})
