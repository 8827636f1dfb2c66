davit_plugin(anomaly SOURCES plugin.cpp PRIVATE davit_fram nlohmann_json::nlohmann_json)
