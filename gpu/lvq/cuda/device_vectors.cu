#include "gpu/lvq/cuda/device_vectors.cuh"

namespace ks::lvq {
namespace {

//! @card "Unpack rows" cuda
//! Each warp widens one uploaded row to floats, pads it to a multiple of 32, and makes the half-precision
//! copy for the tensor cores. It mostly moves data, with neighbouring lanes on neighbouring values.
/// One warp for each row: widens it to float, pads it and rounds it.
template <class Value>
__global__ void unpackRows(cuda::Stamps stamps, const Value* packed, int rows, int width, float factor,
                           Vectors vectors, int firstRow) {
  const cuda::Timed timed(stamps);
  const int row = globalWarp();
  if (row >= rows) return;
  const Value* from = packed + static_cast<std::int64_t>(row) * width;
  for (int k = laneIndex(); k < vectors.stride; k += kWarpSize) {
    vectors[firstRow + row][k] = k < width ? static_cast<float>(from[k]) * factor : 0;
  }
  __syncwarp();
  roundRow(vectors, firstRow + row);
}

__global__ void roundRows(cuda::Stamps stamps, Vectors vectors) {
  const cuda::Timed timed(stamps);
  if (globalWarp() < vectors.count) roundRow(vectors, globalWarp());
}

}  // namespace

DeviceVectors::DeviceVectors(Context& context, std::string_view name, int rows, int width)
    : Vectors{.count = rows, .stride = roundUp(width, kWarpSize)},
      width_(width),
      values_(context, name, static_cast<std::size_t>(rows) * stride),
      rounded_(context, std::string(name).append(", rounded"), values_.size()),
      extents_(context, std::string(name).append(", lengths"), rows) {
  values = values_.data();
  rounded = rounded_.data();
  extents = extents_.data();
}

//! @card "Upload samples" cuda
//! Copies all samples to the card once, where they stay for the whole run. Images travel as bytes, a quarter
//! of their size as floats.
template <class Value>
void DeviceVectors::upload(Context& context, cuda::Stream& stream, const Name& name,
                           std::span<const Value> packed, float factor) const {
  constexpr int kPieceValues = 8 << 20;
  const int pieceRows = std::min(count, kPieceValues / width_);
  const std::size_t width = width_;
  const DeviceBuffer<Value> piece(context, "Rows on their way in", pieceRows * width);
  for (int first = 0; first < count; first += pieceRows) {
    context.checkStop();
    const int rows = std::min(pieceRows, count - first);
    stream.upload<Value>(name, packed.subspan(first * width, rows * width), piece.view(0, rows * width));
    const double moved =
        static_cast<double>(rows) * stride * (sizeof(Value) + sizeof(float) + sizeof(__half));
    stream.launch({"Unpack rows", moved}, warpForEach(rows), unpackRows<Value>, piece.data(), rows, width_,
                  factor, *this, first);
    stream.finish();
  }
}

template void DeviceVectors::upload(Context&, cuda::Stream&, const Name&, std::span<const float>,
                                    float) const;
template void DeviceVectors::upload(Context&, cuda::Stream&, const Name&, std::span<const std::uint8_t>,
                                    float) const;

void DeviceVectors::download(cuda::Stream& stream, const Name& name, std::span<float> room,
                             std::span<float> packed) const {
  stream.download(name, values_.view(), room.first(size()));
  stream.finish();
  Rows{room.data(), count, stride}.pack(packed, width_);
}

void DeviceVectors::round(cuda::Stream& stream, const Name& name) const {
  stream.launch({name, 1.5 * bytes(), static_cast<double>(size()) * 5}, warpForEach(count), roundRows, *this);
}

}  // namespace ks::lvq
