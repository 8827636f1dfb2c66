davit_library(telemetry
  SOURCES chart.cpp compare.cpp geometry.cpp json_reader.cpp json_writer.cpp lines.cpp log.cpp
          mistakes.cpp scenario.cpp scene.cpp schema.cpp screen.cpp track.cpp
  PUBLIC davit_wire davit_error davit_settings
  PRIVATE  davit_system simdjson::simdjson nlohmann_json::nlohmann_json)
