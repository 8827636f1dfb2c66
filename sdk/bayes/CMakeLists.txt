davit_library(bayes
  SOURCES filter.cpp junction_tree.cpp network.cpp triangulate.cpp xdsl.cpp
  PUBLIC davit_error
  PRIVATE pugixml::pugixml)
