add_library(davit_capture SHARED
  api.cpp backlog.cpp courier.cpp destination.cpp link.cpp ring.cpp sender.cpp spool.cpp system.cpp)
target_include_directories(davit_capture PUBLIC include)
target_link_libraries(davit_capture PRIVATE davit_wire PkgConfig::zmq Threads::Threads)
target_compile_definitions(davit_capture PRIVATE DAVIT_BUILDING_CAPTURE)
target_link_options(davit_capture PRIVATE -Wl,--exclude-libs,ALL)
set_target_properties(davit_capture PROPERTIES SOVERSION 0)

foreach(binding python/davit_capture.py csharp/DavitCapture.cs)
  configure_file(${binding} ${PROJECT_BINARY_DIR}/share/davit/${binding} COPYONLY)
endforeach()
