# davit_capture.dll, cross-built with MinGW by build.sh. ZeroMQ and the C++ runtime are linked in,
# so that it needs nothing beside it.
cmake_minimum_required(VERSION 3.25)
project(DavitWindows LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(root ${PROJECT_SOURCE_DIR}/../../..)
include(${root}/sdk/targets.cmake)
find_package(Threads REQUIRED)

# LIBRARIES holds ZeroMQ as built for Windows, and the header-only libraries.
add_library(PkgConfig::zmq STATIC IMPORTED)
set_target_properties(PkgConfig::zmq PROPERTIES
  IMPORTED_LOCATION ${LIBRARIES}/lib/libzmq.a
  INTERFACE_INCLUDE_DIRECTORIES ${LIBRARIES}/include
  INTERFACE_COMPILE_DEFINITIONS ZMQ_STATIC
  INTERFACE_LINK_LIBRARIES "ws2_32;iphlpapi;rpcrt4")
set(FLATBUFFERS_INCLUDE ${LIBRARIES}/include CACHE PATH "")
add_link_options(-static -s)

add_subdirectory(${root}/schemas schemas)
add_subdirectory(${root}/sdk/wire wire)
add_subdirectory(${root}/sdk/capture capture)
set_target_properties(davit_capture PROPERTIES PREFIX "")

add_executable(publish ${root}/samples/publishers/publish.c)
target_link_libraries(publish PRIVATE davit_capture)
