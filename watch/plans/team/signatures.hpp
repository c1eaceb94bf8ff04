#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "watch/os/clock.hpp"
#include "watch/plans/team/record.hpp"
#include "watch/project/git.hpp"

// Who the user is to git, and signatures by `ssh-keygen -Y`.
namespace planguard {

/// The address that git would put in a commit. Empty if none is set.
std::string git_address(const Git& git);

/// Throws, with the cure, unless it is one that a record can hold.
std::string require_git_address(const Git& git);

bool has_signing_key(const Git& git);
/// Signs with git's `user.signingKey`. Throws, with the cure, if there is none or it cannot be used.
std::string sign_as_user(const Git& git, const std::string& text);

/// Every line that the file at `path`, from the worktree's top, has gained in the history of `revision`.
std::string signers_in_history(const Git& git, const std::string& revision, std::string_view path);

/// An allowed_signers file.
class Signers {
 public:
  /// `earlier` gives the lines that it once had. It is asked only for a reject that no present key signed.
  explicit Signers(std::string_view bytes, std::function<std::string()> earlier = nullptr);

  /// Starts ssh-keygen, unless the answer is known or the deadline has passed.
  Signature check(const TeamRecord& record, Instant deadline = k_never);
  /// Why ssh-keygen could not be asked, or empty.
  const std::string& problem() const { return m_problem; }

  /// A check takes about 20 ms, so the answers for these signers are kept beside the store.
  void recall_answers();
  void keep_answers();

 private:
  std::optional<bool> verify(const TeamRecord& record, const std::string& principal);
  std::string answers_file() const;

  std::string m_text;
  std::function<std::string()> m_earlier;
  std::shared_ptr<Signers> m_former;
  /// Each address that the file names, by its lower case.
  std::map<std::string, std::string> m_principals;
  /// By a record's id.
  std::map<std::string, bool, std::less<>> m_answers;
  size_t m_answers_kept = 0;
  std::string m_problem;
};

}  // namespace planguard
