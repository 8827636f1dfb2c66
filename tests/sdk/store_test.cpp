#include "davit/store/recordings.hpp"
#include "testing.hpp"

namespace davit::test {
namespace {

namespace fs = std::filesystem;

TEST(Store, ADatabaseFromANewerVersionIsRefusedUntouched) {
  const Centre centre;
  centre.sql("PRAGMA user_version = 99; PRAGMA wal_checkpoint(TRUNCATE)");
  const fs::path copy = centre.write("copy/davit.db", read_all(centre.data / "davit.db"));
  const std::string before = read_all(copy);
  EXPECT_THAT(error_from([&] { store::Store{copy.parent_path()}; }),
              AllOf(HasSubstr("newer version"), HasSubstr("format 99")));
  EXPECT_EQ(read_all(copy), before);
}

TEST(Store, SomethingElsesFileIsRefused) {
  const Centre centre;
  const fs::path text = centre.write("other/davit.db", std::string(4096, 'x'));
  EXPECT_THAT(error_from([&] { store::Store{text.parent_path()}; }), HasSubstr("not a database"));
  centre.sql("PRAGMA application_id = 7");
  EXPECT_THAT(error_from([&] { store::Store{centre.data}; }), HasSubstr("not a Davit database"));
}

TEST(Store, OnlyItsOwnerCanReadIt) {
  Centre centre;
  centre.import_telemetry(good_stop("LR").lines());
  constexpr fs::perms others = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(centre.data).permissions() & others, fs::perms::none);
  for (const auto& entry : fs::directory_iterator(centre.data)) {
    EXPECT_EQ(entry.status().permissions() & others, fs::perms::none) << entry;
  }
}

TEST(Store, ChunksAreCompressedAndNeverNameTheTrainee) {
  Script script = good_stop("LR");
  script.trainee = "Very-Private";
  Centre centre;
  centre.import_telemetry(script.lines());
  store::Packed packed =
      store::load_recording(centre.store, *store::recording_of(centre.store, "run"));
  ASSERT_EQ(packed.chunks.size(), 1);
  EXPECT_LT(packed.chunks[0].data.size(), packed.chunks[0].size / 4);

  packed.begin_json.clear();
  const wire::Records records = store::unpack(packed);
  const wire::Bytes bytes = wire::bytes_of(records);
  EXPECT_THAT(std::string(bytes.begin(), bytes.end()),
              AllOf(HasSubstr("boat"), Not(HasSubstr("Private"))));
}

TEST(Store, ADamagedChunkFailsItsExerciseAndNoOther) {
  Centre centre;
  Script other = good_stop("LR");
  other.exercise = other.trainee = "other";
  centre.import_telemetry(good_stop("LR").lines() + other.lines());
  centre.sql("UPDATE chunk SET checksum = checksum + 1 WHERE recording = 1");
  centre.pipeline.rescore();
  EXPECT_EQ(centre.debrief("run")["state"], "failed");
  EXPECT_THAT(warnings(centre.debrief("run")), ElementsAre(HasSubstr("damaged")));
  EXPECT_EQ(centre.debrief("other")["state"], "scored");
}

TEST(Store, AWriteThatIsNotCommittedLeavesNothing) {
  Centre centre;
  {
    store::Write write(centre.store);
    store::owe(write, store::Stage::adapt, "x");
  }
  EXPECT_THAT(centre.sql("SELECT * FROM job"), IsEmpty());
}

TEST(Store, JobsMergeAndOneOwedAgainOutlivesItsEarlierRun) {
  Centre centre;
  store::Write write(centre.store);
  store::owe(write, store::Stage::score_trainee, "T");
  const store::Job under_way = store::next_jobs(centre.store, store::Stage::compact, 9).at(0);
  store::owe(write, store::Stage::score_trainee, "T");
  EXPECT_EQ(store::count_jobs(centre.store, store::Stage::compact), 1);
  store::finish(write, under_way);
  EXPECT_EQ(store::count_jobs(centre.store, store::Stage::compact), 1);
}

}  // namespace
}  // namespace davit::test
