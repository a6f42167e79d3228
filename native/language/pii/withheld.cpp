#include "language/pii/withheld.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fork_fence.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "language/people/salutations.h"
#include "language/pii/figures.h"
#include "language/pii/mention.h"
#include "language/pii/runs.h"
#include "language/pii/segmenter.h"
#include "language/pii/sentence.h"
#include "language/pii/tokens.h"
#include "language/pii/topics.h"

namespace ec {
namespace {

using pii::Figure;
using pii::Mention;
using pii::Sentence;
using pii::Term;

constexpr size_t kWordsToValue = 6;  // "the code for the side door is"
constexpr size_t kMostLines = 30;    // a list of recovery words

bool has_topic(std::string_view text) {
  return Sentence{text, pii::read_terms(text)}.has(Term::kTopic);
}

// A mail address, a phone number or a link is found whole, and stands in many harmless sentences.
bool is_telling(PiiKind kind) {
  return kind != PiiKind::kEmail && kind != PiiKind::kPhone && kind != PiiKind::kUrl &&
         kind != PiiKind::kIpAddress;
}

class Finder {
 public:
  Finder(std::string_view text, std::span<const PiiSpan> spans, bool is_asked_for,
         std::span<const Figure> figures = {})
      : text_(text),
        spans_(spans),
        figures_(figures),
        found_(as_withheld(spans)),
        lines_left_(is_asked_for ? kMostLines : 0) {}

  std::vector<Withheld> run() && {
    add_repeated_credentials();
    std::optional<Sentence> last;
    for (const std::string_view text : pii::sentences_of(text_)) {
      Sentence sentence{text, pii::read_terms(text)};
      if (sentence.terms.empty()) continue;
      const bool is_private = read(sentence);
      // "Try Snorkelbadger. That is the password."
      if (is_private && last && last->is_short() && sentence.points_back() &&
          !last->is_salutation()) {
        withhold(*last);
      }
      last = std::move(sentence);
    }
    add_tokens();
    for (const Word& run : pii::find_secret_runs(text_)) {
      found_.push_back({run.begin, run.end, Withheld::kStated});
    }
    for (const Figure& figure : figures_) {
      if (figure.kind != Figure::kDoubtful) continue;
      found_.push_back({figure.begin, figure.end, Withheld::kDoubtful});
    }
    return merged();
  }

 private:
  size_t offset_of(std::string_view part) const {
    return static_cast<size_t>(part.data() - text_.data());
  }

  bool holds_telling_span(const Sentence& sentence) {
    const size_t begin = offset_of(sentence.text), end = begin + sentence.text.size();
    bool holds = false;
    for (; !spans_.empty() && spans_.front().begin < end; spans_ = spans_.subspan(1)) {
      holds = holds || is_telling(spans_.front().kind);
    }
    return holds;
  }

  // Returns whether the sentence itself is about something private.
  bool read(const Sentence& sentence) {
    if (lines_left_ > 0) follow(sentence);
    const bool states_value = withhold_stated_value(sentence);
    bool may_state = true;
    if (holds_telling_span(sentence) || sentence.gives_address()) {
      withhold(sentence);
    } else if (sentence.has(Term::kTopic)) {
      may_state = screen(sentence);
    } else if (!states_value) {
      return false;
    }
    lines_left_ = kMostLines;
    is_announced_ = may_state && sentence.announces();
    may_point_back_ = is_near_ = true;
    return true;
  }

  // "The code is four seven one", but not "The code is ready".
  bool withhold_stated_value(const Sentence& sentence) {
    const Wiped<Term>& terms = sentence.terms;
    std::optional<Mention> mention;
    size_t value = 0;
    for (size_t topic = 0; (topic = sentence.first(Term::kMaybeTopic, topic)) < terms.size();
         ++topic) {
      if (value <= topic) value = sentence.value_after(topic);
      if (value - topic > kWordsToValue + 1) continue;
      if (value < terms.size() ? terms[value].is(Term::kEveryday) : !sentence.announces()) continue;
      if (!mention) mention.emplace(sentence);
      if (value < terms.size() && mention->describes(value)) continue;
      if (value < terms.size()) add(sentence, value, terms.size(), Withheld::kStated);
      return true;
    }
    return false;
  }

  // A sentence after a private one may hold its value.
  void follow(const Sentence& sentence) {
    --lines_left_;
    if (sentence.is_salutation() && !is_announced_) {
      if (greeting_size(sentence.text) == 0) lines_left_ = 0;
    } else if (is_announced_ && sentence.is_short()) {
      add(sentence, 0, sentence.terms.size(), Withheld::kStated);
    } else if (is_announced_) {
      withhold(sentence);
    } else if ((is_near_ && sentence.is_short()) || (may_point_back_ && sentence.points_back()) ||
               (sentence.terms.size() == 1 && !sentence.is_finished())) {
      screen(sentence);
    } else {
      is_near_ = false;
    }
    is_announced_ = is_near_ && sentence.announces() && sentence.is_short();
    may_point_back_ = may_point_back_ && sentence.is_salutation();
  }

  // A sentence that only speaks of its topic keeps far more words. Returns false for such a one.
  bool screen(const Sentence& sentence) {
    const Mention mention(sentence);
    if (!mention.states_nothing()) {
      withhold(sentence);
      for (size_t index = 0; index < sentence.terms.size(); ++index) {
        if (const auto value = mention.given_after(index))
          add(sentence, *value, *value + 1, Withheld::kDoubtful);
      }
      return true;
    }
    withhold_others(sentence, sentence.terms.size(),
                    [&](size_t index) { return mention.is_plain(index); });
    return false;
  }

  // A secret may be made of everyday words. So none stays after "is".
  void withhold(const Sentence& sentence) {
    const Wiped<Term>& terms = sentence.terms;
    const size_t value = std::min(sentence.value_after(sentence.first(Term::kTopic)), terms.size());
    withhold_others(sentence, value, [&](size_t index) {
      return terms[index].is(Term::kEveryday) || terms[index].is(Term::kMaybeTopic);
    });
    if (value < terms.size()) add(sentence, value, terms.size(), Withheld::kStated);
  }

  // Of the words before `value`. None stays once another word has followed the topic.
  template <class Test>
  void withhold_others(const Sentence& sentence, size_t value, Test stays) {
    const Wiped<Term>& terms = sentence.terms;
    const size_t topic = sentence.first(Term::kTopic);
    for (size_t first = 0, end = 0; first < value; first = end + 1) {
      for (end = first; end < value && !stays(end);) ++end;
      if (end == first) continue;
      if (end > topic && !terms[end - 1].is(Term::kTopic)) end = value;
      add(sentence, first, end, Withheld::kDoubtful);
    }
  }

  // The kind of the figure that has this byte; doubtful if none has.
  Figure::Kind figure_at(size_t at) const {
    const auto figure = std::ranges::upper_bound(figures_, at, {}, &Figure::end);
    return figure != figures_.end() && figure->begin <= at ? figure->kind : Figure::kDoubtful;
  }

  // Around the figures that are plainly no secret. An amount may be one, where a password is stated
  // or stands alone.
  void add(const Sentence& sentence, size_t first, size_t end, Withheld::Kind kind) {
    const size_t offset = offset_of(sentence.text);
    const bool may_be_value =
        sentence.is_short() || (kind == Withheld::kStated && sentence.has(Term::kTopic));
    const auto stays = [&](size_t index) {
      const Figure::Kind figure = figure_at(offset + sentence.terms[index].place.begin);
      return figure == Figure::kLabelled || (figure == Figure::kQuantity && !may_be_value);
    };
    for (size_t last = first; first < end; first = last + 1) {
      for (last = first; last < end && !stays(last);) ++last;
      if (last == first) continue;
      found_.push_back({offset + sentence.terms[first].place.begin,
                        offset + sentence.terms[last - 1].place.end, kind});
    }
  }

  // "The password is Snorkel. Snorkel has a capital S."
  void add_repeated_credentials() {
    Wiped<std::string_view> credentials;
    for (const PiiSpan& span : spans_) {
      if (is_credential(span.kind))
        credentials.push_back(text_.substr(span.begin, span.end - span.begin));
    }
    if (credentials.empty()) return;
    std::ranges::sort(credentials);
    for (const Word& word : find_words(text_)) {
      if (std::ranges::binary_search(credentials, word.in(text_))) {
        found_.push_back({word.begin, word.end, Withheld::kDoubtful});
      }
    }
  }

  void add_tokens() {
    for (size_t begin = 0, end = 0; begin < text_.size(); begin = end + 1) {
      for (end = begin; end < text_.size() && text_[end] != ' ' && text_[end] != '\n';) ++end;
      const std::string_view token = text_.substr(begin, end - begin);
      if (!pii::is_spelled_like_secret(token)) continue;
      // Text in a script with no spaces is one token, and must keep its own words.
      for (const Word& word : find_words(token)) {
        if (is_unspaced(character_at(token, word.begin).code)) continue;
        if (figure_at(begin + word.begin) != Figure::kDoubtful) continue;
        const bool joins = !found_.empty() && found_.back().begin >= begin &&
                           found_.back().end + 1 == begin + word.begin;
        found_.push_back({joins ? found_.back().end : begin + word.begin, begin + word.end,
                          Withheld::kDoubtful});
      }
    }
  }

  std::vector<Withheld> merged() {
    std::ranges::stable_sort(found_, {}, &Withheld::begin);
    std::vector<Withheld> apart;
    for (const Withheld& next : found_) {
      if (apart.empty() || next.begin > apart.back().end) {
        apart.push_back(next);
      } else {
        apart.back().end = std::max(apart.back().end, next.end);
        apart.back().kind = std::max(apart.back().kind, next.kind);
      }
    }
    return apart;
  }

  const std::string_view text_;
  std::span<const PiiSpan> spans_;  // those of the sentences to come
  const std::span<const Figure> figures_;
  std::vector<Withheld> found_;
  size_t lines_left_;  // that may still belong to the last private sentence
  bool is_announced_ = false;
  bool may_point_back_ = true;
  bool is_near_ = true;  // further on, only a word that stands alone may
};

}  // namespace

std::vector<Withheld> as_withheld(std::span<const PiiSpan> spans) {
  std::vector<Withheld> withheld;
  withheld.reserve(spans.size());
  for (const PiiSpan& span : spans) withheld.push_back({span.begin, span.end, Withheld::kDetected});
  return withheld;
}

std::vector<Withheld> find_withheld(std::string_view text, std::span<const PiiSpan> spans,
                                    bool is_asked_for) {
  const ForkFence fence;  // the word lists are built on first use
  return Finder(text, spans, is_asked_for).run();
}

std::vector<Withheld> find_uncopied(std::string_view text, std::span<const PiiSpan> spans,
                                    bool is_asked_for) {
  const ForkFence fence;
  const std::vector<Figure> figures = pii::find_figures(text);
  return Finder(text, spans, is_asked_for, figures).run();
}

Text blanked(std::string_view text, std::span<const Withheld> withheld) {
  Text rest;
  size_t at = 0;
  for (const Withheld& part : withheld) {
    rest.append(text.substr(at, part.begin - at)).append(kBlank);
    at = part.end;
  }
  return rest.append(text.substr(at));
}

bool asks_for_secret(std::string_view subject, std::string_view previous) {
  const ForkFence fence;
  const auto asks = [](std::string_view text) {
    const char32_t mark = character_before(text, text.size()).code;
    return (mark == '?' || mark == U'？' || mark == U'؟') && has_topic(text);
  };
  return has_topic(subject) || std::ranges::any_of(pii::sentences_of(previous), asks);
}

}  // namespace ec
