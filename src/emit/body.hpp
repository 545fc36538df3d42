// A loop as a person would write it in C++, printed from its tree.
#pragma once

#include <set>
#include <vbench/ops.hpp>

#include "loop/tree.hpp"

namespace vbench::emit {

// The tree with the user's names, but for those that C++, its libraries or `taken` have.
loop::Tree with_free_names(loop::Tree tree, std::set<std::string> taken);

std::string literal_of(double number, Type type);
// `arrays` stands before the name of an index array.
std::string subscript_of(const loop::Tree& tree, const loop::Element& element,
                         const std::string& arrays = "");
std::string joining(Combiner combiner, const std::string& total, const std::string& term);
// A statement a line.
std::string body_of(const loop::Tree& tree, Type type);

}  // namespace vbench::emit
