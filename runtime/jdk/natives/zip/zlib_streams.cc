// The natives of Inflater and Deflater, on zlib.
//
// zlib reads and writes the Java arrays in place, with no copy, so no safepoint may come while it
// runs. Each call from the library is therefore cut into short steps, and the arrays' addresses are
// taken anew after the safepoint between two steps. The output must still be what one call of zlib
// would have given.
#include "runtime/jdk/natives/zip/zlib_streams.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "runtime/jdk/natives/native.h"
#include "runtime/jdk/natives/nio/mapping_faults.h"
#include "runtime/jdk/natives/zip/byte_range.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/vm/memory_limit.h"
#include "runtime/vm/vm.h"

namespace gangway {
namespace {

constexpr size_t kWindowBytes = size_t{1} << MAX_WBITS;

// A z_stream that lives, with all that zlib allocates for it, in its VM's off-heap memory. So one
// that the guest never ends goes with the VM.
struct Stream : z_stream {
  Stream(OffHeapAllocator& blocks, JavaThread* thread, int (*end_function)(z_streamp))
      : z_stream{}, end(end_function), memory(blocks), creator(thread) {
    opaque = this;
    zalloc = [](void* self, uInt count, uInt size) {
      return static_cast<Stream*>(self)->Allocate(size_t{count} * size);
    };
    zfree = [](void* self, void* block) { static_cast<Stream*>(self)->memory.Free(block); };
  }

  void* Allocate(size_t bytes) {
    if (creator != nullptr) return AllocateOffHeap(*creator, bytes);
    if (window != nullptr && bytes <= kWindowBytes) return std::exchange(window, nullptr);
    return memory.Allocate(bytes);
  }

  void Destroy() {
    end(this);
    if (window != nullptr) memory.Free(window);
    memory.Free(this);
  }

  int (*end)(z_streamp);
  OffHeapAllocator& memory;
  // The thread that is making the stream, and null afterwards. Allocating through it may collect to
  // make room. That is not possible later, when zlib holds addresses in the heap as it allocates.
  JavaThread* creator;
  // An inflater asks for its window in the middle of its work, so that is allocated in advance.
  void* window = nullptr;
  int level = Z_DEFAULT_COMPRESSION;
  bool faulted = false;
};

// A Stream needs no lock, because the library holds a monitor of that stream's own during every
// call.
Stream& StreamAt(int64_t address) { return *reinterpret_cast<Stream*>(address); }

bool ThrowNoRoom(JavaThread& thread) {
  return ThrowOutOfMemory(thread, "Memory limit reached by a zlib stream");
}

// A status beside zlib's own, which says that a buffer was a mapped file that has been truncated.
constexpr int kFaulted = Z_ERRNO;

// A fault leaves zlib's state half changed, so the stream then fails until it is reset.
int RunZlib(Stream& stream, absl::FunctionRef<int()> work) {
  int status = Z_OK;
  stream.faulted = stream.faulted || !TryMemoryAccess([&] { status = work(); });
  return stream.faulted ? kFaulted : status;
}

// Throws unless `status` is a success or only asks for more room. `type` is the exception for
// zlib's own errors.
bool CheckStatus(JavaThread& thread, const Stream& stream, int status, std::string_view type) {
  if (status >= Z_OK || status == Z_BUF_ERROR) return true;
  if (status == Z_MEM_ERROR) return ThrowNoRoom(thread);
  if (status == kFaulted) {
    ThrowMemoryFault(thread);
    return false;
  }
  return Throw(thread, type, stream.msg == nullptr ? "" : stream.msg);
}

template <typename Initialize>
int64_t NewStream(JavaThread& thread, int (*end)(z_streamp), Initialize initialize) {
  void* block = AllocateOffHeap(thread, sizeof(Stream));
  if (block == nullptr) {
    ThrowNoRoom(thread);
    return 0;
  }
  auto* stream = new (block) Stream(thread.vm().off_heap(), &thread, end);
  const int status = initialize(*stream);
  stream->creator = nullptr;
  if (CheckStatus(thread, *stream, status, kIllegalArgumentException))
    return reinterpret_cast<int64_t>(stream);
  stream->Destroy();
  return 0;
}

int WindowBits(bool raw) { return raw ? -MAX_WBITS : MAX_WBITS; }

int64_t NewInflater(JavaThread& thread, bool raw) {
  return NewStream(thread, inflateEnd, [&](Stream& stream) {
    stream.window = stream.Allocate(kWindowBytes);
    return stream.window == nullptr ? Z_MEM_ERROR : inflateInit2(&stream, WindowBits(raw));
  });
}

int64_t NewDeflater(JavaThread& thread, int32_t level, int32_t strategy, bool raw) {
  constexpr int kMemoryLevel = 8;
  return NewStream(thread, deflateEnd, [&](Stream& stream) {
    stream.level = level;
    return deflateInit2(&stream, level, Z_DEFLATED, WindowBits(raw), kMemoryLevel, strategy);
  });
}

void End(JavaThread& /*thread*/, int64_t address) { StreamAt(address).Destroy(); }

template <auto ResetFunction>
void Reset(JavaThread& thread, int64_t address) {
  StreamAt(address).faulted = false;
  CheckStatus(thread, StreamAt(address), ResetFunction(&StreamAt(address)), kInternalError);
}

int32_t Adler(JavaThread& thread, int64_t address) {
  return static_cast<int32_t>(StreamAt(address).adler);
}

template <auto Set>
void SetDictionary(JavaThread& thread, int64_t address, ByteRange bytes) {
  Stream& stream = StreamAt(address);
  CheckStatus(thread, stream,
              RunZlib(stream, [&] { return Set(&stream, bytes.data(), bytes.length); }),
              kIllegalArgumentException);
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
  // Runs `work`, a call of zlib, on at most `max_input` bytes with room for at most `max_output`.
  template <typename Work>
  int Step(JavaThread& thread, Stream& stream, int32_t max_input, int32_t max_output, Work work) {
    const NoSafepointScope no_safepoint(thread);
    // zlib refuses a null address, which an empty direct buffer may have.
    uint8_t nowhere = 0;
    stream.next_in = input.data();
    stream.next_out = output.length == 0 ? &nowhere : output.data();
    uInt offered = stream.avail_in = std::min(input.length, max_input);
    uInt room = stream.avail_out = std::min(output.length, max_output);
    int status = RunZlib(stream, work);
    auto taken = static_cast<int32_t>(offered - stream.avail_in);
    auto given = static_cast<int32_t>(room - stream.avail_out);
    input.Skip(taken);
    output.Skip(given);
    read += taken;
    written += given;
    return status;
  }

  // The result of the native, in the form that the library unpacks. `again` asks an inflater for a
  // dictionary, or a deflater for another try at setting the parameters.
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
    // The input has a small step of its own, since it can consist of tables of codes, which take
    // long to read and give no output.
    constexpr int32_t kInputStep = 4 << 10;
    constexpr int32_t kOutputStep = 64 << 10;
    int status;
    do {
      status = progress.Step(thread, stream, kInputStep, kOutputStep,
                             [&] { return inflate(&stream, Z_SYNC_FLUSH); });
    } while (status == Z_OK && progress.output.length > 0 && thread.Poll());
    if (status == Z_DATA_ERROR) {
      SetField(thread, *self, jdk::kInflaterInputConsumed, progress.read);
      SetField(thread, *self, jdk::kInflaterOutputConsumed, progress.written);
    }
    CheckStatus(thread, stream, status,
                status == Z_DATA_ERROR ? jdk::kDataFormatException.name : kInternalError);
    return progress.Pack(status == Z_STREAM_END, status == Z_NEED_DICT);
  }
};

struct Deflate {
  // How much input zlib compresses in about half a millisecond at worst. The higher the level, the
  // more earlier places it compares each byte with.
  static int32_t StepAt(int level) {
    // Level 0 only stores, and whole blocks keep its output what a single step would give.
    constexpr int32_t kStoredBlock = 65535;
    constexpr std::array<int32_t, 10> kSteps = {
        4 * kStoredBlock, 8192, 8192, 4096, 4096, 2048, 1024, 512, 128, 64};
    constexpr int kDefaultLevel = 6;
    return kSteps[level == Z_DEFAULT_COMPRESSION ? kDefaultLevel : level];
  }

  // The result must be that of one call of `last_call` on all of the input. So all but the end of
  // the input is compressed with no flush, which leaves no trace of the steps in the output.
  template <typename Call>
  static int InSteps(JavaThread& thread, Stream& stream, Progress& progress, Call last_call) {
    const int32_t step = StepAt(stream.level);
    while (progress.input.length > step) {
      const int status = progress.Step(thread, stream, step, INT32_MAX,
                                       [&] { return deflate(&stream, Z_NO_FLUSH); });
      // A finished stream refuses this. Whether that is an error depends on the caller's own flush.
      if (status == Z_STREAM_ERROR) break;
      if (status != Z_OK || progress.output.length == 0 || !thread.Poll()) return Z_BUF_ERROR;
    }
    return progress.Step(thread, stream, step, INT32_MAX, last_call);
  }

  // Bit 0 of `parameters` asks for a change of settings. The new strategy is in bits 1 and 2, and
  // the new level in those above.
  static int64_t Run(JavaThread& thread, Handle self, Stream& stream, Progress progress,
                     int32_t flush, int32_t parameters) {
    const bool changing = (parameters & 1) != 0;
    const int status =
        changing ? Change(thread, stream, progress, parameters >> 3, parameters >> 1 & 3)
                 : InSteps(thread, stream, progress, [&] { return deflate(&stream, flush); });
    CheckStatus(thread, stream, status, kInternalError);
    return progress.Pack(status == Z_STREAM_END, changing && status == Z_BUF_ERROR);
  }

  // Some changes take effect at once, and others after the input has been compressed the old way.
  // With no room for output, zlib makes the first kind and refuses the second.
  static int Change(JavaThread& thread, Stream& stream, Progress& progress, int level,
                    int strategy) {
    auto change = [&] { return deflateParams(&stream, level, strategy); };
    int status = Z_BUF_ERROR;
    if (progress.input.length > StepAt(stream.level))
      status = progress.Step(thread, stream, 1, 0, change);
    if (status == Z_BUF_ERROR) status = InSteps(thread, stream, progress, change);
    if (status == Z_OK) stream.level = level;
    return status;
  }
};

// The four ways in which the library passes input and output.
template <typename Codec, typename... Rest>
struct BufferForms {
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

void* CopyZlibStream(void* stream, OffHeapAllocator& memory) {
  auto& from = *static_cast<Stream*>(stream);
  void* block = memory.Allocate(sizeof(Stream));
  if (block == nullptr) return nullptr;
  auto& to = *new (block) Stream(memory, nullptr, from.end);
  // zlib allocates the copy's state through the original.
  from.opaque = &to;
  const int status = from.end == inflateEnd ? inflateCopy(&to, &from) : deflateCopy(&to, &from);
  from.opaque = &from;
  if (status != Z_OK) {
    memory.Free(block);
    return nullptr;
  }
  to.level = from.level;
  to.faulted = from.faulted;
  if (from.window == nullptr || (to.window = memory.Allocate(kWindowBytes)) != nullptr) return &to;
  to.Destroy();
  return nullptr;
}

NativeTable ZlibNatives() {
  using In = BufferForms<Inflate>;
  using Out = BufferForms<Deflate, int32_t, int32_t>;
  constexpr std::string_view kDeflater = "java/util/zip/Deflater";
  static constexpr NativeEntry kEntries[] = {
      Native<NewInflater>(jdk::kInflater, "init", "(Z)J"),
      Native<DictionaryFromArray<inflateSetDictionary>>(jdk::kInflater, "setDictionary",
                                                        "(J[BII)V"),
      Native<DictionaryFromBuffer<inflateSetDictionary>>(jdk::kInflater, "setDictionaryBuffer",
                                                         "(JJI)V"),
      Native<In::ArrayToArray>(jdk::kInflater, "inflateBytesBytes", "(J[BII[BII)J"),
      Native<In::ArrayToBuffer>(jdk::kInflater, "inflateBytesBuffer", "(J[BIIJI)J"),
      Native<In::BufferToArray>(jdk::kInflater, "inflateBufferBytes", "(JJI[BII)J"),
      Native<In::BufferToBuffer>(jdk::kInflater, "inflateBufferBuffer", "(JJIJI)J"),
      Native<Adler>(jdk::kInflater, "getAdler", "(J)I"),
      Native<Reset<inflateReset>>(jdk::kInflater, "reset", "(J)V"),
      Native<End>(jdk::kInflater, "end", "(J)V"),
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
