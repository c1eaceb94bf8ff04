#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/plans/blocks.hpp"

namespace planguard {

/// Reads the files of a tree in a code block, drawn with lines or only indented.
class FileTree {
 public:
  struct Leaf {
    std::string path;
    /// The same without the tree's top folder, which may be the project itself; or empty.
    std::string below_top;
    /// The remark beside it.
    std::string_view note;
    int line = 0;
  };

  /// Each returns the entries that are now known to have nothing below them.
  std::vector<Leaf> read(const MarkdownLine& line);
  std::vector<Leaf> finish();

 private:
  struct Level {
    size_t column;
    std::string path;
  };

  std::vector<Level> m_levels;
  std::vector<Leaf> m_last;
};

}  // namespace planguard
