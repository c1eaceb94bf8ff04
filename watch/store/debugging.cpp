#include "watch/store/debugging.hpp"

#include "policy/base/limits.hpp"
#include "policy/base/path.hpp"
#include "watch/os/disk.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/folder.hpp"
#include "watch/os/links.hpp"
#include "watch/store/store.hpp"
#include "watch/store/stored_fields.hpp"

namespace planguard {
namespace {

constexpr size_t k_largest_copied_store = 64 * k_mebibyte;

void copy_notes(const std::string& from, const std::string& to) {
  make_directories(to, 0700);
  for (const FolderEntry& entry : list_folder(from)) {
    if (entry.kind == FileKind::link && file_name_of(entry.path).starts_with("mode-")) {
      make_symbolic_link(join_path(to, file_name_of(entry.path)), read_link(entry.path));
    }
  }
}

}  // namespace

void copy_store_to(const std::string& folder) {
  constexpr int k_patience_ms = 300;
  if (file_info(store_path()).value_or(FileInfo()).size > k_largest_copied_store) {
    throw Error(ErrorCode::limit, "the store is too large to copy for every call");
  }
  Database store = open_store(StoreAccess::read, k_patience_ms);
  copy_notes(data_directory(), folder);
  const std::string path = join_path(folder, file_name_of(store_path()));
  make_empty_private_file(path);
  Database copy(file_uri(path), true);
  copy.run_script("PRAGMA synchronous = OFF");
  copy.copy_from(store);
}

void restore_store_from(const std::string& folder) {
  const auto bytes = read_file(join_path(folder, file_name_of(store_path())), SIZE_MAX);
  if (!bytes) {
    throw Error(ErrorCode::not_found,
                folder + " has no copy of the store, which was unreadable or over 64 MiB");
  }
  copy_notes(folder, data_directory());
  write_atomically(store_path(), *bytes);
}

Json readable_form(const Session& session) {
  Json form = {
      {"id", session.id}, {"parent", session.parent}, {"root", session.root}, {"plan", session.plan_path}};
  form.update(stored_form(session));
  return form;
}

Json readable_form(const Plan& plan) {
  Json form = {{"id", plan.id},
               {"path", plan.path},
               {"version", plan.version},
               {"present", plan.present},
               {"status", name_of(plan.status)},
               {"verdicts", stored_form(plan.verdicts)}};
  form.update(stored_form(plan));
  return form;
}

}  // namespace planguard
