#include "packaging/reference.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

constexpr std::string_view k_opening = R"(.SH NAME
planguard \- keep a coding agent's Plan mode to its plan
.SH SYNOPSIS
.B planguard
.I COMMAND
.RI [ OPTION ...]
.br
.B planguard\-shell
.RB [ \-c ]
.I SCRIPT
.SH DESCRIPTION
An agent host calls planguard before each write, a watcher records what happens to plan files,
and people and CI ask it what a policy would do.
Start with
.B planguard init
in a project, and prove the wiring with
.BR "planguard doctor" .
.PP
.B planguard\-shell
runs a script in the user's shell, confined as by
.BR "planguard exec" .
.PP
Each command takes
.BR \-\-help .
With
.BR \-\-json ,
the result is one JSON document, and an error is one on standard error.
.SH COMMANDS
)";

constexpr std::string_view k_closing = R"(.SH EXIT STATUS
0 done or allowed, 1 error, 2 denied, 3 version conflict.
.B exec
ends as its command does.
.SH FILES
.TP
.I $XDG_CONFIG_HOME/planguard/policy.yaml
The user's policy.
.TP
.I .planguard.yaml
The project's policy, at its root.
.TP
.I $XDG_DATA_HOME/planguard/
The store and the record of verdicts.
.TP
.I $XDG_STATE_HOME/planguard/
The watcher's log.
.SH SEE ALSO
The manual in
.I share/doc/planguard/
and the example policies in
.IR share/planguard/ ,
under the prefix of the installation.
)";

std::string roff(std::string_view text) {
  return replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string paragraph(std::string_view text) {
  return fmt::format("\\&{}{}", roff(replace_all(text, "\n", " ")), text.ends_with('.') ? "\n" : ".\n");
}

std::string term(const Parameter& parameter) {
  if (!is_option(parameter)) {
    return fmt::format("\\fI{}\\fR{}", roff(parameter.name), parameter.repeatable ? "..." : "");
  }
  const std::string value =
      parameter.value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(parameter.value_name));
  return fmt::format("\\fB{}\\fR{}", roff(parameter.name), value);
}

std::string section(const Command& command) {
  std::string synopsis = fmt::format("\\fBplanguard {}\\fR", roff(command.name));
  std::string details;
  for (const Parameter& parameter : command.parameters) {
    if (is_one_of(parameter.name, {"--help", "--json"})) {
      continue;
    }
    synopsis +=
        parameter.required ? fmt::format(" {}", term(parameter)) : fmt::format(" [{}]", term(parameter));
    details += fmt::format(".TP\n{}\n{}", term(parameter), paragraph(parameter.help));
    if (!parameter.choices.empty()) {
      details += paragraph("One of: " + join(parameter.choices, ", "));
    }
  }
  return fmt::format(".TP\n{}\n{}{}", synopsis, paragraph(command.summary),
                     details.empty() ? "" : ".RS\n" + details + ".RE\n");
}

}  // namespace

std::string man_page(const Commands& commands) {
  std::string page = fmt::format(".TH PLANGUARD 1 \"\" \"planguard {}\" \"User Commands\"\n.ad l\n.nh\n{}",
                                 PLANGUARD_VERSION, k_opening);
  for (const Command& command : commands) {
    if (command.run != nullptr) {
      page += section(command);
    }
  }
  return fmt::format("{}{}", page, k_closing);
}

}  // namespace planguard
