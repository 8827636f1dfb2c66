davit_library(settings SOURCES settings.cpp PUBLIC davit_error PRIVATE tomlplusplus::tomlplusplus)
