// A plugin from a later release.
#include <vbench/abi.h>

const vbench_table* vbench_plugin() {
  static vbench_table table{};
  table.size = sizeof table;
  table.interface_version = VBENCH_INTERFACE_VERSION + 41;
  return &table;
}
