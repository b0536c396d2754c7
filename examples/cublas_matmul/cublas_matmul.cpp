// A loop written by hand against the C ABI, which hands the work to a vendor's library. It sets no flags, so
// the host does broadcasting, strides and casts, and gives it C-contiguous operands with one batch axis.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <ufkit/abi.h>

#include <algorithm>
#include <climits>
#include <map>
#include <new>

namespace {

ufkit_status status_of(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return {UFKIT_OK, nullptr};
  return {status == CUBLAS_STATUS_ALLOC_FAILED ? UFKIT_OUT_OF_MEMORY : UFKIT_DEVICE_FAILED,
          cublasGetStatusString(status)};
}

/// A handle belongs to the device that was current when it was made, and holds a stream, so threads cannot
/// share one.
class Handles {
 public:
  Handles() = default;
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;
  /// It runs as its thread ends, which for the main thread is before CUDA shuts down.
  ~Handles() {
    for (const auto& [device, handle] : by_device_) {
      if (handle != nullptr) cublasDestroy(handle);
    }
  }

  cublasStatus_t get(int current_device, cublasHandle_t& handle) {
    cublasHandle_t& kept = by_device_[current_device];
    handle = kept;
    if (handle != nullptr) return CUBLAS_STATUS_SUCCESS;
    const cublasStatus_t status = cublasCreate(&handle);
    if (status == CUBLAS_STATUS_SUCCESS) kept = handle;
    return status;
  }

 private:
  std::map<int, cublasHandle_t> by_device_;
};

thread_local Handles handles;

template <class T, auto gemm_strided_batched>
ufkit_status multiply(const ufkit_plan& plan, int device) {
  // (n,k),(k,m)->(n,m)
  const int64_t batch = plan.shape[0];
  const int64_t n = plan.dims[0];
  const int64_t k = plan.dims[1];
  const int64_t m = plan.dims[2];
  const auto* a = reinterpret_cast<const T*>(plan.data[0]);
  const auto* b = reinterpret_cast<const T*>(plan.data[1]);
  auto* c = reinterpret_cast<T*>(plan.data[2]);
  auto* stream = static_cast<cudaStream_t>(plan.stream);

  if (n == 0 || m == 0) return {UFKIT_OK, nullptr};
  if (k == 0) {
    // Every sum is empty, and cuBLAS refuses a leading dimension of zero.
    const cudaError_t error = cudaMemsetAsync(c, 0, batch * n * m * sizeof(T), stream);
    return {error == cudaSuccess ? UFKIT_OK : UFKIT_DEVICE_FAILED, cudaGetErrorString(error)};
  }
  if (std::max({batch, n, k, m}) > INT_MAX)
    return {UFKIT_FAILED, "cuBLAS takes at most 2^31 - 1 matrices, rows or columns"};

  cublasHandle_t handle = nullptr;
  cublasStatus_t status = handles.get(device, handle);
  if (status == CUBLAS_STATUS_SUCCESS) status = cublasSetStream(handle, stream);
  if (status != CUBLAS_STATUS_SUCCESS) return status_of(status);

  // cuBLAS is column-major, so it sees each matrix transposed. C' = B'A' then gives C = AB.
  const T one = 1;
  const T zero = 0;
  const auto rows = static_cast<int>(m);
  const auto columns = static_cast<int>(n);
  const auto depth = static_cast<int>(k);
  return status_of(gemm_strided_batched(handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, columns, depth, &one, b, rows,
                                        k * m,                  // B' is (rows, depth)
                                        a, depth, n * k,        // A' is (depth, columns)
                                        &zero, c, rows, n * m,  // C' is (rows, columns)
                                        static_cast<int>(batch)));
}

/// No exception may cross the ABI.
template <class T, auto gemm_strided_batched>
ufkit_status map(const ufkit_plan* plan, const ufkit_host* host) {
  try {
    return multiply<T, gemm_strided_batched>(*plan, host->device);
  } catch (const std::bad_alloc&) {
    return {UFKIT_OUT_OF_MEMORY, "no memory for a cuBLAS handle"};
  }
}

constexpr ufkit_entry_points float32{
    sizeof float32, 0, map<float, cublasSgemmStridedBatched>, nullptr, nullptr, nullptr, nullptr};
constexpr ufkit_entry_points float64{
    sizeof float64, 0, map<double, cublasDgemmStridedBatched>, nullptr, nullptr, nullptr, nullptr};

constexpr ufkit_loop loop_for(const char* types, const ufkit_entry_points* cuda) {
  ufkit_loop loop{};
  loop.struct_size = sizeof loop;
  loop.ufunc = "cublas_matmul";
  loop.types = types;
  loop.cuda = cuda;
  loop.signature = "(n?,k),(k,m?)->(n?,m?)";
  return loop;
}

constexpr ufkit_loop float32_loop = loop_for("ff->f", &float32);
constexpr ufkit_loop float64_loop = loop_for("dd->d", &float64);
constexpr const ufkit_loop* loops[]{&float32_loop, &float64_loop};
constexpr ufkit_plugin plugin{sizeof plugin, UFKIT_ABI_VERSION, 2, loops};

}  // namespace

const ufkit_plugin* ufkit_plugin_entry() { return &plugin; }
