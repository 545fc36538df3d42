#include "worker/worker.hpp"

#include <unistd.h>

#include <iostream>

#include "base/errors.hpp"
#include "report/codec.hpp"
#include "system/allocation.hpp"
#include "worker/channel.hpp"
#include "worker/measurement.hpp"
#include "worker/protocol.hpp"

namespace vbench {
namespace {

// What can be said of a case, or done for it, without touching hardware.
Json answer_offline(Plugin& plugin, const Json& request) {
  const auto spec = request["case"].get<CaseSpec>();
  Case c = resolve(spec, request.value("ranks", 1U));
  attach_loop(spec, c);
  if (request.value("build", false)) {
    plugin.build(c);
    return Json::object();
  }
  const std::uint64_t first = plugin.host_bytes(c);
  c.rank = std::min(1U, c.ranks - 1);
  return {{"first_rank", first}, {"other_rank", plugin.host_bytes(c)}};
}

void describe(Channel& channel, const Path& path) {
  Plugin plugin(path);
  plugin.describe();
  channel.send(plugin.take_notes());
  for (std::string line; !(line = channel.receive()).empty();)
    channel.send(answer_offline(plugin, Json::parse(line)));
}

class Server {
 public:
  explicit Server(Channel& channel) : channel_(channel) {}

  void serve(const Path& path, unsigned ranks, bool follows) {
    const Cpus allowed = current_affinity();  // loading an OpenMP runtime may narrow it
    const auto launched = launched_rank();
    channel_.set_leading(!follows && (ranks == 1 || (launched && launched->rank == 0)));
    Plugin& first = plugins_.try_emplace(path, path).first->second;
    const Membership membership = first.open();
    if (membership.ranks != ranks) {
      first.close();
      throw Skipped(fmt::format(
          "{} processes were started, but each sees {}: the launcher does not match the backend's "
          "MPI library, or a launcher's variables are left over; use `srun --mpi=pmix`, or that "
          "library's own mpiexec",
          ranks, plural(membership.ranks, "rank")));
    }
    rank_ = ranks > 1 ? std::optional(membership.rank) : std::nullopt;
    Team team(first, membership, allowed);
    const bool leads = team.rank() == 0;
    channel_.set_leading(leads && !follows);
    system_notes_[path] = first.take_notes();
    if (leads) channel_.send(system_notes_[path]);
    for (std::string line; !(line = team.first_text(leads ? channel_.receive() : "")).empty();) {
      const Json request = Json::parse(line);
      const Path wanted = request["plugin"].get<std::string>();
      const auto [entry, is_new] = plugins_.try_emplace(wanted, wanted);
      if (is_new) entry->second.open();
      system_notes_.try_emplace(wanted, entry->second.take_notes());
      if (!request.contains("case")) {
        if (leads) channel_.send(system_notes_[wanted]);
        continue;
      }
      const Result result = measure(entry->second, team, request["case"].get<CaseSpec>(),
                                    request["sampling"].get<Sampling>());
      if (leads) channel_.send(encode(result));
    }
    for (auto& [name, plugin] : plugins_) {
      if (&plugin != &first) plugin.close();
    }
    first.close();
  }

  [[nodiscard]] std::string blame(const std::string& reason) const {
    return rank_ ? fmt::format("rank {}: {}", *rank_, reason) : reason;
  }

 private:
  Channel& channel_;
  std::map<Path, Plugin> plugins_;
  std::map<Path, Json> system_notes_;
  std::optional<unsigned> rank_;
};

}  // namespace

int worker_main(const Strings& arguments) {
  const std::string mode = arguments.empty() ? "" : arguments[0];
  if (arguments.size() != (mode == "describe" ? 2 : 3))
    throw UserError("`vbench worker` is for vbench's own use; see `vbench --help`");
  Channel channel;
  Server server(channel);
  // Other ranks may be waiting for this one, so it leaves at once and its launcher ends them.
  const auto give_up = [&](Status status, const std::string& reason) {
    if (mode == "follow") {
      std::cerr << "vbench: " << server.blame(reason) << '\n';
    } else {
      channel.send({{"fatal", status}, {"reason", server.blame(reason)}});
    }
    _exit(exit_not_measured);
  };
  try {
    if (mode == "describe") {
      describe(channel, arguments[1]);
    } else {
      server.serve(arguments[1], to_number<unsigned>(arguments[2]).value_or(1), mode == "follow");
    }
  } catch (const Skipped& error) {
    give_up(Status::skipped, error.what());
  } catch (const Refused& error) {
    give_up(Status::refused, error.what());
  } catch (const std::exception& error) {
    give_up(Status::crashed, error.what());
  }
  return exit_ok;
}

}  // namespace vbench
