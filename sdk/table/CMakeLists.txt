find_package(date REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

davit_library(table
  SOURCES dates.cpp numbers.cpp table.cpp text.cpp
  PUBLIC davit_error davit_wire
  PRIVATE davit_system date::date ${CSV_LIBRARY})
