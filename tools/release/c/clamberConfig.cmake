# Gives the targets `clamber::static` and `clamber::shared`.
if(TARGET clamber::static)
  return()
endif()
get_filename_component(_clamber "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(clamber::static STATIC IMPORTED)
add_library(clamber::shared SHARED IMPORTED)
set_target_properties(clamber::static clamber::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_clamber}/include")
set_target_properties(clamber::static PROPERTIES
  IMPORTED_LOCATION "${_clamber}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}clamber_c${CMAKE_STATIC_LIBRARY_SUFFIX}")

# The static library needs what Rust's standard library does.
if(WIN32)
  target_link_libraries(clamber::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
  set_target_properties(clamber::shared PROPERTIES
    IMPORTED_LOCATION "${_clamber}/lib/clamber_c.dll"
    IMPORTED_IMPLIB "${_clamber}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}clamber_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
else()
  find_package(Threads REQUIRED)
  target_link_libraries(clamber::static INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})
  set_target_properties(clamber::shared PROPERTIES
    IMPORTED_LOCATION "${_clamber}/lib/libclamber_c${CMAKE_SHARED_LIBRARY_SUFFIX}"
    IMPORTED_NO_SONAME TRUE)
endif()
unset(_clamber)
