#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

namespace davit::test {

/// Checks a property on the same hundred cases at every run, unless $RC_PARAMS asks for others.
template <class Property>
void check_property(Property property) {
  ::setenv("RC_PARAMS", "seed=1", 0);
  EXPECT_TRUE(rc::check(property));
}

/// Over the whole range from the first case on, rather than growing towards it.
inline int whole(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

inline double real(double least, double most) {
  return least + (most - least) * whole(0, 999'983) / 999'983;
}

}  // namespace davit::test
