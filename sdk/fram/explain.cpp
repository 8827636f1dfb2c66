#include "explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "onset.hpp"

namespace davit::fram {
namespace {

struct Account {
  std::string words;
  std::optional<double> onset_s;
  std::optional<std::uint32_t> coupling;
};

std::string clock(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::string times(double count) {
  return count == 1 ? "once" : count == 2 ? "twice" : fmt::format("{:.0f} times", count);
}

std::string between(const std::string& low, const std::string& high) {
  return low == high ? low : low + " to " + high;
}

class Explainer {
 public:
  explicit Explainer(const Finding& finding)
      : f_(finding),
        start_s_(finding.sample.part->start_s()),
        end_s_(start_s_ + finding.sample.part->length_s()) {
    for (flatbuffers::uoffset_t i = 0; i < f_.timeline.t()->size(); ++i) {
      const double t = f_.timeline.t()->Get(i);
      if (t >= start_s_ && t <= end_s_)
        steps_.push_back({t, f_.sample.couplings->at(f_.timeline.coupling()->Get(i))});
    }
  }

  Account account() const {
    if (steps_.empty()) return {"did nothing that was recorded", {}, {}};
    const Channel worst = worst_of(f_.deviations).channel;
    if (worst == Channel::length) return of_length();
    const bool has_rates =
        is_notable(Channel::count) || is_notable(Channel::silence) || is_notable(Channel::drift);
    // Doing one thing much less also bends the order, and is the plainer thing to say.
    Account found = is_notable(Channel::order) && !has_rates ? of_order() : of_rates(worst);
    if (worst == Channel::order && has_rates && !found.onset_s) {
      const Account order = of_order();
      found = {found.words + "; " + order.words, order.onset_s, found.coupling};
    }
    if (!is_notable(Channel::length)) return found;
    const Account length = of_length();
    return {length.words + "; " + found.words,
            std::min(found.onset_s.value_or(end_s_), *length.onset_s), found.coupling};
  }

 private:
  const Deviation& on(Channel channel) const {
    return f_.deviations[static_cast<std::size_t>(channel)];
  }
  bool is_notable(Channel channel) const { return on(channel).score > f_.notable; }

  std::string words_for(std::string_view key) const {
    for (const stored::Wording* wording : *f_.timeline.wordings()) {
      if (view(wording->key()) == key) return wording->words()->str();
    }
    return "";
  }

  /// What the trainee did, in the past tense.
  std::string deed(std::uint32_t number) const {
    if (std::string phrase = words_for(f_.keys[number]); !phrase.empty()) return phrase;
    static const std::map<char, std::string> sides{{'P', " as its precondition"},
                                                   {'R', " as its resource"},
                                                   {'C', " as its control"},
                                                   {'T', " as its timing"}};
    const auto name = [&](const std::string& id) {
      return words_for(id).empty() ? id : words_for(id);
    };
    const auto [from, to, aspect] = coupling_of(f_.keys[number]);
    return fmt::format(R"(went from "{}" to "{}"{})", name(from), name(to),
                       sides.contains(aspect) ? sides.at(aspect) : "");
  }

  std::string tally(std::uint32_t coupling) const {
    const double count = f_.sample.usage(coupling).count();
    const auto [low, high] = f_.norms.usual_range(coupling);
    const std::string others =
        high == 0 ? "never did" : "did " + between(fmt::to_string(low), fmt::to_string(high));
    return count == 0
               ? fmt::format("never {}, where {} {}{}", deed(coupling), f_.others, others,
                             high > 1 ? " times" : "")
               : fmt::format("{} {}, where {} {}", deed(coupling), times(count), f_.others, others);
  }

  std::string during(Stretch stretch) const {
    if (stretch.to_s >= end_s_ - 1) return "after " + clock(stretch.from_s);
    if (stretch.from_s <= start_s_) return "before " + clock(stretch.to_s);
    return fmt::format("from {} to {}", clock(stretch.from_s), clock(stretch.to_s));
  }

  Account of_length() const {
    const auto [low, high] = f_.norms.usual_range({});
    const bool is_task = f_.sample.part->name()->size() > 0;
    const double usual_end_s = start_s_ + f_.norms.median_length_s;
    const char* verb = is_task ? "took" : "ended at";
    return {fmt::format("{} {}, where {} {} {}", verb, clock(end_s_ - start_s_), f_.others, verb,
                        between(clock(low), clock(high))),
            is_task && end_s_ < usual_end_s ? start_s_ : std::min(end_s_, usual_end_s),
            {}};
  }

  Account of_order() const {
    const std::vector<std::uint32_t>& own = *f_.sample.couplings;
    const auto usual = [&](const stored::Transition* t) {
      return f_.norms.usual_transitions(own[t->previous()], own[t->next()]);
    };
    const stored::Transition* oddest =
        *std::max_element(f_.sample.part->transitions()->begin(),
                          f_.sample.part->transitions()->end(), [&](auto a, auto b) {
                            return std::sqrt(a->count()) - std::sqrt(usual(a)) <
                                   std::sqrt(b->count()) - std::sqrt(usual(b));
                          });
    const std::optional<Stretch> stretch = odd_order(f_.norms, steps_);
    return {fmt::format(
                "worked in an unusual order{}: {} and then {} {}, where {} {}",
                stretch ? ' ' + during(*stretch) : "", deed(own[oddest->previous()]),
                deed(own[oddest->next()]), times(oddest->count()), f_.others,
                usual(oddest) < 1 ? "never did" : fmt::format("did about {:.0f}", usual(oddest))),
            stretch ? std::optional(stretch->from_s) : std::nullopt, own[oddest->next()]};
  }

  Stretch silence_of(std::uint32_t coupling) const {
    const stored::Usage use = f_.sample.usage(coupling);
    return {use.silence_from_s(), use.silence_from_s() + use.silence_s()};
  }

  static double overlap(Stretch a, Stretch b) {
    return std::min(a.to_s, b.to_s) - std::max(a.from_s, b.from_s);
  }

  /// `silence` is the coupling's own. Those that fell silent with it date it more closely.
  Account of_silence(std::uint32_t coupling, Stretch silence) const {
    Stretch shared = silence;
    for (std::uint32_t c = 0; c < f_.keys.size(); ++c) {
      const Stretch other = silence_of(c);
      if (f_.norms.silence_z(f_.sample, c) <= f_.notable ||
          2 * overlap(other, silence) < silence.to_s - silence.from_s)
        continue;
      shared = {std::max(shared.from_s, other.from_s), std::min(shared.to_s, other.to_s)};
    }
    const bool is_idle = std::ranges::none_of(steps_, [&](const Step& s) {
      return s.t > shared.from_s + 0.01 && s.t < shared.to_s - 0.01;
    });
    if (is_idle)
      return {"did nothing that was recorded " + during(shared), shared.from_s, coupling};
    return {fmt::format("{}, and never {}", tally(coupling), during(silence)), shared.from_s,
            coupling};
  }

  /// The couplings that may show when `chief` changed: itself, and the oddest few others.
  std::vector<std::uint32_t> witnesses(std::uint32_t chief) const {
    constexpr std::size_t most = 6;
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (std::uint32_t c = 0; c < f_.keys.size(); ++c) {
      const double score =
          std::max({std::abs(f_.norms.count_z(f_.sample, c)),
                    std::abs(f_.norms.drift_z(f_.sample, c)), f_.norms.silence_z(f_.sample, c)});
      if (c != chief && score > 2) ranked.emplace_back(-score, c);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> found{chief};
    for (const auto& [score, c] : std::span(ranked).first(std::min(ranked.size(), most)))
      found.push_back(c);
    return found;
  }

  Account of_rates(Channel worst) const {
    // Structure names no coupling, but it is made of counts: the oddest of them speaks for it.
    const std::optional<std::uint32_t> chief =
        on(worst).coupling ? on(worst).coupling : on(Channel::count).coupling;
    if (!chief) return {"balanced the work unusually among its functions", {}, {}};
    if (f_.sample.usage(*chief).count() == 0) return {tally(*chief), {}, chief};

    const std::vector<std::uint32_t> seen = witnesses(*chief);
    const std::optional<Stretch> odd = odd_rates(f_.norms, f_.sample, steps_, seen);
    const Stretch silence = silence_of(*chief);
    // One who seldom acts has long pauses too, and those date nothing.
    const bool is_pause = odd ? overlap(*odd, silence) > 0.75 * (odd->to_s - odd->from_s)
                              : worst == Channel::silence && !is_notable(Channel::count);
    if (is_pause && f_.norms.silence_z(f_.sample, *chief) > f_.notable)
      return of_silence(*chief, silence);
    if (!odd && worst == Channel::drift) {
      const double middle_s = (start_s_ + end_s_) / 2;
      return {fmt::format("{}; {} of them came after {}", tally(*chief),
                          f_.sample.usage(*chief).late(), clock(middle_s)),
              middle_s, chief};
    }
    if (!odd) return {tally(*chief), {}, chief};
    return of_change(seen, *odd);
  }

  /// Names the coupling whose rate changed most.
  Account of_change(const std::vector<std::uint32_t>& couplings, Stretch odd) const {
    const auto inside = [&](std::uint32_t c) {
      return std::ranges::count_if(steps_, [&](const Step& s) {
        return s.coupling == c && s.t >= odd.from_s && s.t <= odd.to_s;
      });
    };
    const auto change = [&](std::uint32_t c) {
      return std::sqrt(inside(c)) -
             std::sqrt(f_.sample.usage(c).count() * (odd.to_s - odd.from_s) / (end_s_ - start_s_));
    };
    const std::uint32_t most =
        std::ranges::max(couplings, {}, [&](std::uint32_t c) { return std::abs(change(c)); });
    const std::string share =
        inside(most) == 0
            ? "never"
            : fmt::format("{}{} of those came", change(most) < 0 ? "only " : "", inside(most));
    return {fmt::format("{}, and {} {}", tally(most), share, during(odd)), odd.from_s, most};
  }

  const Finding& f_;
  double start_s_;
  double end_s_;
  std::vector<Step> steps_;
};

}  // namespace

void explain(const Finding& finding, Judgement& judgement) {
  const Account account = Explainer(finding).account();
  judgement.channel = worst_of(finding.deviations).channel;
  judgement.task = finding.sample.part->name()->str();
  judgement.explanation = account.words;
  judgement.onset_s = account.onset_s;
  if (account.coupling) judgement.coupling = coupling_of(finding.keys[*account.coupling]);
  if (judgement.task.empty()) return;
  judgement.explanation = fmt::format("in {}, {}", judgement.task, account.words);
  judgement.onset_s = account.onset_s.value_or(finding.sample.part->start_s());
}

}  // namespace davit::fram
