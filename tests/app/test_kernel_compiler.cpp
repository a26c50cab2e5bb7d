// From CUDA C to PTX: messages, guards and limits.

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include "tests/support/compiled.h"

using namespace ks;
using namespace ks::test;

namespace {

const std::string kEmptyKernel = "__global__ void kernel(const float* in, float* out, int n) {}\n";
const std::string kTenTimes = "#define TEN(x) x x x x x x x x x x\n";

/// Keeps the preprocessor busy for years, in little memory.
const std::string kEndlessSource =
    "#if __INCLUDE_LEVEL__ < 60\n#include \"kernel.cu\"\n#include \"kernel.cu\"\n#endif\n";

warps::Kernel compiled(const std::string& source, const app::CompileLimits& limits = {}) {
  return app::compileKernel("mine.cu", source, {}, limits);
}

QString saidOf(const std::string& source, const app::CompileLimits& limits = {}) {
  return listed(compiled(source, limits).diagnostics);
}

[[nodiscard]] auto withVariable(const char* name, const QString& value) {
  const QByteArray usual = qgetenv(name);
  qputenv(name, value.toUtf8());
  return qScopeGuard([name, usual] { usual.isNull() ? qunsetenv(name) : qputenv(name, usual); });
}

}  // namespace

// The tests are defined outside the class, since moc cannot read raw strings.
class TestKernelCompiler : public QObject {
  Q_OBJECT

  QTemporaryDir folder_;

 private slots:
  void aKernelKeepsItsSourceAndNamesNoFolder();
  void errorsAndWarningsHaveTheirPlaces();
  void anErrorInsideThePreludeIsPlacedAtItsCause();
  void aWholeProgramCompiles();
  void aMainThatNeedsMoreGetsOneMessage();
  void whatIsMissingIsRefusedByNameAndLine_data();
  void whatIsMissingIsRefusedByNameAndLine();
  void noFileCanBeRead_data();
  void noFileCanBeRead();
  void theEnvironmentAddsNoFlag();
  void aCrashIsAnErrorAndLeavesNothing();
  void timeIsLimited();
  void memoryIsLimited();
  void sizesAreLimited();
  void aStopEndsIt();
  void aMissingCompilerIsNamed();
};

void TestKernelCompiler::aKernelKeepsItsSourceAndNamesNoFolder() {
  const std::string source = "\xEF\xBB\xBF// größer\r\n" + kEmptyKernel;
  const warps::Kernel kernel = app::compileKernel("-o my file.cu", source);
  QCOMPARE(listed(kernel.diagnostics), "");
  QCOMPARE(kernel.name, "-o my file.cu");
  QCOMPARE(kernel.source, source);
  QVERIFY2(QString(kernel.compiler.c_str()).contains(QRegularExpression(R"(^clang \d+\.\d+)")),
           kernel.compiler.c_str());
  KS_VERIFY_CONTAINS(kernel.ptx.c_str(), ".entry _Z6kernel");
  KS_VERIFY_CONTAINS(kernel.ptx.c_str(), "\"./kernel.cu\"");
  QCOMPARE(compiled(source).ptx, kernel.ptx);
}

void TestKernelCompiler::errorsAndWarningsHaveTheirPlaces() {
  const warps::Kernel kernel = compiled(R"(__global__ void kernel(float* out) {
  out[0] = total;
  float2 pair{};
  __shfl_sync(~0U, pair, 0);
  out[1] = 1
})");
  QVERIFY(kernel.ptx.empty());
  const QString said = listed(kernel.diagnostics);
  QVERIFY2(said.startsWith("2:12 error: use of undeclared identifier 'total'\n4:3 error: "),
           qPrintable(said));
  KS_VERIFY_CONTAINS(said, "\n5:13 error: expected ';'");

  const warps::Kernel doubtful = compiled(
      "__global__ void kernel(float* out) {\n  float sum;\n  if (out[1] > 0) sum = 1;\n  out[0] = sum;\n}");
  KS_VERIFY_CONTAINS(listed(doubtful.diagnostics), "3:7 warning: variable 'sum' is used uninitialized");
  QVERIFY(!doubtful.ptx.empty());
}

void TestKernelCompiler::anErrorInsideThePreludeIsPlacedAtItsCause() {
  const QString said = saidOf("__global__ void kernel(const int* in) {\n\n  std::swap(in[0], in[1]);\n}");
  QVERIFY2(said.startsWith("3:8 error: "), qPrintable(said));
}

void TestKernelCompiler::aWholeProgramCompiles() {
  QCOMPARE(saidOf(R"(
    #include <cuda_runtime.h>
    #include "device_launch_parameters.h"
    #include <stdio.h>
    #include <stdint.h>
    #include <math.h>
    #include <cstdio>
    #include <cstdlib>
    #include <cmath>
    #include <cfloat>
    #include <algorithm>
    #include <iostream>
    #include <vector>
    using namespace std;
    typedef unsigned int uint;
    #define CHECK(call) if (cudaError_t e = call; e != cudaSuccess) { fprintf(stderr, "%s", cudaGetErrorString(e)); exit(1); }
    __host__ __device__ float level(float x) { return min(sqrtf(abs(x)), 1.0f); }
    __global__ void kernel(const float* in, float* out, int n) { out[threadIdx.x] = level(in[max(n, 0)]); }
    int main(int argc, char** argv) {
      const int n = argc > 1 ? atoi(argv[1]) : 256;
      std::vector<float> host(n);
      for (float& x : host) x = rand() / (float)RAND_MAX;
      float *in, *out = (float*)malloc(n * sizeof(float));
      CHECK(cudaMalloc((void**)&in, n * sizeof(float)));
      CHECK(cudaMemcpy(in, host.data(), n * sizeof(float), cudaMemcpyHostToDevice));
      dim3 blockDim(128), gridDim((n + blockDim.x - 1) / blockDim.x);
      kernel<<<gridDim, blockDim>>>(in, out, n);
      assert(cudaDeviceSynchronize() == cudaSuccess);
      printf("%f\n", fabs(level(host[0]) - exp(1.0)));
      cout << "done " << n << endl;
      cudaFree(in);
    })"),
           "");
}

void TestKernelCompiler::aMainThatNeedsMoreGetsOneMessage() {
  const std::string main = "int main() {\n  glutInit();\n  glutMainLoop();\n}\n";
  QCOMPARE(saidOf(kEmptyKernel + main),
           "3:3 error: use of undeclared identifier 'glutInit'. Host code is never run, so main can be left "
           "out\n");
  QVERIFY(!saidOf("int main() {}\n__global__ void kernel() { wrong(); }").contains("Host code"));
}

void TestKernelCompiler::whatIsMissingIsRefusedByNameAndLine_data() {
  QTest::addColumn<QString>("line");
  QTest::addColumn<QString>("name");
  QTest::newRow("groups") << "#include <cooperative_groups.h>"
                          << "'cooperative_groups.h' cannot be included";
  QTest::newRow("thrust") << "#include <thrust/reduce.h>"
                          << "'thrust/reduce.h' cannot be included";
  QTest::newRow("half") << "__device__ __half small;"
                        << "'__half'";
  QTest::newRow("texture") << "__device__ float f() { return tex1Dfetch<float>(0, 0); }"
                           << "'tex1Dfetch'";
  QTest::newRow("retired") << "__device__ int f() { return __shfl_down(1, 1); }"
                           << "need __shfl_down_sync";
  QTest::newRow("clock") << "__device__ long f() { return clock64(); }"
                         << "'clock64'";
  QTest::newRow("heap") << "__device__ void* f() { return malloc(4); }"
                        << "'malloc'";
}

void TestKernelCompiler::whatIsMissingIsRefusedByNameAndLine() {
  QFETCH(QString, line);
  QFETCH(QString, name);
  const QString said = saidOf(kEmptyKernel + line.toStdString()).section('\n', 0, 0);
  QVERIFY2(said.startsWith("2:") && said.contains("error") && said.contains(name), qPrintable(said));
}

void TestKernelCompiler::noFileCanBeRead_data() {
  QTest::addColumn<QString>("source");
  QTest::newRow("absolute") << "#include \"FILE\"";
  QTest::newRow("relative") << "#include \"../../../../../../../..FILE\"";
  QTest::newRow("beside the prelude") << "#include </cuda/..FILE>";
  QTest::newRow("from the environment") << "#include <private.h>";
  QTest::newRow("by macro") << "#define NAME \"FILE\"\n%:inc\\\nlude NAME";
  QTest::newRow("next") << "#include_next \"FILE\"";
  QTest::newRow("import") << "#import \"FILE\"";
  QTest::newRow("embed") << "__device__ char text[] = {\n#embed \"FILE\"\n};";
  QTest::newRow("existence") << "#if __has_include(\"FILE\")\n#error found\n#endif";
  QTest::newRow("dependency") << "#pragma GCC dependency \"FILE\"";
  QTest::newRow("module")
      << "#pragma clang module build m\nmodule m { header \"FILE\" }\n#pragma clang module endbuild";
  QTest::newRow("line") << "#line 1 \"FILE\"\nwrong";
  QTest::newRow("assembly") << R"(__global__ void kernel() { asm(".incbin \"FILE\""); })";
}

// All that comes back is the same whether or not the file exists.
void TestKernelCompiler::noFileCanBeRead() {
  QFETCH(QString, source);
  const QString path = writeFile(folder_, "private.h", "#error hidden\n");
  const auto folders = withVariable("CPATH", folder_.path());
  const std::string text = source.replace("FILE", path).toStdString();
  const warps::Kernel with = compiled(text);
  QVERIFY(QFile::remove(path));
  const warps::Kernel without = compiled(text);
  QCOMPARE(listed(with.diagnostics), listed(without.diagnostics));
  QCOMPARE(with.ptx, without.ptx);
}

void TestKernelCompiler::theEnvironmentAddsNoFlag() {
  const auto flags = withVariable("CCC_OVERRIDE_OPTIONS", "+-Dkernel=1");
  QCOMPARE(saidOf(kEmptyKernel), "");
}

void TestKernelCompiler::aCrashIsAnErrorAndLeavesNothing() {
  const QTemporaryDir temporary;
  const auto place = withVariable("TMPDIR", temporary.path());
  KS_VERIFY_CONTAINS(saidOf("#pragma clang __debug crash\n"), "0:0 error: clang failed on it");
  QVERIFY(QDir(temporary.path()).isEmpty());
}

void TestKernelCompiler::timeIsLimited() {
  QCOMPARE(saidOf(kEndlessSource, {.time = std::chrono::seconds(1)}),
           "0:0 error: compiling it takes longer than 1 s\n");
}

void TestKernelCompiler::memoryIsLimited() {
#ifndef Q_OS_LINUX
  QSKIP("only Linux limits a child's memory");
#endif
  const std::string source = kTenTimes + "TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(TEN(;)))))))))";
  KS_VERIFY_CONTAINS(saidOf(source, {.megabytes = 100}), "its limit of 100 MB of memory");
}

void TestKernelCompiler::sizesAreLimited() {
  KS_VERIFY_CONTAINS(saidOf(std::string(warps::kMaxSourceBytes + 1, ' ')), "longer than 256 KB");
  const std::string wordy = "asm volatile(\"// " + std::string(50'000, 'x') + "\");";
  KS_VERIFY_CONTAINS(saidOf(kTenTimes + "__global__ void kernel() { TEN(TEN(" + wordy + ")) }"),
                     "more than 4 MB of PTX");

  const warps::Kernel noisy = compiled(QString("#warning again\n").repeated(200).toStdString() +
                                       "#error \x1b[2J" + std::string(9000, 'x'));
  QCOMPARE(std::ssize(noisy.diagnostics), app::kMaxDiagnostics);
  const warps::Diagnostic& first = noisy.diagnostics.front();
  QCOMPARE(first.line, 201);
  QVERIFY(first.error && first.message.size() < 500 && first.message.find('\x1b') == std::string::npos);
}

void TestKernelCompiler::aStopEndsIt() {
  std::stop_source stop;
  stop.request_stop();
  QVERIFY_THROWS_EXCEPTION(Cancelled, app::compileKernel("mine.cu", kEndlessSource, stop.get_token()));
}

void TestKernelCompiler::aMissingCompilerIsNamed() {
  const auto programs = withVariable("PATH", folder_.path());
  KS_VERIFY_CONTAINS(errorOf([] { compiled(kEmptyKernel); }), "mine.cu: compiling it needs clang");
}

KS_GUILESS_SUITE(TestKernelCompiler)
#include "test_kernel_compiler.moc"
