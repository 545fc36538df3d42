#include "cpu/loop_kernels.hpp"

#include "cpu/instruction_set.hpp"
#include "cpu/textbook.hpp"
#include "loops/module.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view tuned_loop, textbook_loop;
}

namespace {

constexpr InstructionSet instruction_sets[] = {VBENCH_INSTRUCTION_SETS};

Recipe host_recipe(const Case& c, std::string name, std::string_view kernels,
                   const std::string& flags) {
  return {std::move(name),
          kernels,
          VBENCH_CXX,
          "VBENCH_CXX",
          VBENCH_LOOP_FLAGS " " + flags + (has_fast_math(c) ? relaxed_math : "") + " -lm",
          "install g++ (apt-get install g++), or load its module"};
}

Recipe tuned_recipe(const Case& c, const InstructionSet& set) {
  return host_recipe(c, "tuned-" + std::string(set.name), embedded::tuned_loop, set.flags);
}

Recipe textbook_recipe(const Case& c) {
#ifdef _OPENMP
  return host_recipe(c, "textbook-threads", embedded::textbook_loop, VBENCH_OPENMP_FLAGS);
#else
  return host_recipe(c, "textbook", embedded::textbook_loop, "");
#endif
}

}  // namespace

SimdKernel tuned_kernel_of_loop(const Case& c) {
  const void* const kernel = load_module(c, tuned_recipe(c, chosen_among(instruction_sets)));
  return {reinterpret_cast<TunedKernel*>(const_cast<void*>(kernel)), chosen_instruction_set()};
}

TextbookLoops textbook_of_loop(const Case& c) {
  const auto* const by_style =
      static_cast<const TextbookLoops*>(load_module(c, textbook_recipe(c)));
  return by_style[static_cast<int>(style_of(c.variant))];
}

void build_cpu_loop(const Case& c) {
  if (!is_simd_variant(c.variant)) return static_cast<void>(build_module(c, textbook_recipe(c)));
  for (const InstructionSet& set : instruction_sets) build_module(c, tuned_recipe(c, set));
}

}  // namespace vbench
