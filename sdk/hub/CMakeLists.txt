davit_library(hub
  SOURCES acknowledged.cpp endpoint.cpp hub.cpp intake.cpp lookout.cpp subscribed.cpp
  PUBLIC davit_store
  PRIVATE PkgConfig::zmq)
