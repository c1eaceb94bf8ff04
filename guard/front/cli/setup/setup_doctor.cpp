#include "guard/app/setup/doctor.hpp"
#include "guard/front/cli/setup/setup.hpp"
#include "guard/front/output/output.hpp"
#include "policy/base/escape.hpp"
#include "policy/base/text.hpp"
#include "watch/json/json.hpp"
#include "watch/os/environment.hpp"

namespace planguard {
namespace {

using Level = Finding::Level;

std::string_view name_of(Level level) {
  if (level == Level::ok) {
    return "ok";
  }
  return level == Level::warning ? "warning" : "problem";
}

Colour colour_of(Level level) {
  if (level == Level::ok) {
    return Colour::green;
  }
  return level == Level::warning ? Colour::yellow : Colour::red;
}

void print_as_json(const Diagnosis& diagnosis) {
  Json findings = Json::array();
  for (const Topic& topic : diagnosis.topics) {
    for (const Finding& finding : topic.findings) {
      findings.push_back(
          {{"topic", topic.name}, {"level", name_of(finding.level)}, {"message", finding.message}});
    }
  }
  print_json({{"ok", diagnosis.healthy()}, {"findings", findings}});
}

std::string conclusion(const Diagnosis& diagnosis) {
  if (const auto problems = diagnosis.count(Level::problem); problems > 0) {
    return fmt::format("{}{}", problems, problems == 1 ? " problem." : " problems.");
  }
  const auto warnings = diagnosis.count(Level::warning);
  return warnings == 0
             ? "All is well."
             : fmt::format("No problems, {}{}", warnings, warnings == 1 ? " warning." : " warnings.");
}

void print_as_text(const Diagnosis& diagnosis) {
  constexpr size_t label_width = 9;
  for (const Topic& topic : diagnosis.topics) {
    print_line(coloured(topic.name, Colour::bold));
    for (const Finding& finding : topic.findings) {
      const std::string_view label = name_of(finding.level);
      print_line(fmt::format(
          "  {}{}{}", coloured(label, colour_of(finding.level)), std::string(label_width - label.size(), ' '),
          replace_all(printable_lines(finding.message), "\n", '\n' + std::string(label_width + 2, ' '))));
    }
  }
  print_line('\n' + conclusion(diagnosis));
  print_line(coloured(k_where_to_get_help, Colour::dim));
}

}  // namespace

int run_doctor(const Arguments& arguments) {
  const Diagnosis diagnosis = diagnose({.directory = working_directory(),
                                        .host = arguments.value("--host"),
                                        .repair = arguments.has("--repair")});
  if (arguments.json()) {
    print_as_json(diagnosis);
  } else {
    print_as_text(diagnosis);
  }
  return diagnosis.healthy() ? k_exit_ok : k_exit_error;
}

}  // namespace planguard
