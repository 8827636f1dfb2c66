davit_library(wire SOURCES check.cpp frame.cpp instant.cpp key.cpp records.cpp PUBLIC davit_schemas)
