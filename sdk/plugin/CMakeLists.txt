add_library(davit_plugin_api INTERFACE)
target_include_directories(davit_plugin_api INTERFACE include)

add_executable(davit-worker worker/main.cpp worker/calls.cpp)
target_link_libraries(davit-worker PRIVATE davit_plugin_api davit_system davit_wire ${CMAKE_DL_LIBS})
