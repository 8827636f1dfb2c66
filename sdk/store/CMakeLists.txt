find_package(SQLite3 REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libzstd libsodium)

davit_library(store
  SOURCES accounts.cpp chunks.cpp columns.cpp compaction.cpp decisions.cpp differences.cpp
          evidence.cpp jobs.cpp keys.cpp names.cpp queries.cpp
          recordings.cpp rules.cpp scores.cpp search.cpp sources.cpp sqlite.cpp stations.cpp
          store.cpp trainees.cpp
  PUBLIC davit_system davit_telemetry
  PRIVATE SQLite::SQLite3 PkgConfig::codecs)

file(GLOB migrations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/migrations/*.sql)
davit_embed(davit_store migrations ${migrations})
