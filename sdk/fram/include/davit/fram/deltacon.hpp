#pragma once

#include <span>
#include <vector>

#include "davit/fram/model.hpp"

/// An instantiation as a graph, and how alike two such graphs are.
namespace davit::fram {

/// A symmetric matrix over a model's foreground functions, row by row.
struct Matrix {
  std::size_t order = 0;
  std::vector<double> cells;
};

/// The paper's Algorithm 1: the model's input couplings among its foreground functions, and one
/// more undirected edge for each activity along an input.
Matrix adjacency(const Model& model, std::span<const Activity> activities);

/// DeltaCon's affinities, S = (I + ε²D − εA)⁻¹ with ε = 1 / (1 + the largest degree).
Matrix affinity(const Matrix& adjacency);

/// The square roots of the affinities. DeltaCon's distance is Euclidean between two of these.
using Embedding = std::vector<double>;
Embedding embed(const Matrix& affinity);

double distance(const Embedding& a, const Embedding& b);

struct Resemblance {
  /// The mean of 1 / (1 + distance) to the other runs; NaN if there are none.
  double mean_similarity;
  /// The paper's rule: that mean lies outside μ ± 2σ.
  bool two_sigma;
};

/// Takes time in the square of the number of runs, whose embeddings must be of one size.
std::vector<Resemblance> resemblances(std::span<const Embedding> runs);

}  // namespace davit::fram
