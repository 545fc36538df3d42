// The plain fields of a result, each named once for both reading and writing.
#pragma once

#include "report/model.hpp"

namespace vbench {

// Every result has these, if only as null.
template <class R, class Visit>
void result_fields(R& r, Visit&& visit) {
  visit("id", r.id);
  visit("system", r.system);
  visit("backend", r.backend);
  visit("op", r.op);
  visit("type", r.type);
  visit("n", r.n);
  visit("status", r.status);
  visit("reason", r.reason);
  visit("ran_on", r.ran_on);
  visit("device_name", r.device_name);
  visit("verified", r.verified);
  visit("baseline", r.baseline);
  visit("compute_includes_transfer", r.compute_includes_transfer);
  visit("clock", r.clock);
  visit("batch", r.batch);
  visit("fits_in", r.fits_in);
  visit("bytes", r.bytes);
  visit("flops", r.flops);
  visit("setup_seconds", r.setup_seconds);
  visit("bandwidth_gbs", r.bandwidth_gbs);
  visit("gflops", r.gflops);
  visit("peak_gbs", r.peak_gbs);
  visit("percent_of_peak", r.percent_of_peak);
  visit("warnings", r.warnings);
}

// These are left out where they hold nothing.
template <class R, class Visit>
void optional_result_fields(R& r, Visit&& visit) {
  visit("set", r.own_axes);
  visit("loop", r.loop);
  visit("let", r.lets);
  visit("method", r.method);
  visit("loads", r.loads);
  visit("latency_ns", r.latency_ns);
  visit("round_ids", r.round_ids);
  visit("yardstick", r.yardstick);
  visit("tags", r.tags);
  visit("imported_from", r.imported_from);
  visit("stands_in", r.stands_in);
}

template <class S, class Visit>
void series_fields(S& s, Visit&& visit) {
  visit("median", s.median);
  visit("min", s.min);
  visit("max", s.max);
  visit("ci_low", s.ci_low);
  visit("ci_high", s.ci_high);
  visit("samples", s.rounds);
}

}  // namespace vbench
