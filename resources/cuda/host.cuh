// Declarations that let a file keep its `main`. Host code is checked, but never compiled or run.

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
using cudaStream_t = struct __ks_stream*;
using cudaEvent_t = struct __ks_event*;

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, maxThreadsPerBlock,
      maxThreadsPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
};

// clang turns a launch into one of these two.
cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = nullptr);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                     cudaStream_t stream = nullptr);

const char* cudaGetErrorString(cudaError_t);
const char* cudaGetErrorName(cudaError_t);

#define KS_RUNTIME(name)        \
  template <class... Arguments> \
  cudaError_t cuda##name(const Arguments&...);

KS_RUNTIME(Malloc)
KS_RUNTIME(MallocHost)
KS_RUNTIME(MallocManaged)
KS_RUNTIME(Free)
KS_RUNTIME(FreeHost)
KS_RUNTIME(Memcpy)
KS_RUNTIME(MemcpyAsync)
KS_RUNTIME(MemcpyToSymbol)
KS_RUNTIME(MemcpyFromSymbol)
KS_RUNTIME(Memset)
KS_RUNTIME(DeviceSynchronize)
KS_RUNTIME(DeviceReset)
KS_RUNTIME(GetLastError)
KS_RUNTIME(PeekAtLastError)
KS_RUNTIME(GetDevice)
KS_RUNTIME(SetDevice)
KS_RUNTIME(GetDeviceCount)
KS_RUNTIME(GetDeviceProperties)
KS_RUNTIME(EventCreate)
KS_RUNTIME(EventRecord)
KS_RUNTIME(EventSynchronize)
KS_RUNTIME(EventElapsedTime)
KS_RUNTIME(EventDestroy)
KS_RUNTIME(StreamCreate)
KS_RUNTIME(StreamSynchronize)
KS_RUNTIME(StreamDestroy)

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX INT_MAX
#define CLOCKS_PER_SEC 1000000L

extern "C" {
using FILE = struct __ks_file;
extern FILE *stdout, *stderr;
int printf(const char* format, ...);
int fprintf(FILE*, const char* format, ...);
int puts(const char*);
void* malloc(size_t);
void* calloc(size_t, size_t);
void free(void*);
void exit(int);
int atoi(const char*);
int rand();
void srand(unsigned);
using time_t = long;
using clock_t = long;
time_t time(time_t*);
clock_t clock();
}

namespace std {
using ::fprintf, ::puts, ::malloc, ::calloc, ::free, ::exit, ::atoi, ::rand, ::srand, ::time, ::clock,
    ::clock_t;

struct ostream {
  template <class T>
  ostream& operator<<(const T&);
};
extern ostream cout, cerr;
extern const char endl, fixed, scientific;
char setw(int);
char setprecision(int);

template <class T>
struct vector {
  explicit vector(size_t = 0, const T& = T());
  T& operator[](size_t) const;
  T* data() const;
  T* begin() const;
  T* end() const;
  size_t size() const;
  void resize(size_t, const T& = T());
  void push_back(const T&);
};
}  // namespace std
