davit_library(records
  SOURCES activities.cpp class_list.cpp consignment.cpp outcomes.cpp scenarios.cpp stations.cpp
          telemetry.cpp
  PUBLIC davit_pipeline davit_table
  PRIVATE nlohmann_json::nlohmann_json)
