// Where two releases of HotSpot word the same thing differently, Gangway follows the one whose
// class library it runs, since programs and their tests read these texts.
#ifndef GANGWAY_RUNTIME_LINK_WORDING_H_
#define GANGWAY_RUNTIME_LINK_WORDING_H_

#include <string_view>

namespace gangway {

struct Wording {
  // A lambda's class is Host$$Lambda$1 and not just Host$$Lambda.
  bool numbers_lambda_classes;
  // A NoSuchFieldError gives the class and the type, and not just the field's name.
  bool describes_missing_field;
  // The refusal to extend a sealed class says which of its rules was broken.
  bool explains_sealing;
  // To call a VarHandle through reflection is an unsupported operation, and not a missing native.
  bool refuses_reflected_var_handles;
};

}  // namespace gangway

#endif  // GANGWAY_RUNTIME_LINK_WORDING_H_
