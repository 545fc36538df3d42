#include "plan/expansion.hpp"

#include <memory>
#include <unordered_map>

#include "base/errors.hpp"
#include "plan/axis_values.hpp"
#include "plan/flags.hpp"
#include "plan/quantity.hpp"
#include "plan/settings.hpp"
#include "plan/works.hpp"
#include "report/case_id.hpp"

namespace vbench {
namespace {

struct Dimension {
  std::string axis;
  std::shared_ptr<const Strings> values;
  std::string fallback;
};

// Cases that share backend, op and type, and read the same axes.
struct Product {
  CaseSpec common;
  std::vector<Dimension> dimensions;

  [[nodiscard]] double size() const {
    double cases = 1;
    for (const auto& dimension : dimensions) cases *= static_cast<double>(dimension.values->size());
    return cases;
  }
};

std::shared_ptr<const Strings> shared(Strings values) {
  return std::make_shared<const Strings>(std::move(values));
}

Flags flags_of_case(const std::string& id, const Flags& settings, Works& works) {
  const CaseId parsed = CaseId::parse(lower(id));
  Flags flags = layered(settings, {{"backend", {parsed.backend}}, {"type", {parsed.type}}});
  works.narrow_to(parsed.op, flags);
  for (const auto& [axis, value] : parsed.axes) {
    if (find_axis(axis) != nullptr) {
      flags[axis] = {value};
    } else {
      flags["set"].push_back(fmt::format("{}={}", axis, value));
    }
  }
  return flags;
}

std::vector<Flags> with_cases_as_sweeps(const std::vector<Flags>& sweeps, Works& works) {
  std::vector<Flags> plain;
  const Flags common = settings_for_cases(sweeps);
  for (const Flags& sweep : sweeps) {
    const Strings ids = values_of(sweep, "case");
    if (ids.empty()) plain.push_back(sweep);
    const Flags settings = ids.empty() ? Flags{} : layered(common, without_axes(sweep));
    for (const auto& id : ids) plain.push_back(flags_of_case(id, settings, works));
  }
  return plain;
}

Strings backends_of(const Flags& sweep, const Backends& backends) {
  const Strings known = backends.names();
  Strings chosen = chosen_names(sweep, "backend", known);
  for (const auto& name : chosen_names(sweep, "exclude", known)) std::erase(chosen, name);
  return chosen;
}

bool has_axis_by_itself(const Work& work, AxisScope scope) {
  if (scope == AxisScope::every_case) return true;
  if (scope == AxisScope::jobs) return !work.is_latency();
  if (!work.loop) return scope == AxisScope::chains && info(work.op).chained;
  return (scope == AxisScope::indirect_loops && work.loop->tree.is_indirect()) ||
         (scope == AxisScope::users_loops && !work.loop->is_shipped);
}

// A loop that sums gets the variants of the op `sum`.
Strings variants_for(const BackendInfo& backend, const Work& work) {
  if (work.is_latency()) return {backend.variants.front().name};
  const std::string op = work.loop && work.loop->tree.has_sum() ? "sum" : work.name();
  Strings names;
  for (const Variant& variant : backend.variants) {
    if (variant.ops.empty() || contains(variant.ops, op)) names.push_back(variant.name);
  }
  return names;
}

Strings with_each_node(const std::string& axis, const Strings& asked) {
  Strings values;
  for (const auto& value : asked) {
    if (value != "each") {
      append_new(values, value);
      continue;
    }
    for (const auto node :
         axis == "cpu-node" ? nodes_of(current_affinity()) : allowed_memory_nodes())
      append_new(values, std::to_string(node));
  }
  return values;
}

std::string textbook_of(const BackendInfo& backend) {
  if (!backend.textbook.empty()) return backend.textbook;
  const auto tuning = std::ranges::find(backend.gains, usual_gains::tuning().name, &Gain::name);
  return tuning == backend.gains.end() ? usual_gains::tuning().from : tuning->from;
}

Strings asked_variants(const Flags& flags, const BackendInfo& backend) {
  Strings asked = values_of(flags, "variant");
  if (contains(asked, textbook_variant)) asked.push_back(textbook_of(backend));
  return asked;
}

// A backend that knows none of the names runs its default.
Strings known_or_default(const Strings& asked, const Strings& known) {
  if (contains(asked, "all") || known.empty()) return known;
  Strings chosen;
  for (const auto& name : asked) {
    if (contains(known, name)) append_new(chosen, name);
  }
  return chosen.empty() ? Strings{known.front()} : chosen;
}

class Sweep {
 public:
  Sweep(const Flags& flags, Backends& backends, Works& works)
      : flags_(flags),
        backends_(backends),
        types_(chosen_types(flags)),
        works_(works.chosen_in(flags, types_)),
        own_values_(own_axis_values(flags)),
        rounds_(rounds_of(flags)) {
    for (const Axis* axis : axes_in_nesting_order()) {
      if (axis->kind != AxisKind::offered && axis != &size_axis())
        values_[axis->name] = shared(axis_values(flags, *axis));
    }
    for (const Type type : types_) sizes_[type] = shared(axis_values(flags, size_axis(), type));
    for (const auto& name : backends_of(flags, backends))
      chosen_.push_back(&backends.describe(name));
    // What such a backend offers cannot be told, and its absence is the error to report.
    const auto is_missed = [&](const BackendInfo* backend) {
      return backend->load_error && named(*backend);
    };
    if (chosen_.empty() || std::ranges::any_of(chosen_, is_missed)) return;
    check_variants_and_transfers();
    check_own_axes();
  }

  void add_products(std::vector<Product>& products) {
    for (const BackendInfo* backend : chosen_) {
      for (const Work& work : works_) {
        for (const Type type : types_) {
          for (const auto& variant :
               known_or_default(asked_variants(flags_, *backend), variants_for(*backend, work))) {
            for (const auto& kind :
                 backend->reads("device-kind") ? *values_.at("device-kind") : Strings{"gpu"})
              products.push_back(product(*backend, work, type, variant, kind));
          }
        }
      }
    }
  }

 private:
  void check_variants_and_transfers() const {
    Strings variants;
    Strings transfers;
    for (const BackendInfo* backend : chosen_) {
      for (const Work& work : works_) {
        for (const auto& name : variants_for(*backend, work)) append_new(variants, name);
      }
      for (const auto& name : backend->transfers) append_new(transfers, name);
    }
    append_new(variants, std::string(textbook_variant));
    try {
      if (flags_.contains("variant")) chosen_names(flags_, "variant", variants);
      chosen_names(flags_, "transfer", transfers);
    } catch (const UserError& error) {
      throw UserError("{} (for the chosen backends and ops; `vbench list` shows the rest)",
                      error.what());
    }
  }

  void check_own_axes() const {
    Flags offered;
    for (const BackendInfo* backend : chosen_) {
      for (const OwnAxis& axis : backend->own_axes) {
        for (const auto& value : axis.values) append_new(offered[axis.name], value);
      }
    }
    for (const auto& [name, values] : own_values_) {
      if (find_axis(name) != nullptr)
        throw UserError("--set: '{0}' is vbench's own axis; write --{0}", name);
      if (!offered.contains(name))
        throw UserError("'{}' is not an axis of the chosen backends; `vbench list` shows theirs",
                        name);
      for (const auto& value : values) {
        if (value != "all" && !contains(offered[name], value))
          throw UserError("--set {}: '{}' is unknown; choose from {} or all", name, value,
                          join(offered[name]));
      }
    }
  }

  [[nodiscard]] bool named(const BackendInfo& backend) const {
    return contains(values_of(flags_, "backend"), backend.name);
  }

  [[nodiscard]] bool uses_all() const {
    return std::ranges::any_of(
        Strings{"op", "type", "variant", "transfer"},
        [&](const std::string& axis) { return contains(values_of(flags_, axis), "all"); });
  }

  std::shared_ptr<const Strings> values_for(const BackendInfo& backend, const std::string& axis,
                                            const std::string& device_kind) {
    if (axis == "device-kind") return shared({device_kind});
    if (find_axis(axis)->kind == AxisKind::node && !backends_.run_elsewhere())
      return shared(with_each_node(axis, *values_.at(axis)));
    if (axis != "device" || !contains(*values_.at(axis), "all")) return values_.at(axis);
    const auto counts = backends_.device_counts(backend.name);
    if (!counts) return shared({"all"});
    Strings devices;  // with none, device 0 reports why
    for (std::size_t device = 0; device < std::max<std::size_t>(1, counts->of(device_kind));
         ++device)
      devices.push_back(std::to_string(device));
    return shared(devices);
  }

  // Nothing where these cases lack the axis.
  std::optional<Dimension> dimension_of(const Axis& axis, const BackendInfo& backend,
                                        const Variant& variant, const Work& work, Type type,
                                        const std::string& device_kind) {
    const std::string name = axis.name;
    if (&axis == &size_axis()) return Dimension{name, sizes_.at(type), ""};
    if (work.is_latency() && axis.scope == AxisScope::declared && !axis.needs_own_worker)
      return std::nullopt;
    if (name == "variant") return Dimension{name, shared({variant.name}), axis.fallback};
    if (name == "transfer") {
      if (backend.transfers.empty()) return std::nullopt;
      return Dimension{name, shared(known_or_default(values_of(flags_, name), backend.transfers)),
                       backend.transfers.front()};
    }
    if (contains(variant.axes, name + "-shape")) {
      Strings shapes;
      for (const auto& value : *values_.at(name))
        append_new(shapes, is_shape(value) ? value : axis.fallback);
      return Dimension{name, shared(shapes), axis.fallback};
    }
    const bool applies = axis.scope != AxisScope::declared
                             ? has_axis_by_itself(work, axis.scope)
                             : backend.reads(name) || contains(variant.axes, name);
    if (!applies) return std::nullopt;
    return Dimension{name, values_for(backend, name, device_kind), axis.fallback};
  }

  Product product(const BackendInfo& backend, const Work& work, Type type,
                  const std::string& variant_name, const std::string& device_kind) {
    const bool required = named(backend) && !is_on(flags_, "skip-unavailable");
    Product result{{"", backend.name, work, type, {}, required, !required || uses_all(), rounds_},
                   {}};
    const Variant& variant = *std::ranges::find(backend.variants, variant_name, &Variant::name);
    for (const Axis* axis : axes_in_nesting_order()) {
      if (auto dimension = dimension_of(*axis, backend, variant, work, type, device_kind))
        result.dimensions.push_back(std::move(*dimension));
    }
    for (const OwnAxis& axis : backend.own_axes) {
      const auto asked = own_values_.find(axis.name);
      result.dimensions.push_back(
          {axis.name,
           shared(known_or_default(asked == own_values_.end() ? Strings{} : asked->second,
                                   axis.values)),
           axis.values.front()});
    }
    return result;
  }

  const Flags& flags_;
  Backends& backends_;
  std::vector<Type> types_;
  std::vector<Work> works_;
  Flags own_values_;
  std::uint64_t rounds_;
  std::map<std::string, std::shared_ptr<const Strings>> values_;
  std::map<Type, std::shared_ptr<const Strings>> sizes_;
  std::vector<const BackendInfo*> chosen_;
};

CaseSpec case_at(const Product& product, std::size_t index) {
  CaseSpec spec = product.common;
  CaseId id{spec.backend, spec.work.name(), std::string(info(spec.type).name), {}};
  for (auto dimension = product.dimensions.rbegin(); dimension != product.dimensions.rend();
       ++dimension) {
    const std::string& value = (*dimension->values)[index % dimension->values->size()];
    index /= dimension->values->size();
    spec.axes[dimension->axis] = value;
    if (value != dimension->fallback) id.axes[dimension->axis] = value;
  }
  spec.id = id.text();
  return spec;
}

}  // namespace

Strings chosen_backends(const std::vector<Flags>& sweeps, const Backends& backends) {
  Strings names;
  Works works;
  for (const Flags& sweep : with_cases_as_sweeps(sweeps, works)) {
    for (const auto& name : backends_of(sweep, backends)) append_new(names, name);
  }
  return names;
}

Plan make_plan(const std::vector<Flags>& sweeps, Backends& backends) {
  std::vector<Product> products;
  double cases = 0;
  Works works;
  for (const Flags& flags : with_cases_as_sweeps(sweeps, works)) {
    std::size_t counted = products.size();
    Sweep(flags, backends, works).add_products(products);
    for (; counted < products.size(); ++counted) cases += products[counted].size();
    if (cases > max_cases) {
      throw UserError(
          "the sweep has {:.0f} cases or more, past the limit of {}; give fewer values, or split "
          "it",
          cases, max_cases);
    }
  }
  Plan plan;
  std::unordered_map<std::string, std::size_t> positions;
  for (const Product& product : products) {
    for (std::size_t i = 0, count = static_cast<std::size_t>(product.size()); i < count; ++i) {
      CaseSpec spec = case_at(product, i);
      const auto [entry, is_new] = positions.try_emplace(spec.id, plan.size());
      if (is_new) plan.push_back(std::move(spec));
      plan[entry->second].rounds = std::max(plan[entry->second].rounds, product.common.rounds);
    }
  }
  if (plan.empty())
    throw UserError("no backend is left to run; see `vbench list`, and check --exclude");
  return plan;
}

}  // namespace vbench
