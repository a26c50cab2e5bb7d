// Copies by a kernel and by the copy engine, and the log of them.

#include <set>

#include "gpu/runtime/cuda/module.h"
#include "gpu/runtime/probe.h"
#include "tests/support/fixtures.h"

using namespace ks;
using namespace ks::test;

class TestStream : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void init() { KS_SKIP_WITHOUT(Backend::Cuda); }

  void copiesOfAnySizeAndAlignmentTouchOnlyTheirBytes() {
    constexpr std::size_t kRoom = (4 << 20) + 64;
    Rig rig(Backend::Cuda);
    const PinnedBuffer<char> pinned(rig.context, "pinned", 2 * kRoom);
    std::vector<char> ordinary(2 * kRoom);
    const DeviceBuffer<char> card(rig.context, "card", kRoom);
    cuda::Stream stream(rig.context);
    for (const std::span<char> host : {pinned.view(), std::span(ordinary)}) {
      for (std::size_t index = 0; index < kRoom; ++index) host[index] = static_cast<char>(1 + index % 113);
      for (const std::size_t size : {1, 17, 8191, 100'003, 1 << 20, (1 << 20) + 1, (4 << 20) + 1}) {
        for (const std::size_t offset : {1, 4, 16}) {
          const std::span<char> back = host.subspan(kRoom, offset + size + 2);
          std::ranges::fill(back, -1);
          stream.zero("zero", card.view(0, back.size()));
          stream.upload<char>("up", host.subspan(offset, size), card.view(offset, size));
          stream.download("down", card.view(0, back.size() - 1), back.first(back.size() - 1));
          stream.finish();
          QVERIFY(std::ranges::equal(back.subspan(offset, size), host.subspan(offset, size)));
          QVERIFY(back[offset - 1] == 0 && back[offset + size] == 0 && back.back() == static_cast<char>(-1));
        }
      }
    }
  }

  void moreThanTheLogAndTheStagingBufferHoldArrivesAndIsRecorded() {
    constexpr std::size_t kCopies = 700;
    Rig rig(Backend::Cuda);
    const DeviceBuffer<std::size_t> card(rig.context, "card", kCopies);
    cuda::Stream stream(rig.context);
    std::vector<std::size_t> back(kCopies);
    for (std::size_t index = 0; index < kCopies; ++index) {
      stream.upload<std::size_t>("up", {&index, 1}, card.view(index, 1));
      stream.download("down", card.view(index, 1), std::span(&back[index], 1));
      if (index % 7 == 0) stream.timed({{"library"}, Activity::LibraryCall}, [] {});
    }
    stream.finish();
    for (std::size_t index = 0; index < kCopies; ++index) QCOMPARE(back[index], index);
    QCOMPARE(rig.context.timings().size(), 2 * kCopies + kCopies / 7);
    for (const Timing& timing : rig.context.timings())
      QVERIFY(timing.durationMs >= 0 && timing.durationMs < rig.context.nowMs());
  }

  void piecesThatGoAsideAreOneCopy() {
    Rig rig(Backend::Cuda);
    const DeviceBuffer<char> card(rig.context, "card", 5);
    cuda::Stream stream(rig.context);
    stream.uploadAside("up",
                       std::array<cuda::CopyRange, 2>{{{card.data() + 2, "cde", 3}, {card.data(), "ab", 2}}});
    std::string back(5, ' ');
    stream.download("down", card.view(), std::span(back));
    stream.finish();
    QCOMPARE(back, "abcde");
    QCOMPARE(rig.context.timings().size(), 2);
    QCOMPARE(rig.context.timings().front().work.bytes, 5.0);
  }

  void aLimitedCardKeepsToItsMultiprocessors() {
    constexpr const char* kNoteProcessors = R"(
      .version 6.0
      .target sm_60
      .address_size 64
      .visible .entry note(.param .u64 out) {
        .reg .u32 %block, %processor;
        .reg .u64 %address;
        ld.param.u64 %address, [out];
        mov.u32 %block, %ctaid.x;
        mov.u32 %processor, %smid;
        mad.wide.u32 %address, %block, 4, %address;
        st.u32 [%address], %processor;
        ret;
      })";
    constexpr int kBlocks = 4096;
    int driver = 0;
    cuda::check(cudaDriverGetVersion(&driver), "asking for the driver");
    if (std::min(driver, CUDART_VERSION) < 12050) QSKIP("this CUDA cannot set multiprocessors apart");
    Ledger ledger;
    Context context(limited(devices().cards.front(), "4,4096,64").value(), ledger);
    const DeviceBuffer<int> noted(context, "processors", kBlocks);
    cuda::Module module(context, kNoteProcessors, "note");
    cuda::Stream stream(context);
    int* out = noted.data();
    std::array<void*, 1> arguments{static_cast<void*>(&out)};
    module.launch(stream, {"note"}, {kBlocks, 1024, 0, arguments.data()});
    std::vector<int> back(kBlocks);
    stream.download("down", noted.view(), std::span(back));
    stream.finish();
    QCOMPARE(std::set(back.begin(), back.end()).size(), 4);
  }

  void anErrorCancelsTheDownloadsBeforeIt() {
    Rig rig(Backend::Cuda);
    const DeviceBuffer<int> card(rig.context, "card", 2);
    cuda::Stream stream(rig.context);
    int place = 7;
    stream.zero("zero", card.view());
    stream.download("down", card.view(0, 1), std::span(&place, 1));
    QVERIFY_THROWS_EXCEPTION(std::length_error, stream.download("down", card.view(), std::span(&place, 1)));
    stream.finish();
    QCOMPARE(place, 7);
  }
};

KS_GUILESS_SUITE(TestStream)
#include "test_stream.moc"
