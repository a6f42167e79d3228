#include "sources/profile/access.h"

#include <mutex>
#include <utility>

#include "sources/profile/export/json_lines.h"

namespace ec {
namespace {

class WithoutModel final : public ProfileAccess {
 public:
  WithoutModel(std::shared_ptr<Storage> storage, uint64_t largest)
      : store_(std::move(storage), largest) {}

 private:
  void read(const StoreReading& reading) override {
    const std::lock_guard held(busy_);
    store_.refresh();
    reading(store_);
  }

  void write(Effect, const StoreWriting& writing, const Interruption& interruption) override {
    const Store::Turn turn = store_.wait_for_turn(interruption);
    const std::lock_guard held(busy_);
    writing(store_, turn);
  }

  std::mutex busy_;
  Store store_;
};

}  // namespace

template <class Look>
auto ProfileAccess::look_at(const Look& look) {
  std::invoke_result_t<Look, const Store&> result{};
  read([&](const Store& store) { result = look(store); });
  return result;
}

template <class Result, class... Arguments>
Result ProfileAccess::change(Effect effect, const Interruption& interruption,
                             Result (Store::*member)(const Store::Turn&, const Arguments&...),
                             const Arguments&... arguments) {
  Result result{};
  const auto writing = [&](Store& store, const Store::Turn& turn) {
    result = (store.*member)(turn, arguments...);
  };
  write(effect, writing, interruption);
  return result;
}

Mails ProfileAccess::mails() {
  return look_at([](const Store& store) { return store.mails(); });
}

OwnEntries ProfileAccess::entries() {
  return look_at([](const Store& store) { return store.contents().entries; });
}

Fullness ProfileAccess::fullness() {
  return look_at([](const Store& store) { return store.fullness(); });
}

Text ProfileAccess::exported() {
  return to_json_lines(
      look_at([](const Store& store) { return Export{store.contents(), store.feedback()}; }));
}

bool ProfileAccess::learn(const SentMail& sent, const Interruption& interruption) {
  return learn_all({&sent, 1}, interruption).stored > 0;
}

Learned ProfileAccess::learn_all(std::span<const SentMail> sent, const Interruption& interruption) {
  Mails mails;
  for (const SentMail& one : sent) {
    if (std::optional<Mail> mail = scrub(one)) push_record(mails, std::move(*mail));
  }
  return mails.empty() ? Learned{} : change(Effect::kLearns, interruption, &Store::learn, mails);
}

bool ProfileAccess::add(std::string_view text, std::optional<std::string_view> shortcut,
                        const Interruption& interruption) {
  return change(Effect::kEdits, interruption, &Store::add, own_entry(text, shortcut));
}

bool ProfileAccess::remove(std::string_view text, const Interruption& interruption) {
  return change(Effect::kEdits, interruption, &Store::remove, text);
}

Counts ProfileAccess::merge(std::string_view bytes, const Interruption& interruption) {
  return change(Effect::kEdits, interruption, &Store::merge, from_json_lines(bytes));
}

Counts ProfileAccess::forget(std::string_view text, const Interruption& interruption) {
  return change(Effect::kForgets, interruption, &Store::forget, Eraser(text));
}

Counts ProfileAccess::erase(const Interruption& interruption) {
  return change(Effect::kErases, interruption, &Store::erase);
}

std::shared_ptr<ProfileAccess> open_without_model(std::shared_ptr<Storage> storage,
                                                  uint64_t largest) {
  return std::make_shared<WithoutModel>(std::move(storage), largest);
}

}  // namespace ec
