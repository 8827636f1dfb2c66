find_package(Eigen3 REQUIRED NO_MODULE)

davit_library(fram
  SOURCES deltacon.cpp detector.cpp explain.cpp model.cpp norms.cpp profile.cpp summary.cpp
  PUBLIC davit_error
  PRIVATE davit_schemas Eigen3::Eigen nlohmann_json::nlohmann_json pugixml::pugixml)
