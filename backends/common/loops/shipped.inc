// Written by `vbench manual --format loops`; do not edit.
// clang-format off
namespace vbench::element {

// c[i] = a[idx[i]]
template <class T>
struct gather_loop {
  using Value = T;
  using Reads = List<Via<0, 1, 0>>;
  using Writes = List<At<2, 1, 0>>;
  using Totals = List<>;
  static constexpr int scalar_count = 0;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.out[0] = in[0];
  }
};
#define VBENCH_TOTALS_OF_gather(each)
VBENCH_EXPORT_LOOP(vbench_gather_f64, gather_loop<f64>, VBENCH_TOTALS_OF_gather)
VBENCH_EXPORT_LOOP(vbench_gather_f32, gather_loop<f32>, VBENCH_TOTALS_OF_gather)
VBENCH_EXPORT_LOOP(vbench_gather_i32, gather_loop<i32>, VBENCH_TOTALS_OF_gather)
VBENCH_EXPORT_LOOP(vbench_gather_i64, gather_loop<i64>, VBENCH_TOTALS_OF_gather)

// c[idx[i]] = a[i]
template <class T>
struct scatter_loop {
  using Value = T;
  using Reads = List<At<0, 1, 0>>;
  using Writes = List<Via<1, 2, 0>>;
  using Totals = List<>;
  static constexpr int scalar_count = 0;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.out[0] = in[0];
  }
};
#define VBENCH_TOTALS_OF_scatter(each)
VBENCH_EXPORT_LOOP(vbench_scatter_f64, scatter_loop<f64>, VBENCH_TOTALS_OF_scatter)
VBENCH_EXPORT_LOOP(vbench_scatter_f32, scatter_loop<f32>, VBENCH_TOTALS_OF_scatter)
VBENCH_EXPORT_LOOP(vbench_scatter_i32, scatter_loop<i32>, VBENCH_TOTALS_OF_scatter)
VBENCH_EXPORT_LOOP(vbench_scatter_i64, scatter_loop<i64>, VBENCH_TOTALS_OF_scatter)

// c[i] = a[4*i]
template <class T>
struct stride_loop {
  using Value = T;
  using Reads = List<At<0, 4, 0>>;
  using Writes = List<At<1, 1, 0>>;
  using Totals = List<>;
  static constexpr int scalar_count = 0;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.out[0] = in[0];
  }
};
#define VBENCH_TOTALS_OF_stride(each)
VBENCH_EXPORT_LOOP(vbench_stride_f64, stride_loop<f64>, VBENCH_TOTALS_OF_stride)
VBENCH_EXPORT_LOOP(vbench_stride_f32, stride_loop<f32>, VBENCH_TOTALS_OF_stride)
VBENCH_EXPORT_LOOP(vbench_stride_i32, stride_loop<i32>, VBENCH_TOTALS_OF_stride)
VBENCH_EXPORT_LOOP(vbench_stride_i64, stride_loop<i64>, VBENCH_TOTALS_OF_stride)

// c[i] = s*(a[i-1] + 2*a[i] + a[i+1])
template <class T>
struct stencil_loop {
  using Value = T;
  using Reads = List<At<0, 1, 0>, At<0, 1, 1>, At<0, 1, 2>>;
  using Writes = List<At<1, 1, 0>>;
  using Totals = List<>;
  static constexpr int scalar_count = 1;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.out[0] = (scalars[0] * ((in[0] + (T(2) * in[1])) + in[2]));
  }
};
#define VBENCH_TOTALS_OF_stencil(each)
VBENCH_EXPORT_LOOP(vbench_stencil_f64, stencil_loop<f64>, VBENCH_TOTALS_OF_stencil)
VBENCH_EXPORT_LOOP(vbench_stencil_f32, stencil_loop<f32>, VBENCH_TOTALS_OF_stencil)
VBENCH_EXPORT_LOOP(vbench_stencil_i32, stencil_loop<i32>, VBENCH_TOTALS_OF_stencil)
VBENCH_EXPORT_LOOP(vbench_stencil_i64, stencil_loop<i64>, VBENCH_TOTALS_OF_stencil)

// c[i] += a[i] + s*b[i]
template <class T>
struct nstream_loop {
  using Value = T;
  using Reads = List<At<0, 1, 0>, At<1, 1, 0>, At<2, 1, 0>>;
  using Writes = List<At<2, 1, 0>>;
  using Totals = List<>;
  static constexpr int scalar_count = 1;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.out[0] = (in[2] + (in[0] + (scalars[0] * in[1])));
  }
};
#define VBENCH_TOTALS_OF_nstream(each)
VBENCH_EXPORT_LOOP(vbench_nstream_f64, nstream_loop<f64>, VBENCH_TOTALS_OF_nstream)
VBENCH_EXPORT_LOOP(vbench_nstream_f32, nstream_loop<f32>, VBENCH_TOTALS_OF_nstream)
VBENCH_EXPORT_LOOP(vbench_nstream_i32, nstream_loop<i32>, VBENCH_TOTALS_OF_nstream)
VBENCH_EXPORT_LOOP(vbench_nstream_i64, nstream_loop<i64>, VBENCH_TOTALS_OF_nstream)

// m = max(m, a[i])
template <class T>
struct max_loop {
  using Value = T;
  using Reads = List<At<0, 1, 0>>;
  using Writes = List<>;
  using Totals = List<Maximum<T>>;
  static constexpr int scalar_count = 0;

  static VBENCH_INLINE void compute([[maybe_unused]] const T* in, [[maybe_unused]] const T* scalars,
                                    [[maybe_unused]] Count i, Made<T, Writes, Totals>& made) {
    made.terms[0] = in[0];
  }
};
#define VBENCH_TOTALS_OF_max(each) each(0, max)
VBENCH_EXPORT_LOOP(vbench_max_f64, max_loop<f64>, VBENCH_TOTALS_OF_max)
VBENCH_EXPORT_LOOP(vbench_max_f32, max_loop<f32>, VBENCH_TOTALS_OF_max)
VBENCH_EXPORT_LOOP(vbench_max_i32, max_loop<i32>, VBENCH_TOTALS_OF_max)
VBENCH_EXPORT_LOOP(vbench_max_i64, max_loop<i64>, VBENCH_TOTALS_OF_max)

}  // namespace vbench::element
