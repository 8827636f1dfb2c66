#include "davit/fram/deltacon.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>
#include <limits>
#include <map>

namespace davit::fram {
namespace {

template <class Numbers>
Eigen::Map<const Eigen::VectorXd> as_vector(const Numbers& numbers) {
  return {numbers.data(), std::ssize(numbers)};
}

/// Each run's summed similarity to all the others.
Eigen::ArrayXd summed_similarities(std::span<const Embedding> runs) {
  const Eigen::Index count = std::ssize(runs);
  // A row for each run, so that one run meets a block of others in vector instructions.
  Eigen::ArrayXXd points(count, std::ssize(runs.front()));
  for (Eigen::Index i = 0; i < count; ++i) points.row(i) = as_vector(runs[i]);

  constexpr Eigen::Index block = 256;
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(count);
  Eigen::ArrayXd buffer(block);
  for (Eigen::Index first = 0; first < count; first += block) {
    for (Eigen::Index i = first + 1; i < count; ++i) {
      const Eigen::Index size = std::min(block, i - first);
      auto values = buffer.head(size);
      values.setZero();
      for (Eigen::Index d = 0; d < points.cols(); ++d) {
        values += (points.col(d).segment(first, size) - points(i, d)).square();
      }
      values = (values.sqrt() + 1).inverse();
      sums.segment(first, size) += values;
      sums[i] += values.sum();
    }
  }
  return sums;
}

}  // namespace

Matrix adjacency(const Model& model, std::span<const Activity> activities) {
  std::map<std::string_view, std::size_t> index;
  for (const Function& function : model.functions) {
    if (function.foreground) index.emplace(function.id, index.size());
  }
  Matrix graph{index.size(), std::vector<double>(index.size() * index.size())};
  const auto add_edge = [&](const Coupling& coupling) {
    const auto from = index.find(coupling.from);
    const auto to = index.find(coupling.to);
    if (coupling.aspect != 'I' || from == index.end() || to == index.end()) return;
    ++graph.cells[from->second * graph.order + to->second];
    if (from != to) ++graph.cells[to->second * graph.order + from->second];
  };
  for (const Coupling& coupling : model.couplings) add_edge(coupling);
  for (const Activity& activity : activities) add_edge(activity.coupling);
  return graph;
}

Matrix affinity(const Matrix& adjacency) {
  const auto order = static_cast<Eigen::Index>(adjacency.order);
  if (order == 0) return {};
  const Eigen::Map<const Eigen::MatrixXd> a(adjacency.cells.data(), order, order);
  const Eigen::VectorXd degree = a.rowwise().sum();
  const double epsilon = 1 / (1 + degree.maxCoeff());
  // Diagonally dominant and symmetric, hence positive definite.
  Eigen::MatrixXd system = -epsilon * a;
  system.diagonal().array() += 1 + epsilon * epsilon * degree.array();
  const Eigen::MatrixXd s = system.llt().solve(Eigen::MatrixXd::Identity(order, order));
  return {adjacency.order, {s.data(), s.data() + s.size()}};
}

Embedding embed(const Matrix& affinity) {
  // Each cell above the diagonal stands for itself and its mirror image, at √2 times its weight.
  Embedding point;
  for (std::size_t row = 0; row < affinity.order; ++row) {
    for (std::size_t column = row; column < affinity.order; ++column) {
      const double cell = std::max(0.0, affinity.cells[row * affinity.order + column]);
      point.push_back(std::sqrt(row == column ? cell : 2 * cell));
    }
  }
  return point;
}

double distance(const Embedding& a, const Embedding& b) {
  return (as_vector(a) - as_vector(b)).norm();
}

std::vector<Resemblance> resemblances(std::span<const Embedding> runs) {
  if (runs.size() < 2) return {runs.size(), {std::numeric_limits<double>::quiet_NaN(), false}};
  const auto others = static_cast<double>(runs.size() - 1);
  const Eigen::ArrayXd means = summed_similarities(runs) / others;
  const double mu = means.mean();
  const double sigma = std::sqrt((means - mu).square().sum() / others);
  // Among identical runs σ is only rounding, and must not single one out.
  const double band = 2 * sigma + 1e-12;
  std::vector<Resemblance> found;
  for (const double mean : means) found.push_back({mean, std::abs(mean - mu) > band});
  return found;
}

}  // namespace davit::fram
