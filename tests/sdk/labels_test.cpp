#include "davit/engagement/labels.hpp"

#include "davit/engagement/keypoints.hpp"
#include "operator.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

using namespace engagement;

std::vector<Rating> ratings(const std::string& text) {
  return read_ratings({{"labels.csv", text}});
}

TEST(Labels, SecondsAndClockTimesReadAlikeAndTheEndIsExcluded) {
  const Rating plain = ratings("start,end,state\n0,90,2\n3600,3725.5,4\n").at(0);
  EXPECT_THAT(plain.segments, ElementsAre(Segment{0, 90, 2}, Segment{3600, 3725.5, 4}));
  EXPECT_EQ(
      ratings(
          "\xEF\xBB\xBFState;Start;End\r\nState 4,0;1:00:00;1:02:05,5\r\n2,0;0:00:00;0:01:30\r\n")
          .at(0)
          .segments,
      plain.segments);
  EXPECT_EQ(plain.state_at(0), 2);
  EXPECT_EQ(plain.state_at(90), std::nullopt);
}

TEST(Labels, StateZeroMustLastThreeMinutesEvenIfMarkedInPieces) {
  const Rating rating =
      ratings("start,end,state\n0,179,0\n179,200,1\n200,300,0\n300,380,0\n380,400,3\n").at(0);
  EXPECT_THAT(rating.segments,
              ElementsAre(Segment{0, 200, 1}, Segment{200, 380, 0}, Segment{380, 400, 3}));
  EXPECT_EQ(rating.promoted, 1);
}

TEST(Labels, KappaCountsOnlyTheTimeThatBothRatersCovered) {
  // Both say 2 for 20 s and 3 for 15 s, and differ for 5 s and 10 s: (0.7 - 0.5) / (1 - 0.5).
  const std::vector<Rating> two = ratings(
      "start,end,state,rater\n0,25,2,A\n25,50,3,a\n"
      "0,20,2,B\n20,40,3,B\n40,500,2,B\n");
  const Agreement found = agreement(two.at(0), two.at(1));
  EXPECT_EQ(found.overlap_s, 50);
  EXPECT_DOUBLE_EQ(found.observed, 0.7);
  EXPECT_DOUBLE_EQ(*found.kappa, 0.4);
  EXPECT_EQ(agreed_state(two, 10), 2);
  EXPECT_EQ(agreed_state(two, 22), std::nullopt);
  EXPECT_EQ(agreed_state(two, 100), 2);
  const Rating same{"", {{0, 10, 3}}};
  EXPECT_EQ(agreement(same, same).kappa, std::nullopt);
}

TEST(Labels, EachFaultNamesItsLineAndCause) {
  for (const auto& [rows, cause] :
       {std::pair("0,60,2\n50,90,3\n",
                  "labels.csv:3: the segment from 50 s overlaps the one at labels.csv:2"),
        {"0,60,5\n", "must be 0, 1, 2, 3 or 4"},
        {"0,60,-1\n", "must be 0, 1, 2, 3 or 4"},
        {"0,60,2.5\n", "must be 0, 1, 2, 3 or 4"},
        {"0,60,State 0.3\n", "must be 0, 1, 2, 3 or 4"},
        {"0,60,State -1\n", "must be 0, 1, 2, 3 or 4"},
        {"0,1e308,2\n", "must be seconds or h:mm:ss"},
        {"60,60,2\n", "must be after the start"},
        {",60,2\n", "must be seconds or h:mm:ss"},
        {"", "no segments"}}) {
    const std::string text = std::string("start,end,state\n") + rows;
    EXPECT_THAT(error_from([&] { ratings(text); }), HasSubstr(cause));
  }
}

TEST(Keypoints, RowsAreSortedAndThoseThatLackAPointHaveNoPosture) {
  const std::string head = "t,nose_x,nose_y,neck_x,neck_y,right_shoulder_x,right_shoulder_y\n";
  EXPECT_EQ(
      keypoints_csv(read_keypoints({"k", head + "2,1,2,3,4,,\n0,1,2,3,4,5,6.5\n1,0,0,3,4,5,6\n"})),
      head + "0,1,2,3,4,5,6.5\n1,,,,,,\n2,,,,,,\n");
  EXPECT_THAT(error_from([&] { read_keypoints({"k", head + "0,1,2,3,4,5,6\n0,9,2,3,4,5,6\n"}); }),
              HasSubstr("has another row already"));
}

/// A COCO-18 person whose nose, neck and right shoulder are at (x, 100), (x, 150) and (x - 40,
/// 155).
std::string person(int x) {
  std::string numbers = fmt::format("{0},100,0.9,{0},150,1.1,{1},155,0.8", x, x - 40);
  for (int point = 3; point < 18; ++point) numbers += ",0,0,0";
  return R"({"pose_keypoints_2d":[)" + numbers + "]}";
}

TEST(OpenPose, TheFirstFrameOfEachSecondIsTakenAndARegionPicksThePerson) {
  const Centre files;
  const std::array people{person(200), person(1), std::string(), person(1),
                          person(210) + ',' + person(500)};
  for (std::size_t i = 0; i < people.size(); ++i)
    files.write(fmt::format("cam1_{:012}_keypoints.json", i), R"({"people":[)" + people[i] + "]}");
  OpenPoseImport import{.paths = {files.scratch.path()}, .height = 480, .rate_hz = 2};
  const ImportedFrames all = read_openpose(import);
  EXPECT_THAT(keypoints_csv(all.keypoints),
              testing::EndsWith("\n0,200,380,200,330,160,325\n1,,,,,,\n2,,,,,,\n"));
  EXPECT_EQ(all.with_others, 1);
  import.region = {400, 0, 200, 480};
  EXPECT_EQ(read_openpose(import).keypoints.at(2).posture, (Posture{500, 380, 500, 330, 460, 325}));
  import.paths = {files.write("cut.json", R"({"people":[{"pose_keypoints_2d":[1,2)")};
  EXPECT_THAT(error_from([&] { read_openpose(import); }),
              HasSubstr("cut.json: is not OpenPose's JSON"));
}

TEST(OpenPose, RealFilesOfEachLayoutAreRead) {
  const std::filesystem::path folder = posture_data() / "openpose";
  if (!exists(folder)) GTEST_SKIP() << "the reference inputs are absent";
  const auto first = [&](const char* name, const char* layout, const std::vector<int>& region) {
    return read_openpose({{folder / name}, layout, 2000, 30, region}).keypoints.at(0).posture;
  };
  EXPECT_THAT(*first("body25_seq", "", {}),
              ElementsAre(627.385, 1754.608, 633.285, 1637.047, 470.694, 1640.999));
  EXPECT_THAT(*first("body25b_2people.json", "body25b", {350, 400, 200, 100}),
              ElementsAre(505.232, 1568.37, 463.158, 1536.785, 384.303, 1521.096));
  EXPECT_THAT(error_from([&] { first("body25b_2people.json", "", {}); }),
              HasSubstr("--layout body25b"));
  EXPECT_EQ(read_openpose({{folder / "coco18_v1.0_multi.json"}, "", 2000}).with_others, 1);
}

}  // namespace
}  // namespace davit::test
