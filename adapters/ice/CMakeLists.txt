pkg_check_modules(clipper REQUIRED IMPORTED_TARGET polyclipping)

davit_plugin(ice
  SOURCES activities.cpp plugin.cpp rules.cpp zone.cpp
  PRIVATE davit_fram davit_settings davit_telemetry PkgConfig::clipper
  RULES ice.toml ice.xfmv)
