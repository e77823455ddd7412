// Modules that break the ABI, each in the way that a macro picks. They do without the header.
#define EXPORT(name) __attribute__((export_name(#name))) name

#if defined(NEWER)
void EXPORT(evo_abi_4)(void) {}
#elif defined(ZEROTH)
void EXPORT(evo_abi_0)(void) {}
#elif !defined(UNVERSIONED)
void EXPORT(evo_abi_1)(void) {}
#endif

static char room[64];
char *EXPORT(evo_alloc)(int size) { return room; }

#ifdef MUDDLED
__attribute__((import_module("env"), import_name("socket"))) void outside(void);
__attribute__((import_module("evofarm"), import_name("move"))) void move(double);
void EXPORT(evo_jugde)(void) { outside(), move(1); }
int EXPORT(evo_load)(const char *problem) { return 0; }
void EXPORT(evo_undo)(void) {}
#else
void EXPORT(evo_load)(const char *problem, int size) {}
#endif

#ifdef GLOBAL
// Not a misfit: some languages keep state in WebAssembly's globals, which a copy of the memory lacks.
static int __attribute__((address_space(1))) described;
void EXPORT(evo_describe)(void) { described = 42; }
long long EXPORT(evo_judge)(const char *answer, int size) { return described; }
#endif
