#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "watch/worklog/entry.hpp"

namespace planguard {

enum class DocumentKind { adr, report, research };

/// In the order of `DocumentKind`.
std::vector<std::string> document_kinds();
std::optional<DocumentKind> document_kind_named(std::string_view name);

/// A document that is about to be made, numbered after those in its folder.
class DocumentDraft {
 public:
  /// Changes nothing on the disk.
  DocumentDraft(std::string root, DocumentKind kind, std::string_view title);

  const std::string& path() const { return m_path; }
  int64_t number() const { return m_number; }

  /// Fills in the project's template, or else the built-in one. Throws `conflict` if another document has
  /// taken the number meanwhile.
  void write(const std::optional<Entry>& decision) const;

 private:
  std::string m_root;
  DocumentKind m_kind;
  std::string m_title;
  int64_t m_number = 0;
  /// As the file's name has it.
  std::string m_digits;
  std::string m_path;
};

}  // namespace planguard
