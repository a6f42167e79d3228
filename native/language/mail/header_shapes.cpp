#include "language/mail/header_shapes.h"

#include <algorithm>
#include <functional>
#include <span>

namespace ec::mail {
namespace {

// From, Sent, To and Subject. Further down, an invitation's header has a time and a place.
constexpr size_t kUsualFields = 4;

class Shape {
 public:
  explicit Shape(const Block& block) : fields_(block.fields), above_(block.above) {}

  // A form asks for what no header has.
  bool is_form() const {
    const bool has_subject = has(Label::kSubject) || has(Value::kReply);
    if (has(Label::kSender) && has_subject && (is_dated() || has(Label::kSent))) return false;
    // Where the labels are English, a header would be known by the others.
    const bool opens_as_header =
        at(0).label == Label::kSender && (at(0).has_address() || fields_.size() == 2);
    const bool is_of_mail = has_subject || has(Label::kSent) || has(Label::kCopy);
    if (has(Label::kEnglish) && !is_of_mail && !opens_as_header) return true;
    for (size_t index = 0; index < std::min(fields_.size(), kUsualFields); ++index) {
      if (at(index).label == Label::kOfAForm) return true;
      if (is(index, Value::kFigure) && !may_be_subject(index)) return true;
    }
    return false;
  }

  // Whatever the labels say.
  bool has_values_of_header() const {
    if (above_ == Above::kStamp && lacks_only_sender_and_date()) return true;
    if (fields_.size() == 2) return is(0, Value::kMailbox) && is(1, Value::kMoment);
    if (has(Value::kReply) && at(0).is_party() && (is_dated() || (is_full() && parties() > 1)))
      return true;
    return (count(&Field::has_address) > 0 && is_told_by_addresses()) || is_told_by_order();
  }

  // Shapes that a header has more often than a writer's list, but not always.
  bool may_have_values_of_header() const {
    if (fields_.size() == 2) return false;
    if (is_in_outlook_order() || (is_full() && is(1, Value::kMoment) && !at(0).has_date()))
      return true;
    return at(1).is_party() && !fields_.back()->has_address() &&
           (is(0, Value::kMailbox) || (is(0, Value::kName) && is_ruled()));
  }

  // For a header that has lost its addresses or its time.
  bool has_labels_of_header() const {
    const Field* sender = find(Label::kSender);
    if (sender == nullptr) return false;
    if (has(Label::kSent) || (has(Label::kSubject) && is_dated())) return true;
    return sender->has_address() && (is_dated() || fields_.size() > 2);
  }

  // What is left of a header that someone has shortened.
  bool may_have_labels_of_header() const {
    if (has(Label::kCopy) || (has(Label::kSent) && parties() > 0)) return true;
    const Field *sender = find(Label::kSender), *subject = find(Label::kSubject);
    if (subject != nullptr)
      return sender != nullptr || is_dated() || parties() > (subject->is_party() ? 1U : 0U);
    // "From: Oslo, To: Rome" is a journey, and "From: 3 May" starts a period.
    const bool is_journey = is(0, Value::kWord) && at(1).label == Label::kUnknown &&
                            at(1).is_party() && !at(1).has_address();
    return sender != nullptr && sender->is_party() && !is_journey;
  }

 private:
  const Field& at(size_t index) const { return *fields_[index]; }
  bool is(size_t index, Value value) const { return at(index).value == value; }
  bool has(Value value) const { return std::ranges::count(fields_, value, &Field::value) > 0; }
  const Field* find(Label label) const {
    const auto found = std::ranges::find(fields_, label, &Field::label);
    return found == fields_.end() ? nullptr : *found;
  }
  bool has(Label label) const { return find(label) != nullptr; }
  size_t count(bool (Field::*holds)() const) const {
    return static_cast<size_t>(std::ranges::count_if(fields_, std::mem_fn(holds)));
  }
  bool is_dated() const { return count(&Field::has_date) > 0; }
  bool is_ruled() const { return above_ == Above::kRule; }

  bool is_full() const { return fields_.size() >= kUsualFields; }
  size_t parties() const { return count(&Field::is_party); }

  // A subject may well be a number, or name some hours. Apple Mail puts it second.
  bool may_be_subject(size_t index) const {
    if (at(index).label == Label::kSubject) return true;
    if (index == 1) return is(0, Value::kMailbox) && is_full() && is(2, Value::kMoment);
    return index + 1 == fields_.size() && is_in_outlook_order();
  }

  bool is_told_by_addresses() const {
    if (has(Value::kMoment)) {
      if (is(0, Value::kMailbox) || count(&Field::has_address) > 1 || has(Value::kReply))
        return true;
      if (at(0).has_address() && is_ruled()) return true;
      return parties() > 1 &&
             (at(0).has_address() || is_ruled() || (is(0, Value::kMoment) && is_full()));
    }
    if (is_dated() && is_full() && count(&Field::has_address) > 1) return true;
    if (!is(0, Value::kMailbox)) return false;
    if (is_dated()) return is_ruled() || (is_full() && parties() > 1);
    // A list of contacts has an address in every line.
    return parties() > 1 && !fields_.back()->has_address() && (is_ruled() || is_full());
  }

  bool is_told_by_order() const {
    if (is_ruled() && (is_in_outlook_order() || (is_full() && is(1, Value::kMoment)))) return true;
    if (!has(Value::kMoment) || !at(0).is_party()) return false;
    if (is_in_outlook_order() && is(0, Value::kName) && !is(2, Value::kWord)) return true;
    if (above_ == Above::kColon) return false;
    return is_in_outlook_order() || (is_ruled() && is(1, Value::kMoment)) || is_in_lotus_order();
  }

  // Sender, time, recipient, subject.
  bool is_in_outlook_order() const {
    return is_full() && at(0).is_party() && at(1).has_date() && at(2).is_party();
  }

  // Sender, recipients, time, subject, as Yahoo has it too. It is also the order of a journey.
  bool is_in_lotus_order() const {
    if (!is_full() || !at(1).is_party()) return false;
    if (!is(fields_.size() - 2, Value::kMoment)) return false;
    return is_ruled() || (is(0, Value::kName) && at(0).label != Label::kSender);
  }

  // Recipients, copies, subject.
  bool lacks_only_sender_and_date() const {
    if (has(Label::kSubject) || has(Value::kReply)) return true;
    return fields_.size() > 2 && at(0).is_party() && (at(1).is_party() || is(1, Value::kEmpty));
  }

  std::span<const Field* const> fields_;
  Above above_;
};

}  // namespace

bool is_header(const Block& block, Doubt doubt) {
  if (block.fields.size() < 2) return false;
  if (block.above == Above::kKnownTitle) return true;
  const Shape shape(block);
  if (shape.is_form()) return false;
  if (shape.has_values_of_header() || shape.has_labels_of_header()) return true;
  return doubt == Doubt::kCut &&
         (shape.may_have_values_of_header() || shape.may_have_labels_of_header());
}

}  // namespace ec::mail
