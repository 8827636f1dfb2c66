davit_library(pipeline
  SOURCES background.cpp decisions.cpp engagement.cpp pipeline.cpp plugins.cpp steps.cpp worker.cpp
  PUBLIC davit_store Threads::Threads)
