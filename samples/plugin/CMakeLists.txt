cmake_minimum_required(VERSION 3.20)
project(Docking LANGUAGES CXX)

find_package(Davit REQUIRED)

add_library(docking MODULE docking.cpp)
target_link_libraries(docking PRIVATE Davit::plugin)
set_target_properties(docking PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
