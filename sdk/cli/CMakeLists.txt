find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

add_executable(davit
  check_text.cpp commands.cpp console.cpp debrief_text.cpp decision_text.cpp demo.cpp feed.cpp
  keys.cpp list_text.cpp live_demo.cpp main.cpp outlet.cpp quantity.cpp replay.cpp serve.cpp
  station_text.cpp users.cpp wiring_arguments.cpp)
target_link_libraries(davit PRIVATE
  davit_capture davit_debrief davit_feeds davit_hub davit_records CLI11::CLI11 spdlog::spdlog)
target_compile_definitions(davit PRIVATE DAVIT_VERSION="${PROJECT_VERSION}")
