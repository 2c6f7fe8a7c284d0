// Changes to another stack, as Boost.Context's jump_fcontext does.
#ifndef GANGWAY_BASE_OS_STACK_SWITCH_H_
#define GANGWAY_BASE_OS_STACK_SWITCH_H_

#include <boost/context/detail/fcontext.hpp>

namespace gangway {

using boost::context::detail::transfer_t;

// jump_fcontext comes back by a jump. Were it entered by a call, the processor's stack of return
// addresses would be left one too deep, and every return after that would be mispredicted.
[[gnu::always_inline]] inline transfer_t SwitchStack(void* to, void* data) {
#ifdef __x86_64__
  transfer_t back = {.fctx = reinterpret_cast<void*>(&boost::context::detail::jump_fcontext)};
  asm volatile(
      "lea -128(%%rsp), %%rsp\n"  // The red zone.
      "lea 1f(%%rip), %%rcx\n"
      "push %%rcx\n"
      "jmp *%%rax\n"
      "1: lea 128(%%rsp), %%rsp"
      : "+a"(back.fctx), "=d"(back.data), "+D"(to), "+S"(data)
      :
      : "rcx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6",
        "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory",
        "cc");
  return back;
#else
  return boost::context::detail::jump_fcontext(to, data);
#endif
}

}  // namespace gangway

#endif  // GANGWAY_BASE_OS_STACK_SWITCH_H_
