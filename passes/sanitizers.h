// Inside a guard, what ASan and UBSan find becomes a problem, and the process carries on.
#pragma once

namespace passdiff::passes {

#if __has_feature(address_sanitizer)
inline constexpr bool kSanitized = true;
// A jump leaks, so what is allocated between these two is not reported as leaked.
void EnterSanitizedGuard();
void LeaveSanitizedGuard();
#else
inline constexpr bool kSanitized = false;
inline void EnterSanitizedGuard() {}
inline void LeaveSanitizedGuard() {}
#endif

}  // namespace passdiff::passes
