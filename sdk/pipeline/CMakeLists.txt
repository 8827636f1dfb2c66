davit_library(pipeline
  SOURCES background.cpp decisions.cpp pipeline.cpp plugins.cpp steps.cpp worker.cpp
  PUBLIC davit_store Threads::Threads)
