find_package(SQLite3 REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libzstd nettle)

davit_sources(sources *.cpp)
davit_library(store
  SOURCES ${sources}
  PUBLIC davit_system davit_telemetry
  PRIVATE SQLite::SQLite3 PkgConfig::codecs ${UNISTRING_LIBRARY})

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
davit_embed(davit_store migrations ${migrations})
