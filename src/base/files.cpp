#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <sstream>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace vbench {
namespace fs = std::filesystem;

void Descriptor::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

static UserError too_large(const Path& path, std::uintmax_t max_bytes) {
  return UserError("{}: the file is larger than the limit of {}; split it", path.string(),
                   format_bytes(static_cast<double>(max_bytes)));
}

std::ifstream open_input(const Path& path, std::uintmax_t max_bytes) {
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw UserError("{}: cannot read it: {}; check the path", path.string(), std::strerror(errno));
  if (fs::is_directory(path)) throw UserError("{}: this is a folder; name a file", path.string());
  if (fs::is_regular_file(path) && fs::file_size(path) > max_bytes)
    throw too_large(path, max_bytes);
  return in;
}

std::string read_file(const Path& path, std::uintmax_t max_bytes) {
  auto in = open_input(path, max_bytes);
  std::string text;
  // A pipe has no size to check beforehand.
  for (std::array<char, 65536> chunk{}; in.read(chunk.data(), chunk.size()).gcount() > 0;) {
    text.append(chunk.data(), static_cast<std::size_t>(in.gcount()));
    if (text.size() > max_bytes) throw too_large(path, max_bytes);
  }
  return text;
}

std::string read_kernel_file(const Path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return trim(text.str());
}

void fail_to_write(const Path& path) {
  const int cause = errno;
  const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw UserError("{}: cannot write it: {}; {}", path.string(), std::strerror(cause),
                  full ? "free some space, then try again" : "choose a path that you may write to");
}

void create_parent_folders(const Path& path) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) {
    errno = error.value();
    fail_to_write(path);
  }
}

void replace_file(const Path& path, const std::function<void(std::ostream&)>& write) {
  // Renaming over a device or a link would replace the thing itself.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    throw UserError("{}: this is not a regular file; name one", path.string());
  }
  const Path target = fs::weakly_canonical(path);
  create_parent_folders(target);
  const Path draft = fmt::format("{}.{}.tmp", target.string(), getpid());
  try {
    std::ofstream out(draft, std::ios::binary);
    if (!out) fail_to_write(path);
    write(out);
    out.close();
    if (!out) fail_to_write(path);
    const Descriptor written(open(draft.c_str(), O_WRONLY | O_CLOEXEC));
    if (fsync(written.get()) != 0 || rename(draft.c_str(), target.c_str()) != 0)
      fail_to_write(path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void replace_file(const Path& path, std::string_view text) {
  replace_file(path, [&](std::ostream& out) { out << text; });
}

}  // namespace vbench
