#pragma once

#include "gpu/lvq/engine.h"

namespace ks::lvq {

/// The algorithms as they are defined: plain loops in double precision, on one core.
class Reference : public Engine {
 public:
  /// Rows of doubles without padding.
  class Matrix {
   public:
    Matrix(Context& context, std::string_view name, int rows, int columns);
    int rows() const { return rows_; }
    std::span<double> operator[](int row) const { return values_.view(row * columns_, columns_); }
    std::span<double> all() const { return values_.view(); }

   private:
    int rows_;
    std::size_t columns_;
    HostBuffer<double> values_;
  };

  /// Rows that are learned, with the gradient of the last batch and Adam's moments.
  struct Weights {
    Weights(Context& context, std::string_view name, std::span<const float> start, int columns);
    void descend(const AdamStep& step) const;

    Matrix values;
    Matrix gradient;
    Matrix first;
    Matrix second;
  };

  Reference(Context& context, const Task& task);

  double rowsPerSearch() const override;
  void search(std::span<const Query> queries, std::span<int> winners) override;
  void match(std::span<const Query> queries, std::span<Match> matches) override;
  void train(std::span<const Query> queries, std::int64_t seen) override;
  void read(Model& model) override;

  /// Returns the batch's mean cost, and leaves its gradients in the weights.
  double differentiate(std::span<const Query> batch);
  const Weights& prototypes() const { return prototypes_; }
  const Weights& projection() const { return projection_; }

 protected:
  /// Every search comes down to this.
  virtual double distance(std::span<const double> a, std::span<const double> b);

  /// Whether a call is recorded as one CPU stage. An engine whose distances record their own says no.
  virtual bool timesCalls() const { return true; }

 private:
  template <class Body>
  void timed(const Name& name, std::size_t rows, const Body& body);
  void embed(std::span<const double> vector, std::span<double> embedded) const;
  void embedPrototypes();
  void measure(int row);
  Match nearest(const Query& query);
  void addGradient(int prototype, double slope);
  void learnBatch(std::span<const Query> batch, std::int64_t seen);
  void learnSample(const Query& query, std::int64_t seen);

  Context& context_;
  const Space& space_;
  Plan plan_;
  double work_;
  std::vector<int> labels_;
  Weights prototypes_;
  Weights projection_;
  Matrix embedded_;  ///< the prototypes, and then the sample
  Matrix sample_;
  Matrix distances_;
  Matrix rates_;
  HostBuffer<float> loaded_;
};

}  // namespace ks::lvq
