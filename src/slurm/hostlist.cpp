#include "slurm/hostlist.hpp"

#include <map>
#include <set>

#include "base/errors.hpp"

namespace vbench {
namespace {

constexpr std::size_t max_nodes = 1'000'000;
constexpr std::size_t max_digits = 9;
constexpr std::size_t max_name_bytes = 255;

[[noreturn]] void malformed(const std::string& hostlist) {
  throw UserError("'{:.100}' is not a list of at most {} nodes; write it like node[01-16],gpu3",
                  hostlist, max_nodes);
}

Strings expand_brackets(const std::string& ranges, const std::string& hostlist) {
  Strings numbers;
  for (const auto& range : split(ranges, ',')) {
    const std::string first = range.substr(0, range.find('-'));
    const auto low = to_number<std::uint32_t>(first);
    const auto high =
        first == range ? low : to_number<std::uint32_t>(range.substr(first.size() + 1));
    if (!low || !high || *low > *high || first.size() > max_digits ||
        numbers.size() + (*high - *low) >= max_nodes)
      malformed(hostlist);
    for (std::uint64_t number = *low; number <= *high; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, first.size()));
  }
  if (numbers.empty()) malformed(hostlist);
  return numbers;
}

}  // namespace

std::string compress_hostlist(const Strings& nodes) {
  std::map<std::string, std::set<std::pair<std::size_t, std::string>>> numbers_by_prefix;
  std::set<std::string> plain;
  for (const auto& node : nodes) {
    const std::size_t start = node.find_last_not_of("0123456789") + 1;
    const std::size_t digits = node.size() - start;
    if (digits == 0 || digits > max_digits) {
      plain.insert(node);
    } else {
      numbers_by_prefix[node.substr(0, start)].emplace(digits, node.substr(start));
    }
  }
  Strings parts(plain.begin(), plain.end());
  for (const auto& [prefix, numbers] : numbers_by_prefix) {
    std::vector<std::pair<std::string, std::string>> runs;
    for (const auto& [digits, number] : numbers) {
      const bool continues =
          !runs.empty() &&
          number == fmt::format("{:0{}}", *to_number<unsigned>(runs.back().second) + 1,
                                runs.back().first.size());
      if (!continues) runs.emplace_back(number, number);
      runs.back().second = number;
    }
    Strings ranges;
    for (const auto& [first, last] : runs)
      ranges.push_back(first == last ? first : fmt::format("{}-{}", first, last));
    parts.push_back(numbers.size() == 1 ? prefix + ranges[0]
                                        : fmt::format("{}[{}]", prefix, join(ranges, ",")));
  }
  return join(parts, ",");
}

Strings expand_hostlist(const std::string& hostlist) {
  Strings nodes;
  Strings names{""};
  for (std::size_t at = 0; at <= hostlist.size();) {
    if (at == hostlist.size() || hostlist[at] == ',') {
      if (!names[0].empty()) nodes.insert(nodes.end(), names.begin(), names.end());
      names = {""};
      ++at;
      continue;
    }
    const bool bracket = hostlist[at] == '[';
    const std::size_t end =
        std::min(hostlist.find_first_of(bracket ? "]" : "[,", at), hostlist.size());
    if (bracket && end == hostlist.size()) malformed(hostlist);
    const Strings endings = bracket
                                ? expand_brackets(hostlist.substr(at + 1, end - at - 1), hostlist)
                                : Strings{trim(hostlist.substr(at, end - at))};
    if (nodes.size() + names.size() * endings.size() > max_nodes ||
        names[0].size() + endings[0].size() > max_name_bytes || contains(endings[0], ']'))
      malformed(hostlist);
    Strings longer;
    for (const auto& name : names) {
      for (const auto& ending : endings) longer.push_back(name + ending);
    }
    names = std::move(longer);
    at = bracket ? end + 1 : end;
  }
  return nodes;
}

}  // namespace vbench
