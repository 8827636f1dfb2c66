# The simulators link the capture SDK and nothing else of Davit's, as an integrator's would.
add_library(sample_simulation STATIC simulation/options.cpp simulation/session.cpp)
target_include_directories(sample_simulation PUBLIC simulation)
target_link_libraries(sample_simulation PUBLIC davit_capture)

add_executable(davit-lifeboat-sim lifeboat/coxswain.cpp lifeboat/main.cpp lifeboat/world.cpp)
add_executable(davit-ice-sim ice/main.cpp ice/officer.cpp ice/world.cpp)
target_link_libraries(davit-lifeboat-sim PRIVATE sample_simulation)
target_link_libraries(davit-ice-sim PRIVATE sample_simulation)

add_executable(davit-publish-c publishers/publish.c)
add_executable(davit-publish-cpp publishers/publish.cpp)
target_link_libraries(davit-publish-c PRIVATE davit_capture)
target_link_libraries(davit-publish-cpp PRIVATE davit_capture)

# plugin/ is a project of its own. It is compiled here too, for the warnings and the linters.
add_library(sample_plugin OBJECT plugin/docking.cpp)
target_link_libraries(sample_plugin PRIVATE davit_plugin_api davit_schemas)

configure_file(lifeboat/sample-lifeboat.toml
  ${PROJECT_BINARY_DIR}/share/davit/scenarios/sample-lifeboat.toml COPYONLY)
