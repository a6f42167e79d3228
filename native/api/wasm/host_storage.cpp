#include "api/wasm/host_storage.h"

#include <string>
#include <system_error>
#include <utility>

#include "api/wasm/values.h"

namespace ec::wasm {
namespace {

// JavaScript has words for a failure, and no number. The module has one thread.
struct HostFailure final : std::error_category {
  const char* name() const noexcept override { return "host"; }
  std::string message(int) const override { return latest; }
  std::string latest;
};

class HostStorage final : public Storage {
 public:
  explicit HostStorage(val call) : call_(std::move(call)) {}

  std::string name() const override { return ask("name").as<std::string>(); }
  void create() override { ask("create"); }

  std::optional<Piece> read(std::string_view file, uint64_t from, size_t size) const override {
    Text bytes(size, 0);
    const val sizes = ask("read", to_js(file), static_cast<double>(from), bytes_to_js(bytes));
    if (sizes.isNull()) return std::nullopt;
    bytes.resize(sizes["read"].as<size_t>());
    return Piece{std::move(bytes), static_cast<uint64_t>(sizes["file"].as<double>())};
  }

  void append(std::string_view file, uint64_t size, std::string_view bytes) override {
    ask("append", to_js(file), static_cast<double>(size), bytes_to_js(bytes));
  }

  void overwrite(std::string_view file, std::string_view bytes, Writing writing) override {
    ask("overwrite", to_js(file), bytes_to_js(bytes), writing == Writing::kLasting);
  }

  void replace(std::string_view file, std::string_view successor) override {
    ask("replace", to_js(file), to_js(successor));
  }

  void remove(std::string_view file) override { ask("remove", to_js(file)); }

  // Asking the host for a stamp would cost as much as reading a header.
  std::unique_ptr<Watch> watch(std::string_view) const override {
    return std::make_unique<BlindWatch>();
  }

  Turn try_turn() override {
    auto hold = std::make_unique<HostLock>();
    if (!ask("tryLock").as<bool>()) return nullptr;
    hold->call = call_;
    return hold;
  }

  void pause() override { throw ProfileIsBusy(); }

 private:
  struct BlindWatch final : Watch {
    bool has_changed() const override { return true; }
  };

  struct HostLock final : Hold {
    ~HostLock() override {
      if (!call.isUndefined()) call(val("unlock"));
    }
    val call;
  };

  template <class... Arguments>
  val ask(const char* member, const Arguments&... arguments) const {
    const val reply = call_(val(member), arguments...);
    if (reply["failure"].isUndefined()) return reply["result"];
    static HostFailure failure;
    failure.latest = text_of(reply, "failure");
    throw std::system_error(1, failure);
  }

  const val call_;
};

}  // namespace

std::shared_ptr<Storage> host_storage(const val& call) {
  return std::make_shared<HostStorage>(call);
}

}  // namespace ec::wasm
