#include "ui/profile/kernel_notes.h"

namespace ks::ui {
namespace {

using enum KernelNote::Side;

constexpr Counting kDouble{.ceiling = Counting::Ceiling::Double};
constexpr Counting kTensor{.ceiling = Counting::Ceiling::Tensor};

constexpr KernelNote kClassifierNotes[]{
    // Set-up
    {"Scale samples", Cpu, "gpu/lvq/space.cpp", R"("Scale samples")",
     "Scales every feature of every sample and stores it in single precision, once, on one thread.", kDouble},
    {"Place prototypes", Cpu, "gpu/lvq/start.cpp", R"("Place prototypes")",
     "Puts each class's prototypes on its clusters, its mean or some of its samples. Each class is one task, "
     "so few classes keep few cores busy."},
    {"Principal directions", Cpu, "gpu/lvq/start.cpp", "> startProjection(",
     "Starts GMLVQ's projection along the directions in which the samples vary most, found in six rounds of "
     "iteration."},
    {"Shuffle", Cpu, "gpu/lvq/trainer.cpp", R"("Shuffle")",
     "Draws a new order of the samples for each epoch. Only their row numbers move."},
    {"Upload samples", Cuda, "gpu/lvq/cuda/device_vectors.cu", "void DeviceVectors::upload(Context& context",
     "Copies all samples to the card once, where they stay for the whole run. Images travel as bytes, a "
     "quarter of their size as floats."},
    {"Upload model", Cuda, "gpu/lvq/cuda/device_engine.cu", "DeviceEngine::DeviceEngine(",
     "Copies the starting prototypes, their labels and any projection or learning rates to the card, once."},
    {"Unpack rows", Cuda, "gpu/lvq/cuda/device_vectors.cu", "void unpackRows(",
     "Each warp widens one uploaded row to floats, pads it to a multiple of 32, and makes the half-precision "
     "copy for the tensor cores. It mostly moves data, with neighbouring lanes on neighbouring values."},
    {"Clear moments", Cuda, "gpu/lvq/cuda/descent.cu", "DeviceDescent::Moments::Moments(",
     "Fills the running averages of the Adam optimiser with zeros, on the card itself."},
    {"Clear table", Cuda, "gpu/lvq/cuda/online.cu", R"("Clear table")",
     "Fills the table of a round's distances with zeros, on the card itself."},

    // Questions and answers
    {"Upload row numbers", Cuda, "gpu/lvq/cuda/device_engine.cu", "void DeviceEngine::send(",
     "Tells the card which samples come next: 8 bytes for each, since the samples themselves are there "
     "already."},
    {"Download winners", Cuda, "gpu/lvq/cuda/device_engine.cu", "void DeviceEngine::search(",
     "Fetches the number of each sample's nearest prototype."},
    {"Download matches", Cuda, "gpu/lvq/cuda/device_engine.cu", R"("Download matches")",
     "Fetches each sample's nearest right and wrong prototypes and their distances, from which the model is "
     "scored."},
    {"Download model", Cuda, "gpu/lvq/cuda/device_engine.cu", "void DeviceEngine::read(",
     "Fetches the prototypes and any projection, to be shown or saved."},

    // reference
    {"Plain search", Cpu, "gpu/lvq/reference.cpp", "void Reference::measure(",
     "The definition: one sample at a time is measured against every prototype, in double precision on one "
     "core. Every sample reads all the prototypes again, and each distance is a plain loop. It is there to "
     "be right, and the other methods are tested against it.",
     kDouble},
    {"Plain training", Cpu, "gpu/lvq/reference.cpp", "void Reference::train(",
     "The learning rule as it is defined, in plain loops in double precision on one core. Each sample is "
     "first measured against every prototype, and only that search is counted as operations.",
     kDouble},

    // pairwise
    {"Allocate one buffer", Cpu, "gpu/lvq/cuda/pairwise.cu", "DeviceBuffer<double> allocate(",
     "Asks the driver for device memory, four times for every distance. The CPU does this while the card "
     "waits, which is why the other methods allocate once, before they start."},
    {"Free one buffer", Cpu, "gpu/lvq/cuda/pairwise.cu", "void release(",
     "Gives device memory back, four times for every distance. The driver may first wait for the card, and "
     "the next distance asks for the same memory again."},
    {"Upload one vector", Cuda, "gpu/lvq/cuda/pairwise.cu", "double distance(",
     "Copies one sample or one prototype to the card, again for every pair that it is part of. A copy has a "
     "fixed cost of microseconds, and one vector is far too small to repay it."},
    {"Square differences", Cuda, "gpu/lvq/cuda/pairwise.cu", "void squareDifferences(",
     "Each thread squares the difference in one feature of one pair. That is a few blocks at most, so nearly "
     "all of the card is idle and the time is that of the launch itself. The squares go to device memory, "
     "only for the next kernel to read them back.",
     kDouble},
    {"Sum squares", Cuda, "gpu/lvq/cuda/pairwise.cu", "void sumSquares(",
     "One block adds up one pair's squares, halving the number of partial sums in shared memory until one is "
     "left. It uses a single multiprocessor, and passes eight barriers to produce one number.",
     kDouble},
    {"Download one number", Cuda, "gpu/lvq/cuda/pairwise.cu", R"("Download one number")",
     "Fetches one distance, 8 bytes, and the CPU waits for it before it starts on the next pair. The time is "
     "all fixed cost."},

    // batched
    {"Measure pairs", Cuda, "gpu/lvq/cuda/batched.cu", "measurePairs(cuda::Stamps",
     "Each thread sums one sample's squared distance to one prototype, in double precision. There is now "
     "work for the whole card, but every pair reads both of its vectors for itself. Neighbouring threads "
     "read samples that lie far apart, so a warp's load touches 32 cache lines. Every distance is then "
     "written to device memory.",
     kDouble},
    {"Pick nearest", Cuda, "gpu/lvq/cuda/batched.cu", "void pickNearest(",
     "Each thread reads one sample's distances back and keeps the nearest right and wrong prototypes. That "
     "is one comparison for 8 bytes, on a table that the fused method never stores.",
     kDouble},

    // fused, on a card
    {"Fused search", Cuda, "gpu/lvq/cuda/fused.cu", "searchTiles(cuda::Stamps",
     "The tensor cores multiply a tile of samples by a tile of prototypes in half precision, so each loaded "
     "value is used many times. The same kernel keeps only each sample's leaders, and no distance reaches "
     "device memory. Where rounding leaves a doubt, the warp settles it in double precision, so the answers "
     "are exact. Only the products are counted, and picking the leaders is work on top of them.",
     kTensor},
    {"Measure matches", Cuda, "gpu/lvq/cuda/device_engine.cu", "void measureMatches(",
     "Each warp measures one sample's exact distances to the two prototypes that the search found, in double "
     "precision. Its lanes read neighbouring values, four to a load, and each value of the sample is used "
     "only twice.",
     kDouble},
    {"Project samples", Cuda, "gpu/lvq/cuda/device_engine.cu", "void projectRows(",
     "Each block multiplies one sample by GMLVQ's projection, with a warp for each direction in turn. The "
     "search then works on the shorter vectors. Every block reads the whole projection, so it leans on the "
     "cache."},
    {"Project prototypes", Cuda, "gpu/lvq/cuda/device_engine.cu", "void projectRows(",
     "Each block multiplies one prototype by GMLVQ's projection, with a warp for each direction in turn. It "
     "is redone before every search, since training changes both. Few prototypes leave much of the card "
     "idle."},
    {"Weigh samples", Cuda, "gpu/lvq/cuda/descent.cu", "void weighSamples(",
     "Each warp measures one sample against its nearest right and wrong prototypes, and works out how hard "
     "it pulls on each. It reads three vectors and does a few operations on each value. A batch is little "
     "work for a card, so the launch is a good part of the time."},
    {"Move prototypes", Cuda, "gpu/lvq/cuda/descent.cu", "void movePrototypes(",
     "Each block lists the samples that pull on one prototype, sums their pulls, and takes Adam's step. "
     "Gathering by prototype needs no atomic additions, so runs repeat exactly. There are only as many "
     "blocks as prototypes, and the launch lasts as long as the one with the most samples."},
    {"Prototypes' gradients", Cuda, "gpu/lvq/cuda/descent.cu", "void findPrototypeGradients(",
     "Each block sums the pulls on one projected prototype, and takes the sum back through the projection. "
     "Neighbouring threads read neighbouring features, but there are only as many blocks as prototypes."},
    {"Projection's gradient", Cuda, "gpu/lvq/cuda/descent.cu", "findProjectionGradient(cuda::Stamps",
     "Sums over the batch and the prototypes how the cost changes with each entry of the projection, which "
     "is a matrix product. A block takes four directions and 32 features, so each loaded value feeds four "
     "multiply-adds. Its 16 warps share the rows and add up their parts in a fixed order, without atomics."},
    {"Move rows", Cuda, "gpu/lvq/cuda/descent.cu", "void moveRows(",
     "Each block takes Adam's step for one prototype or one row of the projection, and renews its "
     "half-precision copy. One launch serves both, since either alone is very little work."},
    {"Normalise projection", Cuda, "gpu/lvq/cuda/descent.cu", "void normalise(",
     "Each thread scales one entry of the projection, so that its rows keep a mean square length of 1. It is "
     "so little work that the launch is most of the time."},
    {"Learn online", Cuda, "gpu/lvq/cuda/online.cu", "learnOnline(cuda::Stamps",
     "Each sample must see the prototypes as the one before left them, which seems to leave nothing to share "
     "out. So the whole grid measures a round of up to 64 samples, one warp takes them in order using only "
     "that table, and the grid replays the moves. It is all one launch, whose blocks wait for each other "
     "twice in a round. That one warp and those waits limit it, however large the card is."},
    {"Round prototypes", Cuda, "gpu/lvq/cuda/vectors.cuh", "void roundRow(",
     "Each warp renews one prototype's half-precision copy, and measures what the rounding lost. The search "
     "needs that to know when it can trust the tensor cores."},

    // fused, on the CPU
    {"Search", Cpu, "gpu/lvq/cpu/vectors.cpp", "void fillTile(",
     "Each task multiplies a tile of samples by all prototypes, and picks the nearest while the products are "
     "in the cache. A small tile of sums stays in vector registers, so each loaded vector feeds several "
     "multiply-adds. With few features, picking the nearest costs more than the products, and it is not "
     "counted."},
    {"Search and measure", Cpu, "gpu/lvq/cpu/searcher.cpp", "Searcher::search(",
     "Finds each sample's nearest right and wrong prototypes from tiles of products in vector registers, to "
     "score the model. It then measures those two distances exactly, in double precision. Only the products "
     "are counted, so with few features or prototypes it lies far under the roof."},
    {"Search and weigh", Cpu, "gpu/lvq/cpu/descent.cpp", "void Descent::findPulls(",
     "Each task finds the nearest right and wrong prototypes for a tile of the batch, and works out how hard "
     "each sample pulls on them. The search is a matrix product in vector registers, where each loaded "
     "vector feeds several multiply-adds. A small batch stays on one thread, because it is done before "
     "another would wake up."},
    {"Move prototypes", Cpu, "gpu/lvq/cpu/descent.cpp", "void Descent::movePrototypes(",
     "Each task sums one prototype's gradient and takes Adam's step; for GMLVQ the gradient comes back "
     "through the projection. No two tasks write the same prototype, so they need no locks. Each loaded "
     "value is used once, so loads set the pace more than arithmetic does."},
    {"Projection's gradient", Cpu, "gpu/lvq/cpu/vectors.cpp",
     "void addWeighted(const Rows& weights, const Rows& rows, const Rows& sums, int first, int size) {\n  "
     "constexpr",
     "Sums over the batch and the prototypes how the cost changes with each entry of the projection, which "
     "is a matrix product. Each loaded vector feeds eight sums that stay in registers. The tasks take "
     "different features, so data with few features uses one core."},
    {"Move projection", Cpu, "gpu/lvq/cpu/descent.cpp", R"("Move projection")",
     "Takes Adam's step for each row of the projection and scales the rows back to a mean square length of "
     "1, on one thread."},
    {"Learn online", Cpu, "gpu/lvq/cpu/online.cpp", "void OnlineLearner::walkBlock(",
     "Each sample must see the prototypes as the one before left them. So 12 samples are measured against "
     "all prototypes at once, in vector registers, and then taken in order. After a move, only that "
     "prototype's distances are measured again. The walk is on one thread, and more cores help only with the "
     "measuring of a large model."},
};

}  // namespace

std::span<const KernelNote> classifierNotes() {
  return kClassifierNotes;
}

}  // namespace ks::ui
