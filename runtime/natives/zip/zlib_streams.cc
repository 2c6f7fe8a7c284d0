// Inflater and Deflater. zlib works on the heap in place, in steps with a safepoint between them.
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/natives/native.h"
#include "runtime/natives/zip/byte_range.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm.h"

namespace gangway {
namespace {

// A z_stream whose memory counts against its VM's limit.
struct Stream : z_stream {
  Stream(gc::MemoryAccount& account, int (*end_function)(z_streamp))
      : z_stream{}, end(end_function), memory(account) {
    opaque = this;
    zalloc = [](void* self, uInt count, uInt size) -> void* {
      auto& stream = *static_cast<Stream*>(self);
      size_t bytes = size_t{count} * size;
      if (!stream.memory.TryCharge(bytes)) return nullptr;
      stream.charged += bytes;
      return malloc(bytes);
    };
    // zlib frees nothing before its end.
    zfree = [](void* /*self*/, void* block) { free(block); };
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    end(this);
    memory.Release(charged);
  }

  int (*end)(z_streamp);
  gc::MemoryAccount& memory;
  size_t charged = 0;
  int level = Z_DEFAULT_COMPRESSION;
};

// Ends, with the VM, the streams that the guest has not.
class ZipStreams : public VmPart {
 public:
  static constexpr PartId kId = PartId::kZip;

  explicit ZipStreams(Vm& vm) {}

  int64_t Add(std::unique_ptr<Stream> stream) {
    auto address = reinterpret_cast<int64_t>(stream.get());
    std::lock_guard lock(mutex_);
    streams_[address] = std::move(stream);
    return address;
  }
  void Remove(int64_t address) {
    std::lock_guard lock(mutex_);
    streams_.erase(address);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<int64_t, std::unique_ptr<Stream>> streams_;
};

// The library holds a lock of the stream's own during every call.
Stream& StreamAt(int64_t address) { return *reinterpret_cast<Stream*>(address); }

bool Check(JavaThread& thread, const Stream& stream, int status, std::string_view type) {
  if (status >= Z_OK || status == Z_BUF_ERROR) return true;
  if (status == Z_MEM_ERROR)
    return ThrowOutOfMemory(thread, "Memory limit reached by a zlib stream");
  return Throw(thread, type, stream.msg == nullptr ? "" : stream.msg);
}

int64_t Register(JavaThread& thread, std::unique_ptr<Stream> stream, int status) {
  if (!Check(thread, *stream, status, kIllegalArgumentException)) return 0;
  return thread.vm().Part<ZipStreams>().Add(std::move(stream));
}

int WindowBits(bool raw) { return raw ? -MAX_WBITS : MAX_WBITS; }

int64_t NewInflater(JavaThread& thread, bool raw) {
  auto stream = std::make_unique<Stream>(thread.vm().memory(), inflateEnd);
  int status = inflateInit2(stream.get(), WindowBits(raw));
  return Register(thread, std::move(stream), status);
}

int64_t NewDeflater(JavaThread& thread, int32_t level, int32_t strategy, bool raw) {
  constexpr int kMemoryLevel = 8;
  auto stream = std::make_unique<Stream>(thread.vm().memory(), deflateEnd);
  stream->level = level;
  int status =
      deflateInit2(stream.get(), level, Z_DEFLATED, WindowBits(raw), kMemoryLevel, strategy);
  return Register(thread, std::move(stream), status);
}

void End(JavaThread& thread, int64_t address) { thread.vm().Part<ZipStreams>().Remove(address); }

template <auto ResetFunction>
void Reset(JavaThread& thread, int64_t address) {
  Check(thread, StreamAt(address), ResetFunction(&StreamAt(address)), kInternalError);
}

int32_t Adler(JavaThread& thread, int64_t address) {
  return static_cast<int32_t>(StreamAt(address).adler);
}

template <auto Set>
void SetDictionary(JavaThread& thread, int64_t address, ByteRange bytes) {
  Stream& stream = StreamAt(address);
  Check(thread, stream, Set(&stream, bytes.data(), bytes.length), kIllegalArgumentException);
}

template <auto Set>
void DictionaryFromArray(JavaThread& thread, int64_t address, Handle array, int32_t offset,
                         int32_t length) {
  SetDictionary<Set>(thread, address, {array, offset, length});
}

template <auto Set>
void DictionaryFromBuffer(JavaThread& thread, int64_t address, int64_t buffer, int32_t length) {
  SetDictionary<Set>(thread, address, {{}, buffer, length});
}

// One call from the library, and how far it has come.
struct Progress {
  // Runs `work` on at most so many bytes of each side.
  template <typename Work>
  int Step(Stream& stream, int32_t max_input, int32_t max_output, Work work) {
    // zlib refuses a null address, which an empty direct buffer may have.
    uint8_t nowhere = 0;
    stream.next_in = input.data();
    stream.next_out = output.length == 0 ? &nowhere : output.data();
    uInt offered = stream.avail_in = std::min(input.length, max_input);
    uInt room = stream.avail_out = std::min(output.length, max_output);
    int status = work();
    auto taken = static_cast<int32_t>(offered - stream.avail_in);
    auto given = static_cast<int32_t>(room - stream.avail_out);
    input.Skip(taken);
    output.Skip(given);
    read += taken;
    written += given;
    return status;
  }

  // As the library unpacks it. The last bit asks for a dictionary, or for another try at
  // setting the parameters.
  int64_t Pack(bool finished, bool again) const {
    return read | int64_t{written} << 31 | int64_t{finished} << 62 | int64_t{again} << 63;
  }

  ByteRange input;
  ByteRange output;
  int32_t read = 0;
  int32_t written = 0;
};

struct Inflate {
  static int64_t Run(JavaThread& thread, Handle self, Stream& stream, Progress progress) {
    constexpr int32_t kStep = 64 << 10;
    int status;
    do {
      status = progress.Step(stream, kStep, kStep, [&] { return inflate(&stream, Z_SYNC_FLUSH); });
    } while (status == Z_OK && progress.output.length > 0 && thread.Poll());
    if (status == Z_DATA_ERROR) {
      SetField<int32_t>(thread, *self, "inputConsumed", progress.read);
      SetField<int32_t>(thread, *self, "outputConsumed", progress.written);
    }
    Check(thread, stream, status,
          status == Z_DATA_ERROR ? "java/util/zip/DataFormatException" : kInternalError);
    return progress.Pack(status == Z_STREAM_END, status == Z_NEED_DICT);
  }
};

struct Deflate {
  // Bit 0 of `parameters` asks for a change, to the strategy in the next two and the level above.
  static int64_t Run(JavaThread& thread, Handle self, Stream& stream, Progress progress,
                     int32_t flush, int32_t parameters) {
    // Storing is quick, and the size of its blocks depends on how much is offered at once.
    const int32_t step = stream.level == 0 ? 1 << 20 : 16 << 10;
    const bool changing = (parameters & 1) != 0;
    int status;
    bool last;
    do {
      last = changing || progress.input.length <= step;
      status = progress.Step(stream, step, INT32_MAX, [&] {
        return changing ? deflateParams(&stream, parameters >> 3, parameters >> 1 & 3)
                        : deflate(&stream, last ? flush : Z_NO_FLUSH);
      });
    } while (!last && status == Z_OK && progress.output.length > 0 && thread.Poll());
    if (changing && status == Z_OK) stream.level = parameters >> 3;
    Check(thread, stream, status, kInternalError);
    return progress.Pack(status == Z_STREAM_END, changing && status == Z_BUF_ERROR);
  }
};

// The four ways in which the library passes input and output.
template <typename Codec, typename... Rest>
struct Entries {
  static int64_t ArrayToArray(JavaThread& thread, Handle self, int64_t address, Handle input,
                              int32_t from, int32_t available, Handle output, int32_t to,
                              int32_t room, Rest... rest) {
    return Codec::Run(thread, self, StreamAt(address),
                      {{input, from, available}, {output, to, room}}, rest...);
  }
  static int64_t ArrayToBuffer(JavaThread& thread, Handle self, int64_t address, Handle input,
                               int32_t from, int32_t available, int64_t to, int32_t room,
                               Rest... rest) {
    return Codec::Run(thread, self, StreamAt(address), {{input, from, available}, {{}, to, room}},
                      rest...);
  }
  static int64_t BufferToArray(JavaThread& thread, Handle self, int64_t address, int64_t from,
                               int32_t available, Handle output, int32_t to, int32_t room,
                               Rest... rest) {
    return Codec::Run(thread, self, StreamAt(address), {{{}, from, available}, {output, to, room}},
                      rest...);
  }
  static int64_t BufferToBuffer(JavaThread& thread, Handle self, int64_t address, int64_t from,
                                int32_t available, int64_t to, int32_t room, Rest... rest) {
    return Codec::Run(thread, self, StreamAt(address), {{{}, from, available}, {{}, to, room}},
                      rest...);
  }
};

}  // namespace

NativeTable ZlibNatives() {
  using In = Entries<Inflate>;
  using Out = Entries<Deflate, int32_t, int32_t>;
  constexpr std::string_view kInflater = "java/util/zip/Inflater";
  constexpr std::string_view kDeflater = "java/util/zip/Deflater";
  static constexpr NativeEntry kEntries[] = {
      Native<NewInflater>(kInflater, "init", "(Z)J"),
      Native<DictionaryFromArray<inflateSetDictionary>>(kInflater, "setDictionary", "(J[BII)V"),
      Native<DictionaryFromBuffer<inflateSetDictionary>>(kInflater, "setDictionaryBuffer",
                                                         "(JJI)V"),
      Native<In::ArrayToArray>(kInflater, "inflateBytesBytes", "(J[BII[BII)J"),
      Native<In::ArrayToBuffer>(kInflater, "inflateBytesBuffer", "(J[BIIJI)J"),
      Native<In::BufferToArray>(kInflater, "inflateBufferBytes", "(JJI[BII)J"),
      Native<In::BufferToBuffer>(kInflater, "inflateBufferBuffer", "(JJIJI)J"),
      Native<Adler>(kInflater, "getAdler", "(J)I"),
      Native<Reset<inflateReset>>(kInflater, "reset", "(J)V"),
      Native<End>(kInflater, "end", "(J)V"),
      Native<NewDeflater>(kDeflater, "init", "(IIZ)J"),
      Native<DictionaryFromArray<deflateSetDictionary>>(kDeflater, "setDictionary", "(J[BII)V"),
      Native<DictionaryFromBuffer<deflateSetDictionary>>(kDeflater, "setDictionaryBuffer",
                                                         "(JJI)V"),
      Native<Out::ArrayToArray>(kDeflater, "deflateBytesBytes", "(J[BII[BIIII)J"),
      Native<Out::ArrayToBuffer>(kDeflater, "deflateBytesBuffer", "(J[BIIJIII)J"),
      Native<Out::BufferToArray>(kDeflater, "deflateBufferBytes", "(JJI[BIIII)J"),
      Native<Out::BufferToBuffer>(kDeflater, "deflateBufferBuffer", "(JJIJIII)J"),
      Native<Adler>(kDeflater, "getAdler", "(J)I"),
      Native<Reset<deflateReset>>(kDeflater, "reset", "(J)V"),
      Native<End>(kDeflater, "end", "(J)V"),
  };
  return kEntries;
}

}  // namespace gangway
