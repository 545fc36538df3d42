#include "worker/services.hpp"

#include <vbench/errors.hpp>

#include "base/clock.hpp"
#include "loop/cache.hpp"
#include "system/binding.hpp"

namespace vbench {
namespace {

std::optional<BuildRecord> last_build;

Path module_for(const vbench_recipe& recipe) {
  if (*recipe.source == '\0')
    return (loop::shipped_folder() / recipe.shipped_name).concat(recipe.module_suffix);
  const Stopwatch clock;
  const loop::Built built =
      loop::build_module({recipe.source, recipe.source_suffix, recipe.module_suffix,
                          recipe.compiler, recipe.variable, recipe.flags, recipe.remedy});
  last_build = {built.compiler, recipe.flags, built.was_cached, clock.seconds()};
  return built.module;
}

// No exception may cross the C interface.
int build_for_plugin(const vbench_recipe* recipe, const char** answer) {
  static std::string kept;
  const auto give = [&](vbench_status status, const std::string& text) {
    kept = text;
    *answer = kept.c_str();
    return status;
  };
  try {
    return give(VBENCH_OK, module_for(*recipe));
  } catch (const Skipped& error) {
    return give(VBENCH_SKIPPED, error.what());
  } catch (const std::exception& error) {
    return give(VBENCH_REFUSED, error.what());
  }
}

}  // namespace

const vbench_services& plugin_services() {
  static const vbench_services services = [] {
    vbench_services all = binding_services();
    all.build = build_for_plugin;
    return all;
  }();
  return services;
}

std::optional<BuildRecord> take_build_record() { return std::exchange(last_build, std::nullopt); }

}  // namespace vbench
