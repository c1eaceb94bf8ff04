#include "watch/plans/team/signatures.hpp"

#include "policy/base/path.hpp"
#include "policy/base/text.hpp"
#include "policy/base/unicode.hpp"
#include "watch/os/environment.hpp"
#include "watch/os/file.hpp"
#include "watch/os/folder.hpp"
#include "watch/plans/status_from_marks.hpp"

namespace planguard {
namespace {

/// So that no signature of a commit passes for one of a record, nor the other way.
constexpr const char* k_signature_namespace = "planguard";

std::string git_setting(const Git& git, const std::string& key) {
  return std::string(trim(git.answer({"config", "--get", key}).value_or("")));
}

}  // namespace

std::string git_address(const Git& git) {
  const auto stated = environment_variable("GIT_AUTHOR_EMAIL");
  return stated ? std::string(trim(*stated)) : git_setting(git, "user.email");
}

std::string require_git_address(const Git& git) {
  constexpr size_t k_longest_address = 254;
  std::string address = git_address(git);
  if (address.empty() || address.size() > k_longest_address ||
      address.find_first_of(" \t\r\n") != std::string::npos) {
    throw Error(ErrorCode::not_found, fmt::format("a team must know who speaks, and git has no {}user.email. "
                                                  "Set it: git config user.email you@example.com",
                                                  address.empty() ? "" : "usable "));
  }
  return address;
}

bool has_signing_key(const Git& git) {
  return !git_setting(git, "user.signingKey").empty();
}

std::string sign_as_user(const Git& git, const std::string& text) {
  constexpr std::string_view k_cure = "Name your SSH key: git config user.signingKey ~/.ssh/id_ed25519.pub";
  constexpr std::string_view k_literal = "key::";
  const std::string key = git_setting(git, "user.signingKey");
  if (key.empty()) {
    throw Error(ErrorCode::not_found,
                fmt::format("team.signers asks for a signature, and git has no user.signingKey. {}", k_cure));
  }
  const TemporaryFolder folder("planguard-key");
  std::string file = join_path(git.top(), expand_home(key, home_directory()));
  if (key.starts_with(k_literal) || key.starts_with("ssh-")) {
    // As for git, this is the public half of a key that the agent holds.
    file = folder.path() + "/key.pub";
    write_atomically(file, key.substr(key.starts_with(k_literal) ? k_literal.size() : 0) + '\n');
  } else if (!is_regular_file(file)) {
    throw Error(ErrorCode::not_found,
                fmt::format("git's user.signingKey, {}, is not the file of an SSH key. {}", key, k_cure));
  }
  const Captured result =
      run_and_capture({{"ssh-keygen", "-Y", "sign", "-n", k_signature_namespace, "-f", file}}, {text});
  if (result.status != 0 || result.timed_out) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("ssh-keygen could not sign with {}: {}. If the key has a passphrase, run ssh-add first",
                    key, shorten(trim(result.err), 300)));
  }
  return result.out;
}

std::string signers_in_history(const Git& git, const std::string& revision, std::string_view path) {
  const Captured log = git.run({"--literal-pathspecs", "log", "--max-count=200", "--format=", "--patch",
                                "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv",
                                "--no-show-signature", revision, "--", std::string(path)});
  std::string lines;
  for (const std::string_view line : split_lines(log.out)) {
    if (line.starts_with('+') && !line.starts_with("+++")) {
      lines += decode_text(line.substr(1)) + '\n';
    }
  }
  return lines;
}

Signers::Signers(std::string_view bytes, std::function<std::string()> earlier)
    : m_text(replace_all(decode_text(bytes), "\r\n", "\n")), m_earlier(std::move(earlier)) {
  for (const std::string_view line : split_lines(m_text)) {
    const std::string_view entry = trim(line);
    const std::string names =
        entry.starts_with('#') ? "" : replace_all(entry.substr(0, entry.find_first_of(" \t")), "\"", "");
    for (const std::string_view name : split(names, ',')) {
      m_principals.emplace(lowercase(name), name);
    }
  }
}

std::optional<bool> Signers::verify(const TeamRecord& record, const std::string& principal) try {
  const TemporaryFolder folder("planguard-signers");
  const std::string signers = folder.path() + "/signers";
  const std::string signature = folder.path() + "/signature";
  write_atomically(signers, m_text);
  write_atomically(signature, record.signature + '\n');
  const Captured result = run_and_capture({{"ssh-keygen", "-Y", "verify", "-n", k_signature_namespace, "-f",
                                            signers, "-I", principal, "-s", signature}},
                                          {record.signed_text, std::chrono::seconds(2)});
  return result.timed_out ? std::nullopt : std::optional(result.status == 0);
} catch (const Error& error) {
  m_problem = fmt::format("Signatures cannot be checked: {}. They need OpenSSH's ssh-keygen.", error.what());
  return std::nullopt;
}

Signature Signers::check(const TeamRecord& record, Instant deadline) {
  const auto named = m_principals.find(lowercase(record.by));
  // An agent has no key, and all that it may say frees nobody where a yes is needed.
  const Signature unsigned_one =
      named != m_principals.end() && !record.by_agent ? Signature::forged : Signature::absent;
  if (record.signature.empty()) {
    return unsigned_one;
  }
  auto answer = m_answers.find(record.id);
  if (answer == m_answers.end()) {
    const auto is_valid = m_problem.empty() && instant_now() < deadline
                              ? verify(record, named != m_principals.end() ? named->second : record.by)
                              : std::nullopt;
    if (!is_valid) {
      return Signature::unchecked;
    }
    answer = m_answers.emplace(record.id, *is_valid).first;
  }
  if (answer->second || record.kind != TeamRecord::Kind::reject || !m_earlier) {
    return answer->second ? Signature::valid : unsigned_one;
  }
  m_former = m_former ? m_former : std::make_shared<Signers>(m_earlier());
  const Signature former = m_former->check(record, deadline);
  return former == Signature::valid       ? Signature::by_former_key
         : former == Signature::unchecked ? former
                                          : unsigned_one;
}

std::string Signers::answers_file() const {
  return fmt::format("{}/signatures/{}", data_directory(), digest_of(m_text).essence);
}

void Signers::recall_answers() {
  const std::string kept = read_file(answers_file(), k_max_hook_input).value_or("");
  for (const std::string_view line : split_lines(kept)) {
    if (!line.empty()) {
      m_answers.emplace(line.substr(1), line[0] == '+');
    }
  }
  m_answers_kept = m_answers.size();
}

void Signers::keep_answers() {
  if (m_answers.size() == m_answers_kept) {
    return;
  }
  recall_answers();  // Another process may have added some.
  std::string text;
  for (const auto& [id, is_valid] : m_answers) {
    text += fmt::format("{}{}\n", is_valid ? '+' : '-', id);
  }
  write_atomically(answers_file(), text, IfExists::replace, 0600);
}

}  // namespace planguard
