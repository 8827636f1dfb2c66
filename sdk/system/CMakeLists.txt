davit_library(system SOURCES address.cpp channel.cpp files.cpp memory.cpp process.cpp PUBLIC davit_error)
