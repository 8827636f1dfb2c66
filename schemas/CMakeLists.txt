find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(folder ${generated}/davit/schemas)
set(telemetry_flags --bfbs-gen-embed --bfbs-builtins --schema --binary)
set(worker_flags --gen-object-api)
foreach(schema telemetry wire worker profile)
  add_custom_command(
    OUTPUT ${folder}/${schema}_generated.h
    COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums ${${schema}_flags} -o ${folder}
            ${CMAKE_CURRENT_SOURCE_DIR}/${schema}.fbs
    DEPENDS ${schema}.fbs)
  list(APPEND headers ${folder}/${schema}_generated.h)
endforeach()

add_library(davit_schemas INTERFACE ${headers})
target_include_directories(davit_schemas SYSTEM INTERFACE ${generated} ${FLATBUFFERS_INCLUDE})
