#include "guard/hosts/shared/transcript.hpp"

#include <sys/stat.h>

#include <catch2/catch.hpp>

#include "policy/base/text.hpp"
#include "support/sandbox.hpp"

namespace planguard::test {
namespace {

bool is_marked(const Json& record) {
  return record.contains("mark");
}

std::string filler(size_t bytes) {
  return fmt::format("{{\"text\":\"{}\"}}\n", std::string(bytes, 'x'));
}

TEST_CASE("A transcript's record is found wherever the borders of its windows fall") {
  const Sandbox box;
  const std::string first = filler(5000);
  for (size_t tail = 32'730; tail < 32'780; ++tail) {
    box.write("t.jsonl", fmt::format("{}{{\"mark\":1}}\n{}", first, filler(tail)));
    CHECK(Transcript(box.path("t.jsonl")).find_last("\"mark\"", is_marked) == first.size());
  }
}

TEST_CASE(
    "A transcript's search passes over lines that fail the test or are no JSON, and stops at its floor") {
  const Sandbox box;
  box.write("t.jsonl",
            fmt::format("{{\"mark\":1}}\n{{\"mark\":2}}\r\n{{\"in\":{{\"mark\":3}}}}\n\n{}{{\"mark\":4",
                        filler(100'000)));
  const Transcript transcript(box.path("t.jsonl"));
  CHECK(transcript.record_at(transcript.find_last("\"mark\"", is_marked).value_or(0)) == Json{{"mark", 2}});
  CHECK(!transcript.find_last("\"mark\"", is_marked, 23));
  CHECK(transcript.record_at(transcript.size() + 1).is_null());
}

TEST_CASE("What is no regular file is an empty transcript") {
  const Sandbox box;
  REQUIRE(mkfifo(box.path("fifo").c_str(), 0600) == 0);
  for (const std::string& path : {box.path("fifo"), box.path("absent"), box.project, std::string()}) {
    CHECK(!Transcript(path).find_last("\"mark\"", is_marked));
  }
}

TEST_CASE("A transcript's news is read once, and a half-written line is not lost") {
  const Sandbox box;
  HookMemory memory;
  const auto read_news = [&](const std::string& file) {
    TranscriptNews news(box.path(file), memory);
    Json record = news.find_last("\"mark\"", is_marked);
    news.mark_as_read();
    return member(record, "mark");
  };
  box.write("t.jsonl", "{\"mark\":1}\n{\"mark\":");
  CHECK(read_news("t.jsonl") == 1);
  CHECK(read_news("t.jsonl").is_null());
  box.write("t.jsonl", box.read("t.jsonl") + "2}\n");
  CHECK(read_news("t.jsonl") == 2);
  box.write("other.jsonl", "{\"mark\":3}\n" + filler(100));
  CHECK(read_news("other.jsonl") == 3);
}

}  // namespace
}  // namespace planguard::test
