davit_library(system SOURCES channel.cpp files.cpp process.cpp PUBLIC davit_error)
