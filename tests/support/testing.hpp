#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>

#include "centre.hpp"
#include "script.hpp"

namespace davit::test {

// NOLINTBEGIN(misc-unused-using-decls): each test file uses some of these.
using testing::AllOf;
using testing::Contains;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pointwise;
// NOLINTEND(misc-unused-using-decls)

/// Far longer than anything should take: a limit on a hang, never a measurement.
constexpr std::chrono::milliseconds ample = std::chrono::minutes(1);

inline Strings warnings(const Json& debrief) { return debrief["warnings"]; }

}  // namespace davit::test
