// Only Linux can confine or supervise a shell. Elsewhere a planner gets the read-only list, and `doctor` says
// so.
#include <cerrno>

#include "guard/sandbox/confine.hpp"
#include "guard/sandbox/enclosure.hpp"
#include "guard/sandbox/keeper.hpp"
#include "guard/sandbox/scratch/carrying.hpp"
#include "guard/sandbox/scratch/layers.hpp"
#include "guard/sandbox/scratch/run.hpp"
#include "watch/os/terminal.hpp"

namespace planguard {
namespace {

Error needs_linux() {
  return {ErrorCode::denied, "a shell can be confined only on Linux"};
}

}  // namespace

int landlock_abi() {
  return 0;
}

bool can_cut_network() {
  return false;
}

std::shared_ptr<Enclosure> share_enclosure() {
  throw needs_linux();
}

Enclosure enclose(const Boundary& /*boundary*/) {
  throw needs_linux();
}

Enclosure try_enclosing(const Boundary& /*boundary*/) {
  return {};
}

int continue_under_keeper(const KeeperDuties& /*duties*/) {
  return ENOSYS;
}

void write_keepers_line(std::string_view line) {
  write_all(k_standard_error, std::string(line) + '\n');
}

int try_holding_changes() {
  return ENOSYS;
}

std::string obstacle_in_words(int /*error*/) {
  return "only Linux lets planguard supervise a command";
}

std::string program_of_process(int /*process*/) {
  throw needs_linux();
}

std::vector<std::string> arguments_of_process(int /*process*/) {
  throw needs_linux();
}

std::vector<std::string> volumes_within(const Boundary& /*boundary*/, const std::string& /*top*/) {
  throw needs_linux();
}

// NOLINTBEGIN(performance-unnecessary-value-param): the other back end keeps it.
ScratchRun::ScratchRun(const std::string& /*session*/, ScratchPlaces /*places*/, ScriptSurvey /*script*/) {
  throw needs_linux();
}
// NOLINTEND(performance-unnecessary-value-param)

bool ScratchRun::take_news_of_drop() const {
  return false;
}

int ScratchRun::watch_for_trials(const std::string& /*folder*/) {
  throw needs_linux();
}

void ScratchRun::hear_changes() {}

void ScratchRun::on_mounted() {}

Settlement ScratchRun::settle(bool /*mounted*/) {
  throw needs_linux();
}

LeftBehind carry_out_of_layer(const Layer& /*layer*/, const std::vector<std::string>& /*places*/,
                              int64_t /*start_ms*/, const MayCarry& /*may_carry*/) {
  throw needs_linux();
}

void clear_from_layer(const Layer& /*layer*/, const std::vector<std::string>& /*places*/) {
  throw needs_linux();
}

std::string scratch_directory() {
  throw needs_linux();
}

void drop_scratch(const std::string& /*session*/) noexcept {}

void sweep_scratch() noexcept {}

ScratchUsage measure_scratch() {
  return {};
}

}  // namespace planguard
