// The input is a list of edits to the fixture, whose checksums are then made right again, and a
// mail to learn and forget.
#include "base/error.h"
#include "base/text/normalise.h"
#include "editing.h"
#include "engine/bundle/bundle.h"
#include "engine/kernels/dispatch.h"
#include "fuzzing.h"
#include "sources/profile/edits.h"
#include "sources/profile/profile.h"
#include "sources/profile/recall.h"
#include "sources/profile/records.h"

namespace ec {
namespace {

std::string resealed(std::string bytes) {
  std::string_view rest = bytes;
  auto header = take<JournalHeader>(rest);
  if (!header) return bytes;
  header->checksum = seal_of(*header);
  bytes.replace(0, sizeof *header, bytes_of(*header));
  while (const auto size = take<uint32_t>(rest)) {
    const size_t at = bytes.size() - rest.size();
    if (!take<uint64_t>(rest) || *size > rest.size()) break;
    bytes.replace(at, sizeof(uint64_t), bytes_of(hash_bytes(rest.substr(0, *size))));
    rest.remove_prefix(*size);
  }
  return bytes;
}

void use(const Memory& memory, size_t width, std::string_view text) {
  const MemoryWeights weights;
  Recall recall(*available_kernels().back(), width, weights);
  const SimHash key(simhash_words(width), hash_bytes(text));
  for (const std::string_view begun : {"", " ", " Z", "C", " z", " O'"}) {
    for (const std::string_view before : {std::string_view("I met"), text}) {
      const auto offers = recall.offers(memory, {before, begun, key, 0.5});
      require(offers->keep > 0 && offers->keep <= 1 && offers->mass >= 0);
      for (const Offers::Offer& offer : offers->best) require(offer.unit.starts_with(begun));
      History(before).places(memory.ngrams, 1).then(begun).continuation(8);
    }
  }
}

}  // namespace

void fuzz(std::string_view input) {
  static const Scratch scratch;
  static const Bundle bundle{std::filesystem::path(EC_FIXTURE)};
  static const auto tokenizer = std::make_shared<const Tokenizer>(bundle.read_tokenizer());
  FuzzedDataProvider edits(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  const std::string fixture =
      edits.ConsumeBool() ? EC_FIXTURES "/profile1/" : EC_FIXTURES "/profile2/";
  for (const std::string name : {"memory.log", "memory.keys"}) {
    scratch.write(name, resealed(edited(fixture + name, edits)));
  }
  const std::string text = edits.ConsumeRemainingBytesAsString();
  const size_t width = bundle.shape().hidden;
  try {
    Profile profile(folder_storage(scratch.folder), tokenizer,
                    hash_bytes(bundle.manifest().checksum), width);
    const std::string_view all = text;
    profile.record({Lesson::Kind::kPick, make_wiped<Envelope>(),
                    normalise(all.substr(0, all.size() / 2)),
                    normalise(all.substr(all.size() / 2))});
    use(*profile.current(), width, text);
  } catch (const Error& error) {
    require(error.kind() == ErrorKind::kProfile);
  }

  FuzzedDataProvider more_edits(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  try {
    Contents merged;
    const Contents given =
        from_json_lines(edited(EC_FIXTURES "/profile2.jsonl", more_edits)).contents;
    merge_into(merged, given, kLargestLog);
    require(to_records(from_records(to_records(merged))) == to_records(merged));
  } catch (const Error& error) {
    require(error.kind() == ErrorKind::kInput);
  }

  // Whatever the text, it makes a record that reads back, and that forgetting it removes for good.
  if (const auto mail = scrub({text, text, "", text})) {
    const Mails mails = {make_wiped<Mail>(*mail)};
    Contents contents = from_records(to_records({.mails = mails}));
    require(*contents.mails.front() == *mail);
    forget_in(contents, Eraser(text));
    require(contents.mails.empty() && arrivals_among(mails, contents).count == 0);
  }
}

}  // namespace ec
