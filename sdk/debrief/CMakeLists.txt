davit_library(debrief
  SOURCES near_matches.cpp views.cpp
  PUBLIC davit_pipeline nlohmann_json::nlohmann_json)
