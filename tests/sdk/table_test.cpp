#include "testing.hpp"

namespace davit::test {
namespace {

table::Table read(const std::string& content, const table::Options& options = {}) {
  return {system::File{"sheet.csv", content}, {{"id"}, {"value"}}, options};
}

std::string column_of(const Strings& values, char separator) {
  std::string content = std::string("id") + separator + "value\n";
  for (const std::string& value : values) content += std::string("x") + separator + value + '\n';
  return content;
}

std::vector<double> numbers(const Strings& values) {
  std::vector<double> found;
  for (const auto value : read(column_of(values, ';')).numbers(1)) found.push_back(value.value());
  return found;
}

Strings dates(const Strings& values, table::DateOrder order = table::DateOrder::unstated) {
  Strings found;
  for (const auto date : read(column_of(values, ';'), {.date_order = order}).dates(1)) {
    found.emplace_back(wire::format_instant(date.value()).data(), 16);
  }
  return found;
}

TEST(Table, FilesAsPeopleSaveThemGiveTheSameRows) {
  for (const char* content : {
           "id,value\na,1\nb c,2\n",
           "\xEF\xBB\xBFid;value\r\na;1\r\nb c;2",
           "ID\tValue\ra\t1\rb c\t2\r",
           "sep=,\nSpring class, \"week 2\n\n Id , VALUE ,,\n\n a , 1 ,,\n,,\n\"b c\",\"2\"\n",
           "id|value\n# checked\na|1\nid|value\nb c\u00A0|2\n",
       }) {
    const table::Table table = read(content);
    ASSERT_EQ(table.rows().size(), 2) << content;
    EXPECT_THAT(table.rows()[0].cells, ElementsAre("a", "1")) << content;
    EXPECT_THAT(table.rows()[1].cells, ElementsAre("b c", "2")) << content;
  }
}

TEST(Table, ErrorsGiveTheLineAsAnEditorCountsIt) {
  const auto error = [](const char* content) {
    return error_from([&] { read(content).numbers(1); });
  };
  EXPECT_THAT(error("title\nid,value\n\"two\nlines\",1\n\nb,oops\n"),
              HasSubstr("sheet.csv:6: value \"oops\" is not a number"));
  EXPECT_THAT(error("id,value\na,1\n\"b,2\nc,3\n"), HasSubstr("sheet.csv:3: a quote"));
  EXPECT_THAT(error("id,value\na,1,5\n"), HasSubstr("sheet.csv:2: the row has 3 cells"));
  EXPECT_THAT(error("id,amount\na,1\n"), HasSubstr("no header line with the columns"));
  EXPECT_THAT(error("id,value\na,inf\n"), HasSubstr("is not a number"));
}

TEST(Table, AnotherEncodingIsRefusedUntilItIsNamed) {
  const std::string content = "id,value\n\xC5se,1\n";
  EXPECT_THAT(error_from([&] { read(content); }), AllOf(HasSubstr(":2:"), HasSubstr("--encoding")));
  EXPECT_EQ(read(content, {.encoding = "windows-1252"}).rows()[0].cells[0], "Åse");
}

TEST(Table, OneNumberShowsHowToReadTheOthers) {
  EXPECT_THAT(numbers({"1,234", "2,5"}), ElementsAre(1.234, 2.5));
  EXPECT_THAT(numbers({"1,234", "2.5"}), ElementsAre(1234, 2.5));
  EXPECT_THAT(numbers({"1.234", "1.234,5", "1 800"}), ElementsAre(1234, 1234.5, 1800));
  EXPECT_THAT(numbers({"1:30", "1:00:02.5", "1e3"}), ElementsAre(90, 3602.5, 1000));
  EXPECT_THAT(error_from([] { numbers({"900", "1,234"}); }), HasSubstr("thousands mark"));
  EXPECT_THAT(error_from([] { numbers({"900", "1.234"}); }), HasSubstr("thousands mark"));
  EXPECT_THAT(error_from([] { numbers({"2.5", "3,5"}); }), HasSubstr("not a number"));
}

TEST(Table, TheUsualSpellingsOfADateAgree) {
  EXPECT_THAT(dates({"2027-03-04", "2027/3/4", "20270304", "04.03.2027", "4.3.27", "4 Mar 2027",
                     "04-Mar-27", "March 4, 2027", "2027-03-04 00:00:00"}),
              Each("2027-03-04T00:00"));
  EXPECT_THAT(dates({"3/14/2027 2:05 PM", "2027-03-14T15:05:00+01:00", "14.03.2027 14:05"}),
              Each("2027-03-14T14:05"));
}

TEST(Table, AnAmbiguousDateIsSettledByAnotherOrByTheOptionAndNeverGuessed) {
  EXPECT_EQ(dates({"03/04/2027", "25/04/2027"})[0], "2027-04-03T00:00");
  EXPECT_EQ(dates({"03/04/2027", "03/25/2027"})[0], "2027-03-04T00:00");
  EXPECT_EQ(dates({"03/04/27"}, table::DateOrder::day_first)[0], "2027-04-03T00:00");
  EXPECT_THAT(error_from([] { dates({"03/04/2027"}); }), HasSubstr("--date-order"));
  EXPECT_THAT(error_from([] { dates({"25/04/2027", "04/25/2027"}); }),
              HasSubstr("other way round"));
  EXPECT_THAT(error_from([] { dates({"2027-02-30"}); }), HasSubstr("is not a date"));
}

}  // namespace
}  // namespace davit::test
