davit_plugin(competence
  SOURCES model.cpp plugin.cpp
  PRIVATE davit_bayes davit_settings
  RULES competence.toml competence.xdsl)
