#include "watch/store/plan_column.hpp"

#include "watch/store/json_column.hpp"

namespace planguard {
namespace {

template <typename SomePlan, typename Visit>
void for_each_state_field(SomePlan& plan, const Visit& visit) {
  visit("essence", plan.essence);
  visit("blank", plan.blank);
  visit("tasks_done", plan.progress.done);
  visit("tasks_total", plan.progress.total);
  visit("heading", plan.heading);
  visit("write_scope", plan.write_scope);
  visit("mark", plan.mark);
  visit("marked_version", plan.marked_version);
  visit("marked_essence", plan.marked_essence);
  visit("approved_version", plan.approved_version);
  visit("approved_essence", plan.approved_essence);
  visit("approved_by", plan.approved_by);
  visit("approved_via", plan.approved_via);
  visit("approval_note", plan.approval_note);
  visit("approved_scope", plan.approved_scope);
  visit("rejected_version", plan.rejected_version);
  visit("rejection", plan.rejection);
  visit("retired", plan.retired);
  visit("identity", plan.identity);
  visit("status", plan.status);
  visit("ticked_off", plan.ticked_off);
  visit("updated", plan.updated);
}

/// An empty field is left out.
struct StateWriter {
  Json::Object& members;

  void operator()(const char* key, int64_t number) const {
    if (number != 0) {
      members.push_back({key, number});
    }
  }
  void operator()(const char* key, const std::string& text) const {
    if (!text.empty()) {
      members.push_back({key, text});
    }
  }
  void operator()(const char* key, PlanStatus status) const { members.push_back({key, name_of(status)}); }
  void operator()(const char* key, const PlanScope& scope) const {
    if (scope.patterns) {
      members.push_back({key, scope.problem.empty() ? Json(*scope.patterns) : Json(scope.problem)});
    }
  }
};

struct StateReader {
  const Json& state;

  template <std::integral Number>
  void operator()(const char* key, Number& number) const {
    number = static_cast<Number>(state[key].integer());
  }
  void operator()(const char* key, std::string& text) const { text = state[key].text(); }
  void operator()(const char* key, PlanStatus& status) const {
    status = plan_status_named(state[key].text()).value_or(PlanStatus::draft);
  }
  void operator()(const char* key, PlanScope& scope) const {
    if (const Json& value = state[key]; !value.is_null()) {
      scope = {value.texts(), value.text()};
    }
  }
};

}  // namespace

std::string state_column(const Plan& plan) {
  Json::Object members;
  for_each_state_field(plan, StateWriter{members});
  return json_text(Json(std::move(members)));
}

void read_state_column(std::string column, Plan& plan) {
  if (column.empty()) {
    plan.retired = true;
    return;
  }
  const Json state = parse_json_column(std::move(column), "a plan's state");
  for_each_state_field(plan, StateReader{state});
}

}  // namespace planguard
