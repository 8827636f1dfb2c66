davit_library(hub
  SOURCES acknowledged.cpp gate.cpp hub.cpp intake.cpp joining.cpp keys.cpp lookout.cpp
          subscribed.cpp
  PUBLIC davit_store
  PRIVATE PkgConfig::zmq)
