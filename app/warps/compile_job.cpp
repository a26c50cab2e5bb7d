#include "app/warps/compile_job.h"

#include "app/warps/formats/compiler.h"
#include "gpu/warps/exercise.h"

namespace ks::app {
namespace {

class CompileJob final : public Job {
 public:
  CompileJob(CompileRequest request, JobTools tools) : Job(std::move(tools)), request_(std::move(request)) {}

 private:
  bool advance() override {
    postResult(share(compiled(std::move(request_.kernel), tools().stop)));
    return false;
  }

  CompileRequest request_;
};

}  // namespace

warps::Kernel compiled(warps::Kernel kernel, const std::stop_token& stop) {
  const std::span<const warps::Starter> all = warps::builtInKernels();
  const auto starter = std::ranges::find(all, kernel.source, &warps::Starter::source);
  warps::Kernel made =
      starter != all.end() ? starter->kernel() : compileKernel(kernel.name, kernel.source, stop);
  made.name = std::move(kernel.name);
  made.piece = std::move(kernel.piece);
  made.exercise = std::move(kernel.exercise);
  return made;
}

std::unique_ptr<Job> makeJob(CompileRequest request, JobTools tools) {
  return std::make_unique<CompileJob>(std::move(request), std::move(tools));
}

}  // namespace ks::app
