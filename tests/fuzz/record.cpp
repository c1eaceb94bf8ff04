#include "watch/plans/team/record.hpp"

#include "fuzz/fuzz.hpp"

namespace planguard::fuzz {

void examine(std::string_view input) {
  const auto record = unless_refused([&] { return read_record(input); });
  if (!record) {
    return;
  }
  expect(id_in_file_name(record->file_name()) == record->id, "its name holds its id");
  const std::string written = record_text(*record);
  expect_same(text_to_sign(read_record(written)),
              text_to_sign(read_record(record_text(read_record(written)))), "what is written reads back");
  expect(!record->by_agent || record->kind > TeamRecord::Kind::approve, "no agent gives a verdict");
}

}  // namespace planguard::fuzz
