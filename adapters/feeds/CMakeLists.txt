davit_library(feeds
  SOURCES ais.cpp decoder.cpp fixes.cpp inlet.cpp json.cpp mapper.cpp mapping.cpp nmea.cpp
          sentence.cpp track.cpp
  PUBLIC davit_system davit_table davit_telemetry
  PRIVATE nlohmann_json::nlohmann_json)
