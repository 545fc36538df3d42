// Values that thousands of results repeat, each kept once for the life of the process.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace vbench {

template <class Value, class Like>
const Value& the_one(const Like& value) {
  static std::mutex mutex;
  static std::set<Value, std::less<>> known;
  const std::lock_guard lock(mutex);
  const auto found = known.find(value);
  return found != known.end() ? *found : *known.emplace(value).first;
}

// A view that never dangles.
inline std::string_view lasting(std::string_view text) { return the_one<std::string>(text); }

// A constant value, the size of a pointer and as quick to compare.
template <class Value>
class Interned {
 public:
  Interned() = default;
  explicit Interned(const Value& value) : value_(&the_one<Value>(value)) {}

  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_; }
  bool operator==(const Interned&) const = default;

 private:
  static const Value* empty() {
    static const Value* const value = &the_one<Value>(Value{});
    return value;
  }

  const Value* value_ = empty();
};

}  // namespace vbench
