// Any text is refused with a UserError, or gives a loop that can be counted, followed by the oracle
// and turned into source that holds none of that text.
#include <cstdlib>

#include "base/errors.hpp"
#include "loop/forecast.hpp"
#include "loop/undefined.hpp"
#include "loop/work.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  using namespace vbench;
  const auto definition = loop::Definition::parse({data, data + size});
  if (loop::Definition::parse(definition.text()).tree.hash() != definition.tree.hash())
    std::abort();
  for (const Type type : {Type::f32, Type::i64}) {
    if (definition.unsuited_to(type)) continue;
    Case c{.type = type, .n = 3, .loop = loop::loop_of(definition, type, 3)};
    if (c.loop->source.find_first_of("\"'\\`$@") != std::string::npos ||
        c.moved_bytes() > 2 * c.held_bytes())
      std::abort();
    with_type(type, [&]<class T>() {
      const loop::Oracle<T> oracle(definition, c, {definition, c, 1});
      if (const auto at = loop::survey(definition.tree, oracle, {0, c.n}).undefined_at)
        loop::explain_undefined(definition, c, 1, *at);
    });
  }
  return 0;
} catch (const vbench::UserError&) {
  return 0;
}
