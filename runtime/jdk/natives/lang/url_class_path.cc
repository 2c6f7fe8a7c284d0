// Replaces URLClassPath.getLoader(int), which opens the elements of a class path one by one.
//
// The library takes a URL off its queue and then opens it, so an OutOfMemoryError or a stack
// overflow in between loses that jar for good. Here a URL leaves the queue last, and each earlier
// step can be repeated, so the next search carries on where a failed one stopped.
#include <array>
#include <cerrno>
#include <optional>
#include <string>

#include "runtime/jdk/by_name.h"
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

constexpr std::string_view kClassPath = "jdk/internal/loader/URLClassPath";
constexpr std::string_view kGivesObject = "()Ljava/lang/Object;";
constexpr std::string_view kTestsObject = "(Ljava/lang/Object;)Z";

class ElementOpener {
 public:
  ElementOpener(JavaThread& thread, Handle class_path)
      : thread_(thread),
        class_path_(class_path),
        queue_(thread, GetField<Object*>(thread, *class_path, "unopenedUrls")),
        loaders_(thread, GetField<Object*>(thread, *class_path, "loaders")),
        by_url_(thread, GetField<Object*>(thread, *class_path, "lmap")) {}

  // Deals with the first URL in the queue. False if there is none, or it must be tried again.
  bool OpenNext();

 private:
  // As CallVirtual, but it does nothing once an exception is pending.
  template <typename... Args>
  Slot Ask(Handle receiver, std::string_view name, std::string_view descriptor,
           const Args&... args) {
    return thread_.has_exception() ? Slot{}
                                   : CallVirtual(thread_, receiver, name, descriptor, args...);
  }
  Object* FirstUrl();
  bool KeepJar(Handle url);
  bool DropFirstUrl();
  bool Commit(Handle loader, Handle references);

  JavaThread& thread_;
  Handle class_path_;
  Local queue_;
  Local loaders_;
  Local by_url_;
};

Object* ElementOpener::FirstUrl() {
  const MonitorScope lock(thread_, queue_);
  return Ask(queue_, "peekFirst", kGivesObject).reference;
}

bool ElementOpener::DropFirstUrl() {
  const MonitorScope lock(thread_, queue_);
  return Ask(queue_, "pollFirst", kGivesObject).reference != nullptr;
}

// False if the process is short of descriptors or memory, which the library would take for a
// missing jar. It reports any other failure itself.
bool ElementOpener::KeepJar(Handle url) {
  if (!IsApplicationClassPath(thread_, class_path_)) return true;
  const std::optional<std::string> path = PathOfUrl(thread_, *url);
  if (!path || path->ends_with('/')) return true;
  const int64_t failure = thread_.vm().Part<KeptJars>().Keep(thread_, *path);
  return failure != -EMFILE && failure != -ENFILE && failure != -ENOMEM && !thread_.has_exception();
}

// Adds the loader, and puts the URLs that its manifest names in the place of its own.
bool ElementOpener::Commit(Handle loader, Handle references) {
  if (!references) return Ask(loaders_, "add", kTestsObject, loader).As<bool>() && DropFirstUrl();
  // A deque that fails to grow is left broken, so the new contents are put together in another.
  const MonitorScope lock(thread_, queue_);
  if (!lock) return false;
  const Local next(thread_,
                   Construct(thread_, "java/util/ArrayDeque", "(Ljava/util/Collection;)V", queue_));
  Ask(next, "pollFirst", kGivesObject);
  for (int32_t i = references->length(); i-- > 0;) {
    const Local url(thread_, GetElement(thread_, *references, i));
    Ask(next, "addFirst", "(Ljava/lang/Object;)V", url);
  }
  if (!Ask(loaders_, "add", kTestsObject, loader).As<bool>()) return false;
  SetField<Object*>(thread_, *queue_, "elements", GetField<Object*>(thread_, *next, "elements"));
  for (const std::string_view end : {"head", "tail"})
    SetField<int32_t>(thread_, *queue_, end, GetField<int32_t>(thread_, *next, end));
  return true;
}

bool ElementOpener::OpenNext() {
  const Local url(thread_, FirstUrl());
  if (!url) return false;
  const Local key(thread_, CallStatic(thread_, "sun/net/util/URLUtil", "urlNoFragString",
                                      "(Ljava/net/URL;)Ljava/lang/String;", url)
                               .reference);
  Local loader(thread_,
               Ask(by_url_, "get", "(Ljava/lang/Object;)Ljava/lang/Object;", key).reference);
  if (loader && Ask(loaders_, "contains", kTestsObject, loader).As<bool>()) return DropFirstUrl();
  if (thread_.has_exception()) return false;
  if (!loader) {
    if (!KeepJar(url)) return false;
    loader.set(Call(thread_,
                    LibraryMethod(thread_, kClassPath, "getLoader",
                                  "(Ljava/net/URL;)Ljdk/internal/loader/URLClassPath$Loader;"),
                    class_path_, url)
                   .reference);
  }
  const Local references(thread_, Ask(loader, "getClassPath", "()[Ljava/net/URL;").reference);
  if (IsPending(thread_, kIOException) || IsPending(thread_, kSecurityException)) {
    thread_.TakeException();
    return DropFirstUrl();
  }
  Ask(by_url_, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", key, loader);
  return !thread_.has_exception() && Commit(loader, references);
}

// The method is synchronized.
Object* LoaderAt(JavaThread& thread, Handle self, int32_t index) {
  if (GetField<bool>(thread, *self, "closed")) return nullptr;
  const Local loaders(thread, GetField<Object*>(thread, *self, "loaders"));
  while (GetField<int32_t>(thread, *loaders, "size") <= index) {
    if (!ElementOpener(thread, self).OpenNext()) return nullptr;
  }
  return GetElement(thread, GetField<Object*>(thread, *loaders, "elementData"), index);
}

}  // namespace

NativeTable UrlClassPathNatives() {
  static constexpr std::array kTable = {
      Native<LoaderAt>(kClassPath, "getLoader", "(I)Ljdk/internal/loader/URLClassPath$Loader;"),
  };
  return kTable;
}

}  // namespace gangway
