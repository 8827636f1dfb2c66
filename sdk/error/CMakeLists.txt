add_library(davit_error INTERFACE)
target_include_directories(davit_error INTERFACE include)
target_link_libraries(davit_error INTERFACE fmt::fmt)
