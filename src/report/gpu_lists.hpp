// A system's GPUs, from the lists of backends that may each see some of them.
#pragma once

#include "base/json.hpp"

namespace vbench {

// A result finds a GPU that names its platform by its own notes, and any other by its position. So
// a list of those others goes first.
Json joined_gpus(const Json& known, const Json& listed);

}  // namespace vbench
