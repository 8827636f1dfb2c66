davit_library(records
  SOURCES activities.cpp consignment.cpp outcomes.cpp telemetry.cpp
  PUBLIC davit_pipeline davit_table
  PRIVATE nlohmann_json::nlohmann_json)
