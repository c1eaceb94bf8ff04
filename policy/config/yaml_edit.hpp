#pragma once

#include <string>
#include <string_view>

namespace planguard {

/// The YAML `text` of `file`, with `item` in the list at `section`.`key`, which is made if need be. The rest
/// keeps its bytes. `item` needs no escape between double quotes. Throws if the text is not valid, or is laid
/// out so that an insertion would change anything else.
std::string with_list_item(std::string_view file, const std::string& text, const std::string& section,
                           const std::string& key, const std::string& item);

}  // namespace planguard
