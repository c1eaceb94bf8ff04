#include "guard/app/hook/delivery.hpp"

#include <utility>

#include "policy/base/error.hpp"
#include "policy/base/text.hpp"

namespace planguard {
namespace {

/// Returns the memory once `answer` has been delivered, and leaves in that only what is new.
HookMemory after_delivery(HookMemory memory, const std::string& start, HookAnswer& answer) {
  if (!start.empty() && memory.start != start) {
    memory.reminder = memory.briefing = memory.notice = "";
  }
  memory.start = start;
  const auto keep_if_new = [](std::string& text, std::string& delivered) {
    const std::string print = text.empty() ? "" : fingerprint(text);
    if (std::exchange(delivered, print) == print) {
      text.clear();
    }
  };
  keep_if_new(answer.reminder, memory.reminder);
  keep_if_new(answer.briefing, memory.briefing);
  keep_if_new(answer.notice, memory.notice);
  return memory;
}

void record_delivery(Database& store, const HookRequest& request, HookAnswer& answer) {
  const std::string& session = request.caller.session;
  HookAnswer news = answer;
  // Most events bring nothing new, and need no lock.
  if (request.compacted || after_delivery(*request.memory, request.start, news) != request.memory) {
    Transaction transaction(store);
    const HookMemory latest = find_hook_memory(store, session);
    news = answer;
    save_hook_memory(store, session, latest, after_delivery(latest, request.start, news));
    transaction.commit();
  }
  answer = std::move(news);
}

}  // namespace

void keep_only_news(Database* store, const HookRequest& request, HookAnswer& answer) {
  if (!request.memory) {
    return;
  }
  try {
    if (store != nullptr) {
      record_delivery(*store, request, answer);
      return;
    }
  } catch (const Error&) {
    // As with no store.
  }
  // Nothing will say later what went out. Once a prompt is often enough, and after a tool, what is surely
  // new.
  if (request.after_tool) {
    after_delivery(*request.memory, "", answer);
    answer.reminder =
        request.caller.switched_by_tool || !request.memory->reminder.empty() ? answer.reminder : "";
    answer.briefing.clear();
  }
}

void forget_deliveries(Database& store, const std::string& session) {
  const HookMemory before = find_hook_memory(store, session);
  HookMemory after = before;
  after.start = after.reminder = after.briefing = "";
  save_hook_memory(store, session, before, after);
}

}  // namespace planguard
