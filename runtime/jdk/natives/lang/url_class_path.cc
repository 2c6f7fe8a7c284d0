// Replaces URLClassPath.getLoader(int), which opens the elements of a class path one by one.
//
// The library takes a URL off its queue and then opens it, so an OutOfMemoryError or a stack
// overflow in between loses that jar for good. Here a URL leaves the queue last, and each earlier
// step can be repeated, so the next search carries on where a failed one stopped.
#include <array>
#include <cerrno>
#include <optional>
#include <string>

#include "runtime/jdk/bindings/access.h"
#include "runtime/jdk/class_path/class_path.h"
#include "runtime/jdk/class_path/kept_jars.h"
#include "runtime/jdk/natives/native.h"
#include "runtime/object/exceptions.h"
#include "runtime/object/fields.h"
#include "runtime/sandbox/system_calls.h"
#include "runtime/thread/sync/monitor_scope.h"
#include "runtime/vm/calls.h"

namespace gangway {
namespace {

// Works on the fields of one URLClassPath. A "loader" here is that class's reader of one element.
class ElementOpener {
 public:
  ElementOpener(JavaThread& thread, Handle class_path)
      : thread_(thread),
        class_path_(class_path),
        queue_(thread, GetField(thread, *class_path, jdk::kURLClassPathUnopenedUrls)),
        loaders_(thread, GetField(thread, *class_path, jdk::kURLClassPathLoaders)),
        by_url_(thread, GetField(thread, *class_path, jdk::kURLClassPathLoadersByUrl)) {}

  // Deals with the first URL in the queue. False if there is none, or it must be tried again.
  bool OpenNext();

 private:
  // Does nothing once an exception is pending, so that a series of calls needs only one test.
  template <typename Binding, typename... Args>
  Slot TryCall(Binding method, const Args&... args) {
    return thread_.has_exception() ? Slot{} : Call(thread_, method, args...);
  }
  Object* FirstUrl();
  bool KeepJar(Handle url);
  bool DropFirstUrl();
  bool AddLoader(Handle loader, Handle more_urls);

  JavaThread& thread_;
  Handle class_path_;
  Local queue_;  // The URLs that are still to be opened.
  Local loaders_;
  Local by_url_;
};

Object* ElementOpener::FirstUrl() {
  const MonitorScope lock(thread_, queue_);
  return TryCall(jdk::kArrayDequePeekFirst, queue_).reference;
}

bool ElementOpener::DropFirstUrl() {
  const MonitorScope lock(thread_, queue_);
  return TryCall(jdk::kArrayDequePollFirst, queue_).reference != nullptr;
}

// Keeps a jar of the application's class path open (kept_jars.h). False if the process is short of
// descriptors or memory, which the library would take for a missing jar. Any other failure is left
// for the library to meet.
bool ElementOpener::KeepJar(Handle url) {
  if (!IsApplicationClassPath(thread_, class_path_)) return true;
  const std::optional<std::string> path = PathOfUrl(thread_, *url);
  if (!path || path->ends_with('/')) return true;
  const int64_t failure = thread_.vm().Part<KeptJars>().Keep(thread_, *path);
  return failure != -EMFILE && failure != -ENFILE && failure != -ENOMEM && !thread_.has_exception();
}

// Adds the loader to the list. In the queue, the URLs that its manifest names take the place of its
// own.
bool ElementOpener::AddLoader(Handle loader, Handle more_urls) {
  if (!more_urls) return TryCall(jdk::kArrayListAdd, loaders_, loader).As<bool>() && DropFirstUrl();
  // A deque that fails to grow is left broken, so the new contents are put together in another.
  const MonitorScope lock(thread_, queue_);
  if (!lock) return false;
  const Local next(thread_, Construct(thread_, jdk::kNewArrayDequeCopy, queue_));
  TryCall(jdk::kArrayDequePollFirst, next);
  for (int32_t i = more_urls->length(); i-- > 0;) {
    const Local url(thread_, GetElement(thread_, *more_urls, i));
    TryCall(jdk::kArrayDequeAddFirst, next, url);
  }
  if (!TryCall(jdk::kArrayListAdd, loaders_, loader).As<bool>()) return false;
  SetField(thread_, *queue_, jdk::kArrayDequeElements,
           GetField(thread_, *next, jdk::kArrayDequeElements));
  for (const auto end : {jdk::kArrayDequeHead, jdk::kArrayDequeTail})
    SetField(thread_, *queue_, end, GetField(thread_, *next, end));
  return true;
}

bool ElementOpener::OpenNext() {
  const Local url(thread_, FirstUrl());
  if (!url) return false;
  const Local key(thread_, Call(thread_, jdk::kURLUtilWithoutFragment, url).reference);
  Local loader(thread_, TryCall(jdk::kMapGet, by_url_, key).reference);
  if (loader && TryCall(jdk::kArrayListContains, loaders_, loader).As<bool>())
    return DropFirstUrl();
  if (thread_.has_exception()) return false;
  if (!loader) {
    if (!KeepJar(url)) return false;
    loader.set(Call(thread_, jdk::kURLClassPathOpenLoader, class_path_, url).reference);
  }
  const Local more_urls(thread_, TryCall(jdk::kElementLoaderGetClassPath, loader).reference);
  if (IsPending(thread_, jdk::kIOException) || IsPending(thread_, kSecurityException)) {
    thread_.TakeException();
    if (loader) Call(thread_, jdk::kElementLoaderClose, loader);
    if (IsPending(thread_, jdk::kIOException)) thread_.TakeException();
    return DropFirstUrl();
  }
  TryCall(jdk::kMapPut, by_url_, key, loader);
  return !thread_.has_exception() && AddLoader(loader, more_urls);
}

// The method that this replaces is synchronized, so the engine has taken the monitor.
Object* LoaderAt(JavaThread& thread, Handle self, int32_t index) {
  GW_ASSERT(HoldsMonitor(thread, *self));
  if (GetField(thread, *self, jdk::kURLClassPathClosed)) return nullptr;
  const Local loaders(thread, GetField(thread, *self, jdk::kURLClassPathLoaders));
  while (GetField(thread, *loaders, jdk::kArrayListSize) <= index) {
    if (!ElementOpener(thread, self).OpenNext()) return nullptr;
  }
  return GetElement(thread, GetField(thread, *loaders, jdk::kArrayListElements), index);
}

}  // namespace

NativeTable UrlClassPathNatives() {
  static constexpr std::array kTable = {
      Native<LoaderAt>(jdk::kURLClassPath, "getLoader",
                       "(I)Ljdk/internal/loader/URLClassPath$Loader;"),
  };
  return kTable;
}

}  // namespace gangway
