#include <simdjson.h>

#include "base/errors.hpp"
#include "base/json.hpp"
#include "report/case_id.hpp"
#include "report/codec.hpp"
#include "report/fields.hpp"

namespace vbench {
namespace {

using Element = simdjson::dom::element;
using Member = simdjson::dom::key_value_pair;
using Members = simdjson::dom::object;

void read(Element json, bool& truth) { truth = json.get_bool(); }
void read(Element json, double& number) { number = json.get_double(); }
void read(Element json, std::string& text) { text = json.get_string().value(); }
void read(Element json, std::string_view& text) { text = lasting(json.get_string()); }
void read(Element json, std::uint64_t& count) {
  count = json.is_uint64() ? json.get_uint64().value() : as_count(json.get_double());
}

Status status_named(std::string_view name) {
  const auto* const found = std::ranges::find(status_names, name);
  return found == status_names.end() ? Status::unknown
                                     : static_cast<Status>(found - status_names.begin());
}
void read(Element json, Status& status) { status = status_named(json.get_string()); }

template <class Value>
void read(Element json, std::optional<Value>& value) {
  if (!json.is_null()) read(json, value.emplace());
}

template <class Value>
void read(Element json, std::vector<Value>& values) {
  const simdjson::dom::array items = json;
  values.clear();
  values.reserve(items.size());
  for (const Element item : items) read(item, values.emplace_back());
}

template <class Number>
void read(Element json, Amounts<Number>& amounts) {
  const Members members = json;
  amounts.clear();
  amounts.reserve(members.size());
  for (const auto [name, value] : members) {
    if (!value.is_null()) read(value, amounts.emplace_back(lasting(name), Number{}).second);
  }
}

template <class Order>
void read(Element json, std::map<std::string, std::string, Order>& texts) {
  for (const auto [name, value] : Members(json)) {
    if (!value.is_null()) read(value, texts[std::string(name)]);
  }
}

template <class Value>
void read(Element json, Interned<Value>& interned) {
  Value value;
  read(json, value);
  interned = Interned(value);
}

// Null leaves the value as it is.
template <class Value>
void read_field(const Member& member, Value& value) {
  try {
    if (!member.value.is_null()) read(member.value, value);
  } catch (const std::exception& error) {
    throw UserError("the field '{}' is malformed: {}", member.key, error.what());
  }
}

// Reads the member into the field of its name.
struct FieldFinder {
  const Member& member;
  bool found = false;

  template <class Value>
  void operator()(std::string_view name, Value& value) {
    if (name != member.key) return;
    found = true;
    read_field(member, value);
  }
};

// The members that this release does not model, as the text of an object.
class Leftovers {
 public:
  void add(const Member& member) { append(simdjson::minify(member)); }
  void add(std::string_view name, const Leftovers& inner) {
    if (!inner.members_.empty()) append(dump(name) + ':' + inner.text());
  }
  [[nodiscard]] OtherFields text() const {
    return members_.empty() ? "" : fmt::format("{{{}}}", members_);
  }

 private:
  void append(const std::string& member) {
    members_.append(members_.empty() ? "" : ",").append(member);
  }

  std::string members_;
};

void require(Element object, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto field = object[name]; field.error() != simdjson::SUCCESS || field.is_null())
      throw UserError("the field '{}' is missing", name);
  }
}

void check_plausible(const Series& series) {
  const auto is_round = [](const auto& values) {
    return !values.empty() &&
           std::ranges::all_of(values, [](double value) { return value >= 0 && value < 1e12; });
  };
  if (!is_round(std::array{series.median, series.min, series.max, series.ci_low, series.ci_high}) ||
      series.rounds.empty() || !std::ranges::all_of(series.rounds, is_round)) {
    throw UserError("a value of '{}' is negative or absurd, or a round has no samples",
                    series.name);
  }
}

Series read_one_series(const Member& entry, bool has_unit, Leftovers& leftovers) {
  require(entry.value, {"median", "samples"});
  if (has_unit) require(entry.value, {"unit"});
  Series series{lasting(entry.key)};
  if (const auto median = entry.value["median"]; median.is_number())
    series.min = series.max = series.ci_low = series.ci_high = median.get_double();
  for (const Member member : Members(entry.value)) {
    FieldFinder finder{member};
    series_fields(series, finder);
    if (has_unit) finder("unit", series.unit);
    if (!finder.found) leftovers.add(member);
  }
  check_plausible(series);
  return series;
}

Leftovers read_group(const Member& group, Result& result) {
  Leftovers leftovers;
  if (!group.value.is_object()) return leftovers;
  result.series.reserve(all_phases.size() + 1);  // room to spare adds up in a fleet
  const bool holds_phases = group.key == "seconds";
  for (const Member entry : Members(group.value)) {
    if (holds_phases != contains(phase_names, entry.key) || entry.key == yardstick_series) {
      leftovers.add(entry);
    } else if (!entry.value.is_null()) {
      Leftovers inner;
      result.series.push_back(read_one_series(entry, !holds_phases, inner));
      leftovers.add(entry.key, inner);
    }
  }
  return leftovers;
}

// False for a null that only some releases write, and for what is no axis of this release.
bool read_axis(const Member& member, Result& result) {
  const std::string name = replace_all(std::string(member.key), "_", "-");
  const Axis* axis = find_axis(name);
  if (axis == nullptr || axis->field() != member.key) return false;
  if (member.value.is_null()) return axis->in_every_result;
  if (axis->kind == AxisKind::count || (axis->kind == AxisKind::node && member.value.is_number())) {
    std::uint64_t count = 0;
    read_field(member, count);
    result.axes[name] = std::to_string(count);
  } else {
    read_field(member, result.axes[name]);
  }
  return true;
}

Result read_result(Element object);

void read_member(const Member& member, Result& result, Leftovers& leftovers) {
  FieldFinder finder{member};
  result_fields(result, finder);
  optional_result_fields(result, finder);
  if (finder.found || read_axis(member, result)) return;
  if (member.key == "seconds" || member.key == "series") {
    leftovers.add(member.key, read_group(member, result));
  } else if (member.key == "yardstick_seconds") {
    Series yardstick{yardstick_series};
    read_field(member, yardstick.rounds);
    if (!yardstick.rounds.empty()) result.series.push_back(std::move(yardstick));
  } else if (member.key == "conditions") {
    read_field(member, result.conditions);
    result.conditions_implied = member.value.is_null();
  } else if (member.key == "peek") {
    result.peek = simdjson::minify(member.value);
  } else if (member.key == "kept" && member.value.is_object()) {
    result.kept = {read_result(member.value)};
  } else {
    leftovers.add(member);
  }
}

// Only what names the case is read, since the rest may have another shape too.
Result set_aside(Element object) {
  Result result;
  for (const Member member : Members(object)) {
    if (contains(std::array{"id", "system", "backend", "op", "type", "n"}, member.key))
      result_fields(result, FieldFinder{member});
  }
  result.fail(
      Status::unknown,
      fmt::format("its status {} is new to this release, so it is set aside; upgrade vbench",
                  simdjson::minify(object["status"].value())));
  result.other = simdjson::minify(object);
  return result;
}

Result read_known(Element object) {
  Result result;
  result.conditions_implied = true;
  result.verified = object["status"].is_string() && object["status"].get_string().value() == "ok";
  Leftovers leftovers;
  for (const Member member : Members(object)) read_member(member, result, leftovers);
  result.other = leftovers.text();
  // An earlier release pools rounds without their ids, which then no longer line up.
  if (result.round_ids.size() != result.rounds()) result.round_ids.clear();
  if (result.ok() && result.rounds() == 0) throw UserError("{} is ok, but has no times", result.id);
  if (!result.kept.empty() && (result.ok() || !result.kept.front().ok()))
    throw UserError("the field 'kept' is malformed: only a failure keeps, and only what is ok");
  return result;
}

Result read_result(Element object) {
  require(object, {"id", "system", "backend", "op", "type", "status"});
  const auto status = object["status"];
  const bool is_later = status.is_string() && status_named(status.get_string()) == Status::unknown;
  Result result = is_later ? set_aside(object) : read_known(object);
  for (const auto& [name, value] : CaseId::parse(result.id).axes) {
    const bool is_foreign = find_axis(name) == nullptr && !result.own_axes.contains(name);
    if (is_foreign || (is_later && name != size_axis().name)) result.axes[name] = value;
  }
  return result;
}

}  // namespace

Result decode_result(std::string_view json) {
  thread_local simdjson::dom::parser parser;
  auto parsed = parser.parse(json.data(), json.size());
  // The slower parser says where the fault is, and takes integers past 64 bits.
  if (parsed.error() != simdjson::SUCCESS) parsed = parser.parse(dump(parse_json(json)));
  return read_result(parsed.value());
}

}  // namespace vbench
