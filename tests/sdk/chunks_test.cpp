#include <bit>
#include <cmath>
#include <random>

#include "davit/store/chunks.hpp"
#include "davit/wire/transcript.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using Value = std::function<double(int row)>;

wire::Records states(int rows, int entities, const Value& value) {
  wire::Transcript all;
  for (int row = 0; row < rows; ++row) {
    const std::string id = std::to_string(row % entities);
    all.add(fb::CreateStateDirect(all.builder(), row / 60.0, id.c_str(), value(row), value(row),
                                  row % 7 == 0 ? std::nullopt : std::optional(value(row))));
    if (row % 100 == 0) all.add(fb::CreateBookmarkDirect(all.builder(), row, id.c_str()));
  }
  return all.take();
}

TEST(Chunks, EveryKindOfNumberComesBackBitForBit) {
  std::mt19937_64 random(1);
  const auto noise = [&] { return std::normal_distribution()(random); };
  const std::vector<double> odd{0.0,   -0.0,  std::nan(""), -HUGE_VAL, 5e-324,
                                1e308, -1e15, 0.1,          123456.789};
  const std::vector<Value> kinds{
      [](int) { return -0.0; },
      [](int row) { return std::sin(row / 500.0); },
      [&](int row) { return static_cast<float>(row / 9.0 + noise()); },
      [&](int) { return std::round(noise() * 20) / 1000; },
      [&](int row) { return row == 50 ? 1 / 3.0 : std::round(noise() * 1e4) / 100; },
      [&](int) { return odd[random() % odd.size()]; },
      [&](int) { return std::bit_cast<double>(random()); }};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const auto& [rows, entities] :
         {std::pair{1, 1}, {3, 1}, {9, 1}, {200, 3}, {3000, 3000}, {20'000, 6}}) {
      const wire::Records records = states(rows, entities, kinds[kind]);
      EXPECT_TRUE(store::unpack(store::pack(records)) == records)
          << "kind " << kind << ", " << rows << " rows";
    }
  }
}

TEST(Chunks, AChangedByteIsNoticedOrChangesNothing) {
  const wire::Records records = states(300, 2, [](int row) { return std::sqrt(row); });
  const store::Packed packed = store::pack(records);
  std::size_t noticed = 0;
  for (std::size_t at = 0; at < packed.chunks[0].data.size(); ++at) {
    store::Packed damaged = packed;
    damaged.chunks[0].data[at] ^= 0x11;
    noticed += error_from([&] { EXPECT_TRUE(store::unpack(damaged) == records); }).empty() ? 0 : 1;
  }
  EXPECT_GT(noticed, packed.chunks[0].data.size() / 2);
}

}  // namespace
}  // namespace davit::test
