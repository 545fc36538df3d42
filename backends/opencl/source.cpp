#include "source.hpp"

#include <sstream>

#include "device/shape.hpp"

namespace vbench {

namespace embedded {
extern const std::string_view opencl_kernels;
}

namespace opencl {
namespace {

struct TypeWords {
  const char* held;  // integers unsigned, so that they wrap
  const char* ordered;
  const char* highest;
};

// In the order of known_types.
constexpr std::array<TypeWords, known_types.size()> type_words{{{"double", "double", "DBL_MAX"},
                                                                {"float", "float", "FLT_MAX"},
                                                                {"uint", "int", "INT_MAX"},
                                                                {"ulong", "long", "LONG_MAX"}}};

bool holds_indices(const Loop& loop, std::uint32_t array) {
  return std::ranges::any_of(loop.accesses, [array](const Access& access) {
    return access.indirect != 0 && access.index_array == array;
  });
}

void define_types(Type type, std::ostream& out) {
  const TypeWords& words = type_words.at(static_cast<std::size_t>(type));
  const std::size_t lanes = pack_bytes / info(type).size;
  if (type == Type::f64) out << "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  out << "typedef " << words.held << " T;\ntypedef " << words.ordered << " Ordered;\ntypedef "
      << words.held << lanes << " Pack;\n#define LANES " << lanes << "\n#define HIGHEST "
      << words.highest << "\n#define IS_INTEGER " << (words.held[0] == 'u') << '\n';
}

void define_arrays(const Loop& loop, const std::vector<ArrayShape>& arrays, std::ostream& out) {
  out << "#define ARRAYS(each)";
  for (const ArrayShape& shape : arrays) {
    const auto array = static_cast<std::uint32_t>(shape.array);
    out << " each(" << (shape.is_written() ? "" : "const ")
        << (holds_indices(loop, array) ? "uint" : "T") << ", array" << array << ')';
  }
  out << '\n';
}

void define_accesses(const Case& c, const char* name, std::uint32_t written, std::ostream& out) {
  const std::uint64_t lanes = pack_bytes / info(c.type).size;
  unsigned slot = 0;
  out << "#define " << name << "S(each)";
  for (const Access& access : c.loop->accesses) {
    if (access.written != written || holds_indices(*c.loop, access.array)) continue;
    const std::string start = access.indirect != 0
                                  ? "array" + std::to_string(access.index_array) + "[i]"
                                  : std::to_string(access.stride) + "UL * i";
    const bool is_packed = access.indirect == 0 && access.stride == 1 && access.offset % lanes == 0;
    out << " each(" << slot++ << ", array" << access.array << ", (" << start << " + "
        << access.offset << "UL), " << is_packed << ')';
  }
  out << "\n#define " << name << "_COUNT " << slot << '\n';
}

void define_totals(const Loop& loop, std::ostream& out) {
  unsigned slot = 0;
  out << "#define TOTALS(each)";
  for (const Combiner combiner : loop.combiners) {
    out << " each(" << slot++ << ", "
        << (combiner == Combiner::maximum   ? "maximum"
            : combiner == Combiner::minimum ? "minimum"
                                            : "sum")
        << ')';
  }
  out << "\n#define TOTAL_COUNT " << slot << '\n';
}

// Unless it is told, a compiler may use more registers than a large work-group has.
std::string group_attribute(const Case& c) {
  if (c.block_x == 0) return "";
  return "__attribute__((reqd_work_group_size(" + std::to_string(c.block_x * c.block_y) +
         ", 1, 1)))";
}

}  // namespace

std::string source_of(const Case& looped, const std::vector<ArrayShape>& arrays) {
  std::ostringstream out;
  define_types(looped.type, out);
  define_arrays(*looped.loop, arrays, out);
  define_accesses(looped, "READ", 0, out);
  define_accesses(looped, "WRITE", 1, out);
  define_totals(*looped.loop, out);
  out << "#define IS_TUNED " << (looped.variant == "tuned") << '\n';
  out << "#define GROUP_SIZE " << group_attribute(looped) << '\n';
  std::string kernels(embedded::opencl_kernels);
  constexpr std::string_view place = "STATEMENTS;";
  return out.str() + kernels.replace(kernels.find(place), place.size(), looped.loop->statements);
}

}  // namespace opencl
}  // namespace vbench
