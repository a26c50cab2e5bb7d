// Stands in for each of the usual headers. The prelude has already declared what they would.

#ifdef NDEBUG
#undef assert
#define assert(condition) static_cast<void>(0)
#endif
