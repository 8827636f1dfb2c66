# `cmake --install`: the programs, and the SDK as the CMake package Davit.
install(TARGETS davit davit-worker davit-ice-sim davit-lifeboat-sim davit_capture
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS anomaly_plugin competence_plugin ice_plugin lifeboat_plugin DESTINATION lib/davit)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/davit DESTINATION share PATTERN __pycache__ EXCLUDE)
install(DIRECTORY samples/feeds samples/plugin samples/publishers DESTINATION share/davit/samples)

install(DIRECTORY sdk/capture/include/ sdk/plugin/include/ DESTINATION include)
install(FILES schemas/telemetry.fbs
              ${PROJECT_BINARY_DIR}/schemas/generated/davit/schemas/telemetry_generated.h
  DESTINATION include/davit/schemas)
install(FILES sdk/DavitConfig.cmake DESTINATION lib/cmake/Davit)
