// The loops as a textbook writes them.
#pragma once

#include <string>

#include "cpu/kernels.hpp"

namespace vbench {

using TextbookLoop = void (*)(const Operands&, unsigned threads);

// `variant` is naive or, for a reduction, atomic or critical.
TextbookLoop textbook_loop(Op op, Type type, const std::string& variant);

}  // namespace vbench
