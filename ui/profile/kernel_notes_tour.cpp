#include "ui/profile/kernel_notes.h"

namespace ks::ui {
namespace {

using enum KernelNote::Side;

// A distance in the plane is 7 operations: two differences, two squares, a sum, a root and the rounding.
constexpr Counting kProposals{
    .unit = Counting::Unit::Moves,
    .each = 24,
    .basis = "the random allowance and two distances in the plane, which is the least that a move needs"};
constexpr Counting kSwaps{
    .unit = Counting::Unit::Moves,
    .each = 33,
    .basis = "four distances in the plane, two random places, the cooling and the Metropolis test"};
constexpr Counting kLookUps{.unit = Counting::Unit::Moves,
                            .each = 5,
                            .basis = "two random places, the cooling and the Metropolis test"};
constexpr Counting kTrials{.unit = Counting::Unit::Moves,
                           .each = 7,
                           .basis = "one distance in the plane, which is the least that a move needs"};
constexpr Counting kSlices{.unit = Counting::Unit::Slices, .each = 0};

constexpr KernelNote kTourNotes[]{
    // Set-up
    {"number along Hilbert curve", Cpu, "gpu/tour/sites.cpp", "void Sites::groupCities(",
     "Sorts the cities along a Hilbert curve and numbers them in that order. Cities that are near on the map "
     "are then mostly near in memory, which helps every later stage's cache."},
    {"measure sites", Cpu, "gpu/tour/search_space.cpp", "SearchSpace::embedSites(",
     "Centres and scales the cities, and stores them in single precision, so that the search can measure "
     "edges in whole numbers."},
    {"build k-d tree", Cpu, "gpu/tour/neighbours.cpp", R"("build k-d tree")",
     "Splits the cities in two again and again, on one thread, until each leaf has 16 at most. A search for "
     "neighbours then visits a few leaves and not every city."},
    {"find neighbours", Cpu, "gpu/tour/neighbours.cpp", "void findNeighbours(",
     "Lists eight near cities for each city, from the k-d tree or, for a matrix, from its whole row. Moves "
     "join a city only to these, which spares the search nearly all hopeless ones. The cities do not depend "
     "on each other, so all cores share them."},
    {"make start tours", Cpu, "gpu/tour/hilbert.cpp", "std::vector<int> hilbertOrder(",
     "Orders the cities along Hilbert curves at different angles, one for each task. A sort is all it takes "
     "to get a tour that is far shorter than a random one."},
    {"upload problem", Cuda, "gpu/tour/metric_copy.h", "void upload(",
     "Copies the cities and the search's tables to the card, once for the whole run."},

    // textbook
    {"seed cuRAND", Cuda, "gpu/tour/cuda/textbook.cu", "void seedGenerators(",
     "Each thread sets up a random generator of its own. cuRAND skips ahead to a separate part of one "
     "sequence for each, which costs far more than drawing a number, so it is done once."},
    {"upload constant matrix", Cuda, "gpu/tour/cuda/textbook.cu", "void uploadMatrix(",
     "Copies every distance to the card's 64 KB of constant memory, which is enough for 127 cities."},
    {"upload best tour", Cuda, "gpu/tour/cuda/textbook.cu", R"("upload best tour")",
     "Copies the best tour so far to the card, for all chains to start from."},
    {"restart chains", Cuda, "gpu/tour/cuda/textbook.cu", "void copyTourToChains(",
     "Each block copies the best tour into one chain. Neighbouring threads write neighbouring addresses, "
     "which is the pattern that memory serves best."},
    {"restart chains", Cpu, "gpu/tour/cpu/textbook.cpp", "void restartChains(",
     "Copies the best tour so far into every chain."},
    {"anneal threads", Cuda, "gpu/tour/textbook_chain.h", "annealTextbookChain(",
     "Each thread anneals a tour of its own: it picks two places at random, and reverses what lies between "
     "them if the Metropolis rule agrees. The tours lie in global memory, so the threads of a warp read "
     "unrelated addresses. While one of them reverses a stretch, city by city, the others wait. Most random "
     "pairs are far apart, so a cool chain rejects nearly every move.",
     kSwaps},
    {"anneal threads (constant)", Cuda, "gpu/tour/textbook_chain.h", "annealTextbookChain(",
     "Each thread anneals a tour of its own with random 2-opt moves, and looks distances up in constant "
     "memory. That memory is fast when a whole warp reads one address, but here each thread wants another, "
     "and they are served in turn. While one thread reverses a stretch, the rest of its warp waits.",
     kLookUps},
    {"textbook chains", Cpu, "gpu/tour/textbook_chain.h", "annealTextbookChain(",
     "Each task anneals one tour: it picks two places at random, and reverses what lies between them if the "
     "Metropolis rule agrees. A hot chain spends its time on long reversals, and a cool one on moves that it "
     "rejects, since most random pairs are far apart. The cores share the chains, but each works on one move "
     "at a time.",
     kSwaps},
    {"download lengths",
     Cuda,
     "gpu/tour/cuda/textbook.cu",
     R"("download lengths")",
     "Fetches each chain's length and counts after a launch. The copy is small, so its fixed cost matters "
     "more than the bus's speed.",
     {},
     "textbook"},
    {"download swap counts", Cuda, "gpu/tour/cuda/textbook.cu", R"("download swap counts")",
     "Fetches how many cities each chain swapped, from which the next launch is sized."},
    {"download tour",
     Cuda,
     "gpu/tour/cuda/textbook.cu",
     R"("download tour")",
     "Fetches one chain's tour, when it is the best so far or is being watched.",
     {},
     "textbook"},

    // warp and anneal
    {"anneal warps", Cuda, "gpu/tour/cuda/warp.cu", "annealWarps(cuda::Stamps",
     "Each warp anneals one tour, with the tour, the cities and their neighbours all in shared memory. Most "
     "moves are rejected, so the 32 lanes try 32 at once, and then carry out the first accepted one "
     "together. Device memory is touched only at the start and the end. The work is look-ups, comparisons "
     "and branches more than arithmetic, so it stays well under the roof.",
     kProposals},
    {"upload selection", Cuda, "gpu/tour/cuda/warp.cu", R"("upload selection")",
     "Tells each chain which tour to go on from, so that the longest tours give way to the shortest without "
     "being copied."},
    {"download lengths",
     Cuda,
     "gpu/tour/cuda/warp.cu",
     R"("download lengths")",
     "Fetches each chain's length and counts after a launch. The copy is small, so its fixed cost matters "
     "more than the bus's speed.",
     {},
     "warp"},
    {"download tour",
     Cuda,
     "gpu/tour/cuda/warp.cu",
     R"("download tour")",
     "Fetches one chain's tour, when it is the best so far or is being watched.",
     {},
     "warp"},
    {"start chains", Cpu, "gpu/tour/cpu/anneal.cpp", R"("start chains")",
     "Gives each chain a start tour, the position of each city in it, and a random generator."},
    {"anneal chains", Cpu, "gpu/tour/cpu/anneal.cpp", "void anneal(std::size_t",
     "Each task anneals one tour by exchanging two or three edges between near cities. It sweeps the cities "
     "in their Hilbert order, so what a move needs is mostly in the cache. A move is a string of look-ups "
     "and branches that each wait for the last, which leaves the vector units idle.",
     kProposals},
    {"copy selected chains", Cpu, "gpu/tour/cpu/anneal.cpp", "void copyParents(",
     "Replaces the longest eighth of the tours with copies of the shortest."},

    // cells and hybrid
    {"clear counters", Cuda, "gpu/tour/colony_on.h", "void withdrawAll(",
     "Fills lengths, tallies or edge counts with zeros, on the card itself."},
    {"clear counters", Cpu, "gpu/runtime/host_machine.h", "void zero(",
     "Fills lengths, tallies or edge counts with zeros."},
    {"upload tour", Cuda, "gpu/tour/colony_on.h", R"("upload tour")",
     "Copies one tour to the card, to be dealt out to part or all of the population."},
    {"deal tours", Both, "gpu/tour/kernels/tours.h", "struct DealTours",
     "Copies a start tour into each member of the population, notes each city's position, and adds up the "
     "length. It is one pass over the tours, in stretches of 1,024 cities that need nothing from each "
     "other."},
    {"anneal cells", Cuda, "gpu/tour/kernels/cell.h", "void anneal(const Team&",
     "Each warp loads a cell of up to 256 near cities into shared memory and anneals the pieces of the tour "
     "that cross it. The pieces keep their ends, so all cells can change at once and still make one tour. "
     "The 32 lanes try 32 moves together, and carry out the first that is accepted. A city's number within a "
     "cell fits in a byte, which lets many cells share a multiprocessor.",
     kProposals},
    {"anneal cells", Cpu, "gpu/tour/kernels/cell.h", "void anneal(const Team&",
     "The card's kernel, run with one lane in place of 32. A core copies a cell of up to 256 near cities "
     "into a few kilobytes, and anneals the pieces of the tour that cross it. That fits the first-level "
     "cache however large the tour is, and no reversal is longer than a cell. Look-ups and branches set the "
     "pace, not arithmetic.",
     kProposals},
    {"sum fragments", Both, "gpu/tour/kernels/cell.h", "struct SumStretches",
     "Annealing changes the lengths of the tour's pieces, and this prefix sum finds where each now begins. "
     "It runs twice: within stretches of 1,024 values, and then over their totals. There is one whole-number "
     "addition for each value that it moves."},
    {"rebuild tours", Both, "gpu/tour/kernels/cell.h", "struct RebuildTours",
     "Puts each city where its piece of the tour now begins, plus its place in the piece. No city waits for "
     "another, but the writes to the tour are scattered."},
    {"propose far moves", Both, "gpu/tour/kernels/far_move.h", "void operator()(",
     "Tries the moves that no cell can make: those that reach far along the tour or remove a long edge. Each "
     "slice of the cities hands in its most urgent accepted move as a patch, and changes nothing itself. It "
     "looks cities up in the whole tour, so its reads are more scattered than a cell's.",
     kProposals},
    {"choose patches", Cuda, "gpu/tour/kernels/graft.h", "bool tryPatch(",
     "One block for each tour tries the proposed patches, best first, and keeps those that still leave a "
     "single loop. It follows only the ends of their cuts, in shared memory, so the tour's size does not "
     "matter. The patches must be tried in turn, with barriers between them and a part that one thread does "
     "alone."},
    {"choose patches", Cpu, "gpu/tour/kernels/graft.h", "bool tryPatch(",
     "Tries each tour's proposed patches, best first, and keeps those that still leave a single loop. It "
     "follows only the ends of their cuts, so the tour's size does not matter. One tour's patches must be "
     "tried in turn, so only different tours can go to different cores."},
    {"move sites", Both, "gpu/tour/kernels/graft.h", "struct FollowPlans",
     "Moves every city to the position that the chosen patches give it. One pass applies all of a tour's "
     "patches, where a reversal for each could go over the tour many times. Near cities mostly lie on one "
     "segment, so the search for it can usually be skipped."},
    {"search locally", Cpu, "gpu/tour/cpu/descent.h", "int searchFrom(",
     "Lin and Kernighan's search: it chains 3-opt moves from an edge until the tour is shorter, and undoes a "
     "chain that never gains. A queue holds only the cities whose edges have changed, so settled parts cost "
     "nothing. Each step depends on the last and branches often, so a core takes a whole tour, and its "
     "vector units have little to do.",
     kTrials},
    {"survey edges", Both, "gpu/tour/kernels/tours.h", "struct SurveyEdges",
     "Notes each city's two neighbours in each tour, and counts how many tours use each edge. The counts are "
     "atomic additions at scattered addresses; crossover reads them to keep the population varied."},
    {"breed children", Cuda, "gpu/tour/kernels/crossover.h", "void operator()(",
     "Edge assembly crossover: each warp searches a slice of the cities for a cycle of edges that alternate "
     "between two tours, and exchanges them to make a child. The child is only a list of cuts in shared "
     "memory, so its cost does not grow with the tour. Each lane follows a cycle of its own, one dependent "
     "read after another, so the kernel waits for memory far more than it computes.",
     kSlices},
    {"breed children", Cpu, "gpu/tour/kernels/crossover.h", "void operator()(",
     "Edge assembly crossover: a slice of the cities is searched for a cycle of edges that alternate between "
     "two tours, and exchanging them makes a child. The child is only a list of cuts, so its cost does not "
     "grow with the tour. Following a cycle is one dependent read after another, with branches that are hard "
     "to predict.",
     kSlices},
    {"mend links", Both, "gpu/tour/kernels/graft.h", "struct MendLinks",
     "Renews the two neighbours of each city beside a cut. No other city's have changed, so there is very "
     "little to do."},
    {"download lengths", Cuda, "gpu/tour/colony_on.h", "Tally collect(",
     "Fetches the tours' lengths and the counts of moves. The copies are small, so their fixed cost matters "
     "more than the bus's speed."},
    {"download tour", Cuda, "gpu/tour/colony_on.h", "void fetch(",
     "Fetches one tour, when it is the best so far or is being watched."},
};

}  // namespace

std::span<const KernelNote> tourNotes() {
  return kTourNotes;
}

}  // namespace ks::ui
