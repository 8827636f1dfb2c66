# `cmake --install`, and the packages that `cpack` makes of it. Programs find everything beside
# themselves, so an installation may be moved.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(made ${PROJECT_BINARY_DIR}/packaging)

install(TARGETS davit_capture LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/sdk/capture/include/ ${PROJECT_SOURCE_DIR}/sdk/plugin/include/
  DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/schemas/telemetry.fbs
              ${PROJECT_BINARY_DIR}/schemas/generated/davit/schemas/telemetry_generated.h
  DESTINATION include/davit/schemas)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/davit DESTINATION share PATTERN __pycache__ EXCLUDE)
write_basic_package_version_file(${made}/DavitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${here}/DavitConfig.cmake ${made}/DavitConfigVersion.cmake DESTINATION lib/cmake/Davit)
foreach(part capture plugin)
  configure_file(${here}/davit-${part}.pc.in ${made}/davit-${part}.pc @ONLY)
  install(FILES ${made}/davit-${part}.pc DESTINATION lib/pkgconfig)
endforeach()
if(DAVIT_CAPTURE_ONLY)
  return()
endif()

install(TARGETS davit davit-worker davit-ice-sim davit-lifeboat-sim RUNTIME DESTINATION bin)
install(DIRECTORY samples/feeds samples/plugin samples/publishers DESTINATION share/davit/samples)
install(FILES samples/lifeboat/sample-lifeboat.toml DESTINATION share/davit/samples/lifeboat)
install(DIRECTORY docs DESTINATION share/doc/davit)
# The source files that the manual links to go beside it.
file(GLOB pages docs/*.md)
foreach(page ${pages})
  file(READ ${page} text)
  string(REGEX MATCHALL "\\(\\.\\./[^)#]+" links "${text}")
  string(REPLACE "(../" "" links "${links}")
  foreach(link ${links})
    cmake_path(GET link PARENT_PATH folder)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${link})
      install(DIRECTORY ${link} DESTINATION share/doc/davit/${folder} PATTERN __pycache__ EXCLUDE)
    else()
      install(FILES ${link} DESTINATION share/doc/davit/${folder})
    endif()
  endforeach()
endforeach()
install(FILES README.md CHANGELOG.md DESTINATION share/doc/davit)
install(FILES ${here}/davit.toml DESTINATION share/davit)
install(FILES ${here}/completion.bash DESTINATION share/bash-completion/completions RENAME davit)
install(FILES ${here}/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _davit)
install(FILES ${here}/davit.service DESTINATION lib/systemd/system)

add_custom_command(OUTPUT ${made}/davit.1.gz
  COMMAND davit manual > ${made}/davit.1
  COMMAND gzip -9nf ${made}/davit.1
  DEPENDS davit)
add_custom_target(davit-manual ALL DEPENDS ${made}/davit.1.gz)
install(FILES ${made}/davit.1.gz DESTINATION share/man/man1)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME davit)
set(CPACK_PACKAGE_CONTACT "The Davit project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Records maritime training simulators and scores the exercises")
set(CPACK_PACKAGE_FILE_NAME davit-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
# The davit user must be able to read the files, whatever the umask of whoever makes the package.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A hub, scoring plugins, a web debrief and a capture SDK for lifeboat and ice-management simulators.")
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DEPENDS adduser)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${here}/postinst ${here}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
