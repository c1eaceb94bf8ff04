#include "watch/store/json_column.hpp"

#include "policy/base/text.hpp"
#include "watch/os/environment.hpp"

namespace planguard {

Error damaged_row(std::string_view what) {
  return {ErrorCode::corrupt,
          fmt::format("the store {} is damaged ({} cannot be read). Run `planguard doctor --repair`",
                      store_path(), what)};
}

Json parse_json_column(std::string text, std::string_view what) {
  try {
    return parse_json(std::move(text), what);
  } catch (const Error&) {
    throw damaged_row(what);
  }
}

}  // namespace planguard
