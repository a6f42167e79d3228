// Where the files of a profile are kept, and the lock by which their writers take turns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// It knows nothing of what the files hold. Any thread may use it, and only the holder of the turn
// writes. Failures are std::system_error.
class Storage {
 public:
  // The turn is over when this is destroyed, or its process ends, and in no other way.
  struct Hold {
    virtual ~Hold() = default;
  };
  using Turn = std::unique_ptr<Hold>;

  struct Watch {
    virtual ~Watch() = default;
    // Whether the file has grown, or was replaced or removed. True also where that cannot be told.
    virtual bool has_changed() const = 0;
  };

  // Both are of one edition of a file, even if it is replaced meanwhile.
  struct Piece {
    Text bytes;
    uint64_t file_size = 0;
  };

  enum class Writing : uint8_t { kLasting, kMayBeLost };

  virtual ~Storage() = default;

  // For messages.
  virtual std::string name() const = 0;
  // Makes the place for the files, unless it is there.
  virtual void create() = 0;

  // Fewer bytes than asked for only at the end of the file. None if there is no file.
  virtual std::optional<Piece> read(std::string_view file, uint64_t from, size_t size) const = 0;
  // Cuts the file to `size`, and adds the bytes. It creates a missing file. Lasting.
  virtual void append(std::string_view file, uint64_t size, std::string_view bytes) = 0;
  // The file's first bytes.
  virtual void overwrite(std::string_view file, std::string_view bytes, Writing writing) = 0;
  // Moves `successor` to the place of `file`. Atomic and lasting.
  virtual void replace(std::string_view file, std::string_view successor) = 0;
  // Lasting. There may be no such file.
  virtual void remove(std::string_view file) = 0;
  // It is cheap enough to be asked at every key.
  virtual std::unique_ptr<Watch> watch(std::string_view file) const = 0;

  // None if another holds it, in this process or any other.
  virtual Turn try_turn() = 0;
  // Between two tries for a turn. It throws where a thread must not wait.
  virtual void pause() = 0;
};

// A folder, which is not touched yet. A relative one stays where it is now.
std::shared_ptr<Storage> folder_storage(const std::filesystem::path& folder);

}  // namespace ec
