// A simulator's own JSON, through a mapping.

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

#include "davit/error.hpp"
#include "mapper.hpp"

namespace davit::feeds {
namespace {

using nlohmann::json;

/// A key; or else a path of keys and positions, as in "boat.position.0".
const json* find(const json& value, std::string_view name) {
  if (value.is_object()) {
    if (const auto whole = value.find(name); whole != value.end())
      return whole->is_null() ? nullptr : &*whole;
  }
  const std::size_t dot = name.find('.');
  if (dot != std::string_view::npos) {
    const json* inner = find(value, name.substr(0, dot));
    return inner != nullptr ? find(*inner, name.substr(dot + 1)) : nullptr;
  }
  std::size_t index = 0;
  const bool is_position =
      !name.empty() && std::from_chars(name.begin(), name.end(), index).ptr == name.end();
  return is_position && value.is_array() && index < value.size() && !value[index].is_null()
             ? &value[index]
             : nullptr;
}

class JsonRow : public Row {
 public:
  /// Takes each field that it finds off `unseen`.
  JsonRow(const json& value, std::set<std::string>& unseen) : value_(value), unseen_(unseen) {}

  std::optional<double> number(const std::string& field) const override {
    const json* found = look_up(field);
    if (found == nullptr) return std::nullopt;
    if (found->is_number()) return found->get<double>();
    // Some simulators put their numbers in quotes.
    double value = 0;
    const std::string digits = found->is_string() ? found->get<std::string>() : "?";
    if (digits.empty()) return std::nullopt;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size())
      throw Error("\"{}\" is not a number", field);
    return value;
  }

  std::optional<wire::Instant> date(const std::string& field) const override {
    const std::string given = text(field);
    const auto parsed = wire::parse_instant(given);
    if (!parsed && !given.empty())
      throw Error("\"{}\" is not a time such as 2027-01-04T09:00:00Z", field);
    return parsed ? std::optional(parsed->instant) : std::nullopt;
  }

  std::string text(const std::string& field) const override {
    const json* found = look_up(field);
    if (found != nullptr && found->is_structured()) throw Error("\"{}\" is not a text", field);
    return found == nullptr ? "" : found->is_string() ? found->get<std::string>() : found->dump();
  }

  void each(const std::string& field, const std::function<void(const Row&)>& visit) const override {
    const json* found = look_up(field);
    if (found == nullptr) return;
    if (!found->is_array()) throw Error("\"{}\" is not a list", field);
    for (const json& item : *found) visit(JsonRow(item, unseen_));
  }

 private:
  const json* look_up(const std::string& field) const {
    const json* found = find(value_, field);
    if (found != nullptr) unseen_.erase(field);
    return found;
  }

  const json& value_;
  std::set<std::string>& unseen_;
};

class JsonDecoder : public Decoder {
 public:
  explicit JsonDecoder(std::shared_ptr<const Mapping> mapping)
      : mapping_(std::move(mapping)),
        mapper_(*mapping_, output),
        unseen_(mapping_->names.begin(), mapping_->names.end()) {}

  void take(std::string_view text, double arrived_s) override {
    // C programs often send the terminator too.
    std::istringstream in{std::string(text.substr(0, text.find('\0')))};
    while (!(in >> std::ws).eof()) {
      try {
        take_next(in, arrived_s);
      } catch (const json::exception&) {
        return output.pass_over("text that is not JSON");
      } catch (const Error& error) {
        output.pass_over(fmt::format("the rest of a record in which {}", error.what()));
      }
    }
  }

  void take_file(const std::filesystem::path& path) override {
    constexpr std::size_t limit_mib = 1024;
    if (mapping_->t.names.empty())
      throw Error("{}: a file needs a time in each record; map `t` in [fields]", path.string());
    std::istringstream in(system::read_file(path, limit_mib));
    while (!(in >> std::ws).eof()) {
      const std::streamoff start = in.tellg();
      const auto refusal = [&](std::string_view cause) {
        return Error("{}:{}: {}", path.string(),
                     1 + std::ranges::count(in.view().substr(0, start), '\n'), cause);
      };
      try {
        take_next(in, std::nullopt);
      } catch (const json::exception&) {
        throw refusal("what starts here is not well-formed JSON");
      } catch (const Error& error) {
        throw refusal(error.what());
      }
    }
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> texts = Decoder::warnings();
    for (const std::string& name : unseen_)
      texts.push_back(fmt::format("No record has had the field \"{}\"", name));
    return texts;
  }

 private:
  void take_next(std::istream& in, std::optional<double> arrived_s) {
    json value;
    in >> value;
    if (!value.is_structured()) throw Error("it is neither an object nor a list");
    if (!value.is_array() || value.empty() || !value.front().is_structured())
      return mapper_.take(JsonRow(value, unseen_), arrived_s);
    for (const json& item : value) mapper_.take(JsonRow(item, unseen_), arrived_s);
  }

  std::shared_ptr<const Mapping> mapping_;
  Mapper mapper_;
  std::set<std::string> unseen_;
};

}  // namespace

std::unique_ptr<Decoder> MappingFile::json_decoder() const {
  return std::make_unique<JsonDecoder>(mapping_);
}

}  // namespace davit::feeds
